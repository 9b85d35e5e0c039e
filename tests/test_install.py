import pytest

from synergy.config.discovery import PREFERRED
from synergy.config.loader import load_config
from synergy.install.catalogue import read_catalogue
from synergy.install.machine import Machine
from tests.downloads import archive, serving
from tests.support import executable, mentions, public_data, run


@pytest.fixture
def releases(monkeypatch):
    with serving() as server:
        monkeypatch.setenv("SYNERGY_MIRROR", server.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


@pytest.fixture
def engine(tmp_path):
    return lambda name: executable(tmp_path / "source", name=name).read_bytes()


@pytest.fixture
def install(releases, tmp_path):
    return lambda *names, code=0: run(
        "engines", "install", *names, "--catalogue", releases.catalogue(tmp_path / "c.json"), code=code
    )


def contents(home):
    return sorted(
        str(path.relative_to(home / "engines")) for path in (home / "engines").rglob("*") if not path.is_dir()
    )


def test_the_catalogue_has_the_published_facts():
    assert read_catalogue() == read_catalogue(public_data("engine_releases.json")) and len(read_catalogue()) == 15


@pytest.mark.parametrize(
    ("machine", "offered", "reckless"),
    [
        (Machine("windows", "x86-64"), 15, ["reckless-windows-avx2.exe", "reckless-windows-generic.exe"]),
        (Machine("linux", "x86-64", frozenset(["sse2"])), 5, ["reckless-linux-generic"]),
        (Machine("macos", "arm64"), 7, ["reckless-macos"]),
        (Machine("linux", "arm64"), 0, []),
    ],
)
def test_builds_fit_the_machine(machine, offered, reckless):
    engines = read_catalogue()
    assert sum(bool(machine.builds(engine)) for engine in engines) == offered
    assert [build.url.rpartition("/")[2] for build in machine.builds(engines[1])] == reckless


def test_the_best_eight_are_installed_seated_and_kept(releases, engine, install, home, tmp_path):
    for number, name in enumerate(["halogen", *PREFERRED[::-1]]):
        kind = ("zip", "tar", "tar.gz", "")[number % 4]
        files = {f"dir/{name}": engine(name), "my.nnue": b"net", "dir/other-build": b"x"}
        releases.offer(
            name,
            f"{name}.{kind}".rstrip("."),
            archive(kind, files) if kind else engine(name),
            program=f"dir/{name}" if kind else None,
        )
    said = install().stdout
    assert "GPL-3.0" in said and " MB" in said
    assert [seat.name for seat in load_config().seats] == [*PREFERRED[1:8], "stockfish"]
    assert "stockfish-1/my.nnue" in contents(home) and not mentions(contents(home), "other-build")
    assert install().stdout.count("already in") == 8 == len(releases.requests)
    assert run("engines", "list", "--catalogue", tmp_path / "c.json").stdout.count("installed") == 8
    assert "Did you mean 'reckless'" in install("wreckless", code=1).stderr


def test_a_broken_download_is_tried_again(releases, engine, install, home):
    releases.offer("Stockfish", "stockfish", engine("a"))
    releases.breaks = 2
    assert "broke off" in install("STOCKFISH").stderr and contents(home) == ["stockfish-1/stockfish"]


def test_a_wrong_hash_is_never_run_and_costs_only_its_engine(releases, engine, install, home, tmp_path):
    releases.offer("stockfish", "stockfish", f"#!/bin/sh\ntouch {tmp_path / 'ran'}\n".encode(), sha256="0" * 64)
    releases.offer("reckless", "reckless", engine("a"))
    assert "SHA-256" in install(code=1).stderr
    assert contents(home) == ["reckless-1/reckless"] and not (tmp_path / "ran").exists()


@pytest.mark.processes
def test_a_plainer_build_stands_in_when_the_processor_refuses(releases, engine, install, home):
    releases.offer("stockfish", "stockfish-fancy", b"#!/bin/sh\nkill -ILL $$\n", version="2")
    releases.offer("stockfish", "stockfish-plain", engine("a"))
    assert "this processor lacks" in install().stderr and contents(home) == ["stockfish-1/stockfish-plain"]


@pytest.mark.parametrize(
    ("kind", "extra"),
    [("zip", {"../../../out.bin": b"x"}), ("tar", {"../../../out.bin": b"x"}), ("tar", {"sf": "/bin/sh"})],
)
def test_unsafe_archives_are_refused(releases, engine, install, home, kind, extra):
    releases.offer("stockfish", f"a.{kind}", archive(kind, {"sf": engine("a")} | extra), program="sf")
    assert "the archive" in install(code=1).stderr and not [path for path in home.rglob("*") if not path.is_dir()]


def test_a_mirror_is_the_only_place_asked(releases, engine, install, home, tmp_path):
    releases.offer("stockfish", "stockfish", engine("a"), url=f"{releases.address}/maker/v1/stockfish")
    (tmp_path / "usb stick").mkdir()
    assert "is not there" in install("--mirror", "usb stick", code=1).stderr
    (tmp_path / "usb stick" / "stockfish").write_bytes(engine("a"))
    install("--mirror", "usb stick")
    assert contents(home) == ["stockfish-1/stockfish"] and not releases.requests


@pytest.mark.parametrize(
    "text", ["{", "[1]", '{"engines": [{"name": "../x", "licence": "", "builds": []}]}', '{"version": 2}']
)
def test_a_bad_catalogue_is_named(tmp_path, text):
    (tmp_path / "c.json").write_text(text)
    assert "c.json" in run("engines", "list", "--catalogue", "c.json", code=1).stderr
