"""Calibration, ordering and win/draw/loss figures of scores."""

from collections.abc import Iterable, Sequence
from typing import Final

import chess
from chess.engine import Cp, Score, Wdl

from synergy.model import Ballot, Line

# Engines print tablebase wins as huge centipawn values; Stockfish 15.1's, near 8,800, are the lowest known.
TABLEBASE_WIN = 8000
# Named, because python-chess's default model changes between releases.
WDL_MODEL: Final = "sf17.1"
PIECE_VALUES = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9, chess.KING: 0}


def is_proven(score: Score) -> bool:
    """Whether this is a mate or a tablebase result, and so on no centipawn scale."""
    centipawns = score.score()
    return centipawns is None or abs(centipawns) >= TABLEBASE_WIN


def mate_for_us(score: Score | None) -> int | None:
    """The number of moves in which we mate."""
    moves = score.mate() if score is not None else None
    return moves if moves is not None and moves > 0 else None


def calibrate(score: Score, factor: float) -> Score:
    if factor == 1 or is_proven(score):
        return score
    scaled = round((score.score() or 0) * factor)
    return Cp(min(max(scaled, 1 - TABLEBASE_WIN), TABLEBASE_WIN - 1))


def rank(ballot: Ballot) -> tuple[bool, Score]:
    """A sort key under which no score is below every score."""
    return (True, ballot.line.score) if ballot.line else (False, Cp(0))


def best_scored(ballots: Iterable[Ballot]) -> Ballot:
    """Between equal scores, the lowest-numbered seat's."""
    return max(ballots, key=lambda ballot: (rank(ballot), -ballot.seat))


def material(board: chess.Board, colour: chess.Color) -> int:
    return sum(value * board.pieces_mask(piece, colour).bit_count() for piece, value in PIECE_VALUES.items())


def line_wdl(line: Line, board: chess.Board) -> Wdl:
    if is_proven(line.score):
        return Wdl(1000, 0, 0) if line.score > Cp(0) else Wdl(0, 0, 1000)
    return line.wdl or line.score.wdl(
        model=WDL_MODEL, material=material(board, chess.WHITE) + material(board, chess.BLACK)
    )


def pooled_wdl(shown: Line, backers: Sequence[Ballot], board: chess.Board) -> Wdl:
    """The mean of the backers' figures, summing to exactly 1000. A proven score is not averaged with guesses."""
    lines = [ballot.line for ballot in backers if ballot.line]
    if is_proven(shown.score) or not lines:
        lines = [shown]
    figures = [line_wdl(line, board) for line in lines]
    wins = round(1000 * sum(wdl.winning_chance() for wdl in figures) / len(figures))
    losses = min(1000 - wins, round(1000 * sum(wdl.losing_chance() for wdl in figures) / len(figures)))
    return Wdl(wins, 1000 - wins - losses, losses)
