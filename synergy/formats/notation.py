"""Moves and scores as chess players read them."""

from collections.abc import Iterable, Mapping
from typing import Any

import chess
from chess.engine import Cp, Mate, Score

from synergy.position import playable_pv
from synergy.scores import is_proven


def score_in(record: Mapping[str, Any]) -> Score | None:
    """From the keys `cp` and `mate`, as the journal has them."""
    return (
        Cp(record["cp"]) if record["cp"] is not None else Mate(record["mate"]) if record["mate"] is not None else None
    )


def score_keys(score: Score | None) -> dict[str, int | None]:
    return {"cp": None, "mate": None} if score is None else {"cp": score.score(), "mate": score.mate()}


def score_text(score: Score | None, turn: chess.Color) -> str:
    """The side to move's score, shown from White's side."""
    if score is None:
        return ""
    score = score if turn == chess.WHITE else -score
    if score.is_mate():
        return f"#{score.mate() or ''}"
    if is_proven(score):
        return "+TB" if score > Cp(0) else "-TB"
    return f"{(score.score() or 0) / 100:+.2f}"


def white_wdl(wdl: list[int] | None, turn: chess.Color) -> list[int] | None:
    return wdl if wdl is None or turn == chess.WHITE else wdl[::-1]


def line_text(board: chess.Board, pv: Iterable[str]) -> str:
    return board.copy(stack=False).variation_san(playable_pv(board, pv))


def numbered(board: chess.Board, san: str) -> str:
    return f"{board.fullmove_number}{'.' if board.turn else '...'} {san}"
