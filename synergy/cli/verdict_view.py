"""How `analyse` prints a verdict."""

from typing import Any

from rich.console import Group
from rich.text import Text

from synergy.analysis import explanation
from synergy.analysis.position import Analysis
from synergy.analysis.verdict import Candidate, Verdict, moves_of
from synergy.cli import terminal
from synergy.formats.notation import score_text
from synergy.journal import score_json
from synergy.voting.groups import backers

PLIES_SHOWN = 8


def _seats(candidate: Candidate, analysis: Analysis) -> list[int]:
    return [ballot.seat for ballot in backers(candidate.move, analysis.outcome.ballots)]


def verdict_table(verdict: Verdict, analysis: Analysis) -> Group:
    vote, board = analysis.outcome, analysis.outcome.position.board()
    title = f"Judged by seat {verdict.judge} ({vote.seats[verdict.judge - 1]})"
    table = terminal.table("Move", "Votes", ">Score", ">Win% lost", ">Depth", "Line", title=title)
    for column in table.columns[:-1]:
        column.no_wrap = True
    for each in verdict.candidates:
        votes = ", ".join([*map(str, _seats(each, analysis)), *["yours"] * (each.move in analysis.own)])
        figures = score_text(each.score, board.turn), f"{verdict.loss(each):.1f}", str(each.line.depth)
        line = board.variation_san(moves_of(each.line, board)[:PLIES_SHOWN])
        table.add_row(board.san(each.move), votes, *figures, line, style="bold" if each is verdict.best else "")
    costs = [Text(explanation.cost(own, verdict, board)) for move in analysis.own if (own := verdict.on(move))]
    decided = f"Verdict: {board.san(verdict.best.move)} ({score_text(verdict.best.score, board.turn)})."
    return Group(table, *costs, Text.assemble((decided, "bold"), " ", explanation.why(verdict, vote)))


def verdict_json(verdict: Verdict, analysis: Analysis) -> dict[str, Any]:
    board = analysis.outcome.position.board()

    def line_json(candidate: Candidate) -> dict[str, Any]:
        names = {"move": candidate.move.uci(), "san": board.san(candidate.move)}
        pv = [move.uci() for move in moves_of(candidate.line, board)]
        return {**names, **score_json(candidate.score), "depth": candidate.line.depth, "pv": pv}

    candidates = [
        line_json(each)
        | {"seats": _seats(each, analysis), "own": each.move in analysis.own, "rounds": each.rounds}
        | {"loss": round(verdict.loss(each), 1), "refutation": explanation.refutation(each, board)}
        for each in verdict.candidates
    ]
    reason = explanation.why(verdict, analysis.outcome)
    return line_json(verdict.best) | {"judge": verdict.judge, "reason": reason, "candidates": candidates}
