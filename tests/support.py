"""What the tests share: a stand-in for a GUI, scripted seats, and the things that a machine may lack."""

import contextlib
import json
import os
import queue
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import chess
import psutil
import pytest
from chess.engine import Cp

from synergy.config import discovery, places
from synergy.match.referee import by_the_rules
from synergy.model import Ballot, Line

ROOT = Path(__file__).parents[1]
SAMPLES = ROOT / "tests" / "samples"
SCRIPTED = ROOT / "tests" / "scripted_engine.py"
SYNERGY = [sys.executable, "-m", "synergy"]
PATIENCE = 30
MATE_IN_ONE = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1"


def lacking(what):
    """In CI nothing may be skipped."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")


def program(name):
    beside_python = (Path(sys.executable).with_name(name), Path("/usr/sbin", name), ROOT / "engines" / name)
    return str(places.on_machine(name) or next(filter(Path.is_file, beside_python), None) or lacking(name))


def stockfish():
    found = [path for path in discovery.programs_in(ROOT / "engines") if discovery.family(path) == "stockfish"]
    return str(places.on_machine("stockfish") or next(iter(found), None) or lacking("stockfish"))


def public_data(name):
    path = Path(os.environ.get("SYNERGY_TEST_DATA", ROOT.parent / "shared" / "data"), name)
    return path if path.exists() else lacking(f"the public data file {name} in SYNERGY_TEST_DATA")


def scripted(**switches):
    return [sys.executable, str(SCRIPTED), *(f"{key}={value}" for key, value in switches.items())]


def executable(path, **switches):
    """A scripted engine as a file of its own."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\nexec {shlex.join(scripted(**switches))}\n")
    path.chmod(0o755)
    return path


def write_config(path, seats, **top):
    path.write_text(json.dumps({"version": 1, "seats": seats, **top}, indent=1, ensure_ascii=False), encoding="utf-8")
    return path


def ballot(seat, move, score=0, pv=None, **line):
    score = Cp(score) if isinstance(score, int) else score
    return Ballot(
        seat, chess.Move.from_uci(move), None if score is None else Line(score, tuple((pv or move).split()), **line)
    )


def run(*arguments, code=0, **popen):
    result = subprocess.run([*SYNERGY, *map(str, arguments)], capture_output=True, text=True, **popen)
    assert result.returncode == code and "Traceback" not in result.stderr, result.stdout + result.stderr
    return result


def run_json(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def eventually(condition, seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
    return value


def alive(processes):
    living = []
    for process in processes:
        with contextlib.suppress(psutil.Error):
            living += [process] if process.is_running() and process.status() != psutil.STATUS_ZOMBIE else []
    return living


def lines_of(path):
    return path.read_text(encoding="utf-8").splitlines() if path.exists() else []


def interrupt(arguments, when, how=signal.SIGINT):
    """Runs a command until `when` holds, signals its group as a terminal does, and sees that nothing is left."""
    # A shell's background job ignores SIGINT, and would pass that on.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    process = subprocess.Popen([*SYNERGY, *map(str, arguments)], stderr=subprocess.PIPE, text=True, process_group=0)
    signal.signal(signal.SIGINT, handler)
    eventually(when)
    family = psutil.Process(process.pid).children(recursive=True)
    os.killpg(process.pid, how)
    said = process.communicate()[1]
    eventually(lambda: not alive(family))
    assert process.returncode != 0 and "Traceback" not in said, said
    return said


class Gui:
    def __init__(self, command, **popen):
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, **popen)
        self.heard = []
        self._lines = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self):
        with self.process.stdout:
            for line in self.process.stdout:
                self._lines.put(line.decode(errors="replace").rstrip())
        self._lines.put(None)

    def send(self, *lines):
        self.process.stdin.write(
            b"".join((line if isinstance(line, bytes) else line.encode()) + b"\n" for line in lines)
        )
        self.process.stdin.flush()

    def until(self, start, seconds=PATIENCE):
        """The lines up to the first that starts so."""
        lines, deadline = [], time.monotonic() + seconds
        while not (lines and lines[-1].startswith(start)):
            try:
                line = self._lines.get(timeout=min(max(deadline - time.monotonic(), 0), 1))
            except queue.Empty:
                if time.monotonic() < deadline and self.process.poll() is None:
                    continue
                line = None
            assert line is not None, f"no '{start}' came, only {lines[-20:]}"
            lines.append(line)
            self.heard.append(line)
        assert not [line for line in lines if "internal error" in line]
        return lines

    def ready(self, *lines):
        self.send(*lines, "isready")
        return self.until("readyok")

    def during(self, seconds):
        time.sleep(seconds)
        return self.ready()[:-1]

    def search(self, go="go movetime 2000", position="startpos", seconds=PATIENCE):
        self.send(f"position {position}", go)
        return self.until("bestmove", seconds)

    def move(self, *arguments, **keywords):
        return self.search(*arguments, **keywords)[-1].split()[1]

    def family(self):
        root = psutil.Process(self.process.pid)
        return [root, *root.children(recursive=True)]

    def close(self):
        with contextlib.suppress(OSError):
            self.process.stdin.close()
        try:
            self.process.wait(10)
        finally:
            self.process.kill()


def scored(lines):
    return [line for line in lines if line.startswith("info depth") and " score " in line]


def field(line, name, count=1):
    words = line.split()
    return " ".join(words[words.index(name) + 1 :][:count])


def mentions(lines, text):
    return [line for line in lines if text in line]


def play_game(gui, go, board=None, plies=300):
    """Synergy plays both sides. Every move and every PV must be legal."""
    board = board or chess.Board()
    start = f"fen {board.fen()}"
    while not by_the_rules(board) and len(board.move_stack) < plies:
        lines = gui.search(go, f"{start} moves {' '.join(move.uci() for move in board.move_stack)}")
        pv, trial = field(scored(lines)[-1], "pv", 999).split(), board.copy()
        assert pv[0] == field(lines[-1], "bestmove") and not mentions(lines, "fallback"), lines
        for move in pv:
            trial.push_uci(move)
        board.push_uci(pv[0])
    return board


def copy_of_project(folder):
    """As a user unpacks it."""
    shutil.copytree(ROOT / "synergy", folder / "synergy", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", "launcher.sh", "launcher.bat"):
        shutil.copy(ROOT / name, folder)
    for name in ("engines", "config"):
        (folder / name).mkdir()
    return folder


def from_ci_cache(path):
    return ROOT / ".cache" / path if (ROOT / ".cache" / path).exists() else lacking(f"{path}, from `.ci/run install`")
