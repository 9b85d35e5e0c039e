"""A match's result, for programs and for people."""

from typing import Any

from synergy.cli import terminal
from synergy.match.contest import Contest
from synergy.match.stats import LLR_BOUND, Elo
from synergy.match.tally import FORFEITS, Tally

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
    elo, pairs = Elo(result["elo"], result["elo_low"], result["elo_high"]), result["pentanomial"]
    if not any(pairs):
        return "No pair of games has ended."
    if elo.value is None:
        return f"{'A' if pairs[-1] else 'B'} won both games of every pair. No Elo can be given until it drops a point."
    figure = f"Elo of A: {elo.value:+.0f} (95% range: {elo.range})."
    if elo.low is not None and elo.low > 0:
        return f"{figure} A is shown to be stronger."
    if elo.high is not None and elo.high < 0:
        return f"{figure} B is shown to be stronger."
    return f"{figure} Neither is shown to be stronger; more games would narrow the range."


def _sprt_verdict(sprt: dict[str, Any]) -> str:
    low, high = f"{sprt['elo0']:+g}", f"{sprt['elo1']:+g}"
    state = {"H0": f"{low} is accepted", "H1": f"{high} is accepted", None: "undecided"}[sprt["accepted"]]
    return f"SPRT of {low} against {high} Elo: {state} (LLR {sprt['llr']}; it decides at +/-{sprt['bound']})."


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
    pairs = ", ".join(f"{count} at {half / 2:g}-{2 - half / 2:g}" for half, count in enumerate(result["pentanomial"]))
    terminal.say(f"Pairs of games, A's points first: {pairs}.")
    terminal.say(_verdict(result))
    if sprt := result["sprt"]:
        terminal.say(_sprt_verdict(sprt))
    cpu_a, cpu_b = result["a"]["cpu_seconds"], result["b"]["cpu_seconds"]
    if result["a"]["remote_seats"] or result["b"]["remote_seats"]:
        terminal.say("The CPU of remote seats is not counted, so this is no result on equal CPU.")
    elif cpu_b and abs(cpu_a / cpu_b - 1) > FAIR_CPU:
        terminal.say(f"A used {cpu_a / cpu_b:.2f} times B's CPU, so this is no result on equal CPU.")
