"""A match's result in words."""

from typing import Any

from synergy.cli import terminal
from synergy.match.stats import Elo

FAIR_CPU = 0.05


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
        amounts = str(side["threads"]), str(side["hash"] or "not set"), str(side["nodes"] or "-")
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
    if void := result["games_not_counted"]:
        terminal.say(f"Not counted: {void} games in which neither side made a move. Check the clock and the openings.")
    for sentence in (*result["a"]["not_as_asked"], *result["b"]["not_as_asked"]):
        terminal.say(sentence)
    cpu_a, cpu_b = result["a"]["cpu_seconds"], result["b"]["cpu_seconds"]
    if result["a"]["remote_seats"] or result["b"]["remote_seats"]:
        terminal.say("The CPU of remote seats is not counted, so this is no result on equal CPU.")
    elif cpu_b and abs(cpu_a / cpu_b - 1) > FAIR_CPU:
        terminal.say(f"A used {cpu_a / cpu_b:.2f} times B's CPU, so this is no result on equal CPU.")
