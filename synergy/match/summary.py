"""A match's result as plain data."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from synergy.match.contest import Contest
from synergy.match.equipment import Equipment, node_shortfall
from synergy.match.stats import LLR_BOUND
from synergy.match.tally import FORFEITS, Tally
from synergy.match.terms import Effort, Side


@dataclass(frozen=True)
class MatchResult:
    """`work` holds games that the user did not ask to keep, for `resume.discard` once the result is safe."""

    contest: Contest
    tally: Tally
    equipment: list[Equipment]
    work: list[Path]


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 2)


def _side(side: Side, got: Equipment, effort: Effort, forfeits: Counter[str], on_clock: bool) -> dict[str, Any]:
    return {
        "name": side.name,
        "threads": got.threads,
        "hash": got.hash,
        "nodes": side.nodes,
        "cpu_seconds": round(effort.cpu, 2),
        "remote_seats": sum(bool(seat.ssh) for seat in side.seats),
        "forfeits": {cause: forfeits[cause] for cause in FORFEITS.values()},
        "nodes_per_move": effort.nodes_per_move,
        "moves_stopped": effort.stops,
        "engines": [{"name": name, "options": options} for name, options in got.engines],
        "not_as_asked": [*got.shortfalls, *node_shortfall(side, effort, on_clock)],
    }


def summary(result: MatchResult) -> dict[str, Any]:
    contest, tally = result.contest, result.tally
    elo, llr = tally.elo, contest.llr(tally)
    sides = {
        key: _side(side, result.equipment[at], tally.efforts[at], tally.forfeits[at], bool(contest.control))
        for at, (key, side) in enumerate((("a", contest.a), ("b", contest.b)))
    }
    sprt = contest.sprt and {
        "elo0": contest.sprt[0],
        "elo1": contest.sprt[1],
        "llr": round(llr, 2),
        "bound": round(LLR_BOUND, 2),
        "accepted": "H1" if llr >= LLR_BOUND else "H0" if llr <= -LLR_BOUND else None,
    }
    return {
        **sides,
        "tc": str(contest.control) if contest.control else None,
        "games": tally.games,
        "games_not_counted": len(tally.void),
        "wins": tally.outcomes[2],
        "draws": tally.outcomes[1],
        "losses": tally.outcomes[0],
        "pentanomial": tally.pairs,
        "elo": _rounded(elo.value),
        "elo_low": _rounded(elo.low),
        "elo_high": _rounded(elo.high),
        "sprt": sprt,
    }
