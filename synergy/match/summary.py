"""A match's result as plain data."""

from typing import Any

from synergy.match.contest import Contest
from synergy.match.stats import LLR_BOUND
from synergy.match.tally import FORFEITS, Tally


def _rounded(number: float | None) -> float | None:
    return None if number is None else round(number, 2)


def summary(contest: Contest, tally: Tally) -> dict[str, Any]:
    elo, llr = tally.elo, contest.llr(tally)
    sides = {
        key: {
            "name": side.name,
            "threads": side.threads,
            "hash": side.hash,
            "nodes": side.nodes,
            "cpu_seconds": round(cpu, 2),
            "remote_seats": sum(bool(seat.ssh) for seat in side.seats),
            "forfeits": {cause: forfeits[cause] for cause in FORFEITS.values()},
        }
        for key, side, cpu, forfeits in zip("ab", (contest.a, contest.b), tally.cpu, tally.forfeits, strict=True)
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
        "wins": tally.outcomes[2],
        "draws": tally.outcomes[1],
        "losses": tally.outcomes[0],
        "pentanomial": tally.pairs,
        "elo": _rounded(elo.value),
        "elo_low": _rounded(elo.low),
        "elo_high": _rounded(elo.high),
        "sprt": sprt,
    }
