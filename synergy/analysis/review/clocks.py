"""How long each move took, from a game's [%emt] or [%clk] figures and its TimeControl tag."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import chess.pgn

PERIOD = re.compile(r"(?:([1-9][0-9]{0,3})/)?([0-9]{1,9}(?:\.[0-9]{1,9})?)(?:\+([0-9]{1,9}(?:\.[0-9]{1,9})?))?")


class Period(NamedTuple):
    moves: int | None
    seconds: float
    increment: float


def _periods(tag: str) -> list[Period]:
    matches = [PERIOD.fullmatch(text.strip()) for text in tag.split(":")]
    periods = [Period(int(m[1]) if m[1] else None, float(m[2]), float(m[3] or 0)) for m in matches if m]
    return periods if len(periods) == len(matches) else []


def _added_after(move_number: int, periods: list[Period]) -> float:
    """The increment, and the next period's time. The last period repeats."""
    for period, following in zip(periods, [*periods[1:], None], strict=False):
        if period.moves is None:
            return period.increment
        if following is None or move_number <= period.moves:
            return period.increment + ((following or period).seconds if move_number % period.moves == 0 else 0)
        move_number -= period.moves
    return 0


def _figures(node: chess.pgn.ChildNode) -> tuple[float | None, float | None]:
    try:
        return node.emt(), node.clock()
    except (ValueError, OverflowError):
        return None, None


def seconds_used(game: chess.pgn.Game) -> Iterator[float | None]:
    """None where the figures do not tell, as when a clock has gained time that the tag does not explain."""
    periods, first_ply = _periods(game.headers.get("TimeControl", "")), game.ply()
    start = periods[0].seconds if periods and first_ply < 2 else None
    clocks = [start, start]
    for ply, node in enumerate(game.mainline(), first_ply):
        elapsed, clock = _figures(node)
        before, clocks[ply % 2] = clocks[ply % 2], clock
        if elapsed is not None or before is None or clock is None:
            yield elapsed
        elif ply < 2 and clock == start:
            yield 0  # On Lichess the clocks start only after each side's first move.
        else:
            used = before + _added_after(ply // 2 + 1, periods) - clock
            yield round(max(used, 0), 3) if used > -1 else None
