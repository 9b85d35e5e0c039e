"""Reads a file as the commands do, with no engine:  python -m benchmarks.read_file FILE.pgn|FILE.epd"""

import sys
from pathlib import Path

from synergy.formats.epd import refuse
from synergy.formats.pgn import parse_game, raw_games
from synergy.formats.suite import read_problems


def main(path: Path) -> None:
    if path.suffix == ".epd":
        for problem in read_problems(path, refuse):
            print(problem.fen)
    else:
        for raw in raw_games(path):
            print(parse_game(raw).text())


if __name__ == "__main__":
    main(Path(sys.argv[1]))
