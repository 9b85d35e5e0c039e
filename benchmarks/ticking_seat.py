"""A UCI engine for the starting position, whose scores are the time at which it printed them."""

import itertools
import queue
import random
import sys
import threading
import time

# In milliseconds. A larger score would be taken for a proven win.
PERIOD = 5000


def main() -> None:
    commands: queue.SimpleQueue[str] = queue.SimpleQueue()

    def listen() -> None:
        for line in itertools.chain(sys.stdin, ["quit"]):
            commands.put(line.strip())

    threading.Thread(target=listen, daemon=True).start()
    depths, until = itertools.count(1), None
    while True:
        try:
            words = commands.get(timeout=random.uniform(0.3, 0.5)).split()
        except queue.Empty:
            words = []
        if words == ["quit"]:
            return
        if words in (["uci"], ["isready"]):
            print("id name Ticking\nuciok" if words == ["uci"] else "readyok", flush=True)
        if words[:1] == ["go"]:
            until = time.time() + (int(words[words.index("movetime") + 1]) / 1000 if "movetime" in words else 0)
        if until is not None and words[:1] in ([], ["go"]):
            print(f"info depth {next(depths)} score cp {int(time.time() * 1000) % PERIOD} pv e2e4 e7e5", flush=True)
        if until is not None and (words == ["stop"] or time.time() >= until):
            print("bestmove e2e4", flush=True)
            until = None


if __name__ == "__main__":
    main()
