"""A UCI engine that does as it is told, for exact votes and for faults. Its switches are KEY=VALUE arguments.

Its first search is Synergy's warm-up, which `fault` spares unless `warm_up_fault` is given.
"""

import contextlib
import os
import queue
import sys
import threading
import time
import zlib

switches = dict(word.split("=", 1) for word in sys.argv[1:])
OPTIONS = {
    "Threads": "spin default 1 min 1 max 4",
    "Hash": "spin default 1 min 1 max 64",
    "Clear Hash": "button",
    "MultiPV": "spin default 1 min 1 max 500",
    "SyzygyPath": "string default <empty>",
    "UCI_Chess960": "check default false",
    "UCI_ShowWDL": "check default false",
    "OwnBook": "check default true",
    "Contempt": "spin default 24 min -100 max 100",
    switches.get("overhead", "Move Overhead"): "spin default 100 min 0 max 5000",
    "Learning": "check default true",
    "EvalFile": "string default own.nnue",
}
commands = queue.SimpleQueue()
values = {}
position = "position startpos"
searches = 0


def say(*lines):
    os.write(1, "".join(line + "\n" for line in lines).encode())


def log(line):
    if "log" in switches:
        with open(switches["log"], "a", encoding="utf-8") as file:  # noqa: PTH123 (pathlib is slow to import)
            file.write(line + "\n")


def freeze():
    while True:
        time.sleep(60)


def receive():
    line = sys.stdin.buffer.readline().decode()
    if not line and "ignores_eof" in switches:
        freeze()
    log(line.strip())
    return line.strip() if line else "quit"


def listen():
    while True:
        commands.put(line := receive())
        if line == "quit":
            return


def choose(go):
    """The move and its score: as told, or else by a count of material that differs a little in each position."""
    if "move" in switches:
        return switches["move"], switches.get("score", "cp 0")
    import chess

    start, _, moves = position.removeprefix("position ").partition(" moves ")
    fen = chess.STARTING_FEN if start == "startpos" else start.removeprefix("fen ")
    board = chess.Board(fen, chess960=values.get("UCI_Chess960") == "true")
    for move in moves.split():
        board.push_uci(move)
    legal = go.partition("searchmoves")[2].split() or sorted(move.uci() for move in board.legal_moves)
    key = zlib.crc32((board.epd() + switches.get("taste", "")).encode())
    score = (key % 201 - 100) * int(switches.get("scale", 1))
    return legal[key % len(legal)] if legal else "a1a1", switches.get("score", f"cp {score}")


def fault_once():
    """With `once`, a fault comes only `times` times over all of this engine's lives."""
    for time_ in range(int(switches.get("times", 1))):
        with contextlib.suppress(FileExistsError):
            if "once" in switches:
                os.close(os.open(f"{switches['once']}{time_}", os.O_CREAT | os.O_EXCL))
            return True
    return False


def fault_now():
    fault = switches.get("warm_up_fault" if searches == 1 else "fault")
    return fault if fault and fault_once() else None


def misbehave(fault):
    if fault == "crash":
        say("info string ERROR: the network file was not loaded")
        os._exit(3)
    if fault == "hang":
        freeze()
    if fault == "slow":
        time.sleep(float(switches.get("delay", 2)))
    if fault == "noise":
        os.write(2, b"\xff\xfe complaint\n" * 20_000)
        os.write(1, b"info string caf\xe9\n")
    if fault == "loses_early_stop":
        time.sleep(0.1)
        if not commands.empty():
            freeze()
    while fault == "flood":
        say(*["info depth 1 currmove e2e4 currmovenumber 1"] * 1000)
    while fault == "endless_line":
        os.write(1, b"x" * 65536)


def search(go):
    fault = fault_now()
    misbehave(fault)
    move, score = choose(go)
    if "searchmoves" in go and "examined" in switches:
        move = switches["examined"]
    depth = 4 if "searchmoves" in go else switches.get("depth", 5)
    wdl = f" wdl {switches['wdl']}" if "wdl" in switches and values.get("UCI_ShowWDL") == "true" else ""
    line = f"info depth {depth} score {score}{wdl} nodes 1000 pv {switches.get('pv', move)}"
    say(*switches.get("info", line).split("|"))
    if fault == "ignores_stop":
        freeze()
    words = go.split()
    seconds = None if "infinite" in words or fault == "ignores_nodes" else 0
    if "thinks" in switches and "movetime" in words:
        seconds = int(words[words.index("movetime") + 1]) / 1000
    if fault == "ignores_nodes":
        say(f"info depth 6 nodes {switches.get('nodes', 0)}")
    if seconds != 0:
        try:
            heard = commands.get(timeout=seconds)
            if heard == "isready":
                freeze()
            if heard == "quit":
                os._exit(0)
        except queue.Empty:
            pass
    say("bestmove a1a1" if fault == "illegal" else f"bestmove {move}")


def main():
    global position, searches
    if sys.platform == "win32":
        import ctypes

        log(f"console window {ctypes.windll.kernel32.GetConsoleWindow()}")
    log(f"started in {os.getcwd()}")  # noqa: PTH109
    time.sleep(float(switches.get("start_delay", 0)))
    threading.Thread(target=listen, daemon=True).start()
    while (line := commands.get()) != "quit" or "ignores_eof" in switches:
        if line == "uci":
            lacking = switches.get("lacks", "").split(",")
            declared = [f"option name {name} type {rest}" for name, rest in OPTIONS.items() if name not in lacking]
            say(
                f"id name {switches.get('name', 'Scripted')}",
                "option name Broken type spin default x",
                *declared,
                "uciok",
            )
        elif line == "ucinewgame" and "freezes_between_games" in switches and fault_once():
            freeze()
        elif line == "isready":
            say("readyok")
        elif line.startswith("setoption name "):
            name, _, value = line.removeprefix("setoption name ").partition(" value ")
            values[name] = value
            if name == "Hash" and int(value) > 9:
                time.sleep(float(switches.get("hash_delay", 0)))
                misbehave(switches.get("hash_fault"))
        elif line.startswith("position"):
            position = line
        elif line.startswith("go"):
            searches += 1
            search(line)
    os._exit(0)


main()
