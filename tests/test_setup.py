"""From a download to the first move. These tests fetch Python packages."""

import subprocess
import sys

import pytest

from synergy.bootstrap import debian
from tests.support import copy_of_project, executable, lacking, mentions, program, run, stockfish

pytestmark = pytest.mark.timeout(600)


@pytest.fixture
def outside_the_checkout(monkeypatch, home):
    monkeypatch.delenv("PYTHONPATH")


@pytest.mark.usefixtures("outside_the_checkout")
@pytest.mark.heavy
def test_two_first_runs_at_once_and_a_moved_folder(launch, tmp_path, monkeypatch):
    monkeypatch.delenv("SYNERGY_HOME")
    folder = copy_of_project(tmp_path / "mes échecs")
    executable(folder / "engines" / "stockfish-99", move="g2g4")
    with (tmp_path / "progress").open("w") as progress:
        guis = [launch(command=[folder / "launcher.sh"], stderr=progress) for _ in range(2)]
    for gui in guis:
        gui.send("uci")
        assert gui.until("uciok", 300)[0].startswith("id name Synergy")
        assert gui.ready() and mentions(gui.search("go depth 1"), "seat 8 stockfish-99: g2g4")
        gui.close()
    assert (tmp_path / "progress").read_text().count("making a virtual environment") == 1
    again = subprocess.run([folder / "launcher.sh"], input="uci\n", capture_output=True, text=True)
    assert "uciok" in again.stdout and not again.stderr
    moved = folder.rename(tmp_path / "moved")
    doctor = subprocess.run([moved / "launcher.sh", "doctor"], capture_output=True, text=True)
    assert doctor.stdout.endswith(f"{moved / 'launcher.sh'}\n")


@pytest.mark.parametrize("source", ["wheel", "git"])
@pytest.mark.usefixtures("outside_the_checkout")
@pytest.mark.heavy
def test_installed_as_a_package(launch, tmp_path, home, source):
    folder, python = copy_of_project(tmp_path / "source"), tmp_path / "env" / "bin" / "python"
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "env"], check=True)
    if source == "wheel":
        subprocess.run([python, "-m", "pip", "wheel", "--no-deps", folder], check=True)
    else:
        for words in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test", "commit", "-m", "test"],
        ):
            subprocess.run([program("git"), *words], cwd=folder, check=True)
    subprocess.run([python, "-m", "pip", "install", next(tmp_path.glob("*.whl"), f"git+{folder.as_uri()}")], check=True)
    folder.rename(tmp_path / "gone")
    (home / "engines" / "stockfish").symlink_to(stockfish())
    gui = launch(command=[python.with_name("synergy")])
    gui.ready("uci")
    assert mentions(gui.search("go depth 3"), "seat 8 stockfish")
    for arguments in (["engines", "list"], ["similarity", "stockfish", "--count", "2"]):
        subprocess.run([python.with_name("synergy"), *arguments], check=True)


@pytest.mark.heavy
def test_the_distributions_stockfish_is_unpacked(home, council):
    if not debian.available():
        lacking("Debian or Ubuntu")
    debian.install_stockfish(home / "engines")
    assert mentions(council(str(home / "engines" / "stockfish")).search("go depth 3"), "rule 9")


def test_a_missing_python_is_named(tmp_path):
    result = subprocess.run(
        [copy_of_project(tmp_path / "s") / "launcher.sh"], env={"PATH": "/none"}, capture_output=True
    )
    assert result.returncode == 1 and b"Python 3.11 or later" in result.stderr and not result.stdout


def test_help_lists_every_command():
    assert all(name in run("--help").stdout for name in ("--engineFolder", "doctor", "sim-score", "roster"))
