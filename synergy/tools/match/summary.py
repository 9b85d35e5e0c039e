"""A match's result, for programs and for people."""

from typing import Any

from synergy.tools import terminal
from synergy.tools.match.contest import Contest
from synergy.tools.match.stats import LLR_BOUND
from synergy.tools.match.tally import FORFEITS, Tally

FAIR_CPU = 0.05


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


def _verdict(result: dict[str, Any]) -> str:
    if result["elo"] is None:
        return "No Elo can be given for a one-sided result." if result["games"] > 1 else "No pair of games has ended."
    low, high = result["elo_low"], result["elo_high"]
    ends = " to ".join("unbounded" if end is None else f"{end:+.0f}" for end in (low, high))
    stronger = "A is" if low is not None and low > 0 else "B is" if high is not None and high < 0 else "Neither is"
    return f"Elo of A: {result['elo']:+.0f} (95% range: {ends}). {stronger} shown to be stronger."


def show(result: dict[str, Any]) -> None:
    table = terminal.table("", "Side", ">Threads", ">Hash", ">Nodes", ">CPU seconds", "Forfeits")
    for key in "ab":
        side = result[key]
        forfeits = ", ".join(f"{cause} {count}" for cause, count in side["forfeits"].items() if count)
        amounts = (str(side[amount] or "-") for amount in ("threads", "hash", "nodes"))
        table.add_row(key.upper(), side["name"], *amounts, f"{side['cpu_seconds']:.1f}", forfeits or "none")
    terminal.out.print(table)
    clock = f" at {result['tc']}" if result["tc"] else ""
    terminal.say(
        f"{result['games']} games{clock}: A won {result['wins']}, drew {result['draws']}, lost {result['losses']}."
    )
    terminal.say(f"Pairs in which A scored 0, 0.5, 1, 1.5 and 2: {', '.join(map(str, result['pentanomial']))}.")
    terminal.say(_verdict(result))
    if sprt := result["sprt"]:
        accepted = {"H1": f"{sprt['elo1']:+g} Elo is accepted", "H0": f"{sprt['elo0']:+g} Elo is accepted"}
        terminal.say(f"SPRT: LLR {sprt['llr']} of +/-{sprt['bound']}: {accepted.get(sprt['accepted'], 'undecided')}.")
    cpu_a, cpu_b = result["a"]["cpu_seconds"], result["b"]["cpu_seconds"]
    if result["a"]["remote_seats"] or result["b"]["remote_seats"]:
        terminal.say("The CPU of remote seats is not counted, so this is no result on equal CPU.")
    elif cpu_b and abs(cpu_a / cpu_b - 1) > FAIR_CPU:
        terminal.say(f"A used {cpu_a / cpu_b:.2f} times B's CPU, so this is no result on equal CPU.")
