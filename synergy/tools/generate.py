"""Makes the openings and positions in synergy/data from seeded engine games.

    python -m synergy.tools.generate openings 500 --engine stockfish > synergy/data/openings.epd
    python -m synergy.tools.generate positions 8000 --engine stockfish > synergy/data/positions.epd

Searches are limited in nodes, so one engine and one seed always give the same lines.
"""

import argparse
import itertools
import random
from collections.abc import Iterator

import chess
import chess.engine

NODES = chess.engine.Limit(nodes=2000)
OPENING_PLIES, LAST_PLY = 10, 120
CHOICES, LOOSENESS = 4, 50
# One side is better but not yet winning, so that engines of different strength do not draw every game.
EDGE = range(60, 130)
MOST_PER_GAME, SPACING = 12, 6
DECIDED, FEWEST_PIECES = 300, 8


def _centipawns(info: chess.engine.InfoDict) -> int:
    return info["score"].relative.score(mate_score=10_000)


def _opening(engine: chess.engine.SimpleEngine, dice: random.Random, game: int) -> chess.Board:
    board = chess.Board()
    while board.ply() < OPENING_PLIES and not board.is_game_over():
        lines = engine.analyse(board, NODES, multipv=CHOICES, game=game)
        best = max(map(_centipawns, lines))
        board.push(dice.choice([line["pv"][0] for line in lines if _centipawns(line) >= best - LOOSENESS]))
    return board


def openings(engine: chess.engine.SimpleEngine, dice: random.Random) -> Iterator[str]:
    for game in itertools.count():
        board = _opening(engine, dice, game)
        if abs(_centipawns(engine.analyse(board, chess.engine.Limit(nodes=20_000), game=game))) in EDGE:
            yield board.epd()


def positions(engine: chess.engine.SimpleEngine, dice: random.Random) -> Iterator[str]:
    """Quiet ones: no check, and neither the last move nor the best one captures or promotes."""
    for game in itertools.count():
        board, calm, found, next_ply = _opening(engine, dice, game), False, [], OPENING_PLIES + SPACING
        while board.ply() < LAST_PLY and board.occupied.bit_count() >= FEWEST_PIECES and not board.is_game_over():
            played = engine.play(board, NODES, game=game, info=chess.engine.INFO_SCORE)
            if played.move is None or abs(_centipawns(played.info)) > DECIDED or board.halfmove_clock > 20:
                break
            was_calm, calm = calm, not (board.is_capture(played.move) or played.move.promotion)
            if calm and was_calm and not board.is_check() and board.ply() >= next_ply:
                found.append(board.epd())
                next_ply = board.ply() + SPACING + dice.randrange(2)
            board.push(played.move)
        yield from dice.sample(found, min(len(found), MOST_PER_GAME))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("kind", choices=("openings", "positions"))
    parser.add_argument("count", type=int)
    parser.add_argument("--engine", required=True)
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    seen: set[str] = set()
    with chess.engine.SimpleEngine.popen_uci(given.engine) as engine:
        lines = (openings if given.kind == "openings" else positions)(engine, random.Random(given.seed))
        while len(seen) < given.count:
            if (line := next(lines)) not in seen:
                seen.add(line)
                print(line)


if __name__ == "__main__":
    main()
