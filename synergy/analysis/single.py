"""One position: the live vote, then the cross-check."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

import chess
from chess.engine import Cp
from rich.console import Group
from rich.live import Live
from rich.text import Text

from synergy import options
from synergy.analysis.crosscheck import Scores, cross_check
from synergy.batch.councils import CouncilSpec, SittingCouncil
from synergy.cli import terminal
from synergy.errors import SynergyError
from synergy.formats import notation
from synergy.journal import decision_record
from synergy.model import Limits
from synergy.position import Position
from synergy.scores import line_wdl
from synergy.search.search import Outcome
from synergy.voting.groups import group_by_move

REFRESH = 0.25
BAR_WIDTH, PLIES_SHOWN = 10, 8


def _wdl_bar(wdl: Sequence[int] | None) -> str:
    if wdl is None:
        return ""
    wins, not_lost = (round(BAR_WIDTH * permille / 1000) for permille in (wdl[0], wdl[0] + wdl[1]))
    marks = "█▒·" if terminal.out.encoding.startswith("utf") else "#=."
    bar = marks[0] * wins + marks[1] * (not_lost - wins) + marks[2] * (BAR_WIDTH - not_lost)
    return f"{bar} {'/'.join(str(round(permille / 10)) for permille in wdl)}"


def _vote(outcome: Outcome, board: chess.Board, names: Sequence[str]) -> Group:
    table = terminal.table("Seat", "Move", ">Score", "White/draw/Black %", ">Depth", "Line")
    for column in table.columns[:-1]:
        column.no_wrap = True
    rows = {seat: ["", "", "", "", f"no ballot ({why})"] for seat, why in outcome.absent.items()}
    for ballot in outcome.ballots:
        rows[ballot.seat] = [board.san(ballot.move), notation.score_text(ballot.score, board.turn)]
        if line := ballot.line:
            wdl = line_wdl(line, board)
            bar = _wdl_bar(notation.white_wdl([wdl.wins, wdl.draws, wdl.losses], board.turn))
            rows[ballot.seat] += [bar, str(line.depth), notation.line_text(board, line.pv[:PLIES_SHOWN])]
    decision = outcome.decision
    for seat, cells in sorted(rows.items()):
        table.add_row(f"{seat} {names[seat - 1]}", *cells, style="bold" if cells[0] == board.san(decision.move) else "")
    groups = sorted(group_by_move(outcome.ballots), key=len, reverse=True)
    listed = "; ".join(
        f"{board.san(group[0].move)} ({', '.join(str(each.seat) for each in group)})" for group in groups
    )
    decided = f"{board.san(decision.move)} by {decision.rule}: {decision.reason}"
    return Group(table, Text(f"Groups: {listed}"), Text(f"Decision: {decided}", style="bold"))


def _preferred(matrix: Mapping[chess.Move, Scores], seat: int) -> chess.Move | None:
    scored = [move for move, scores in matrix.items() if scores[seat] is not None]
    return max(scored, key=lambda move: matrix[move][seat] or Cp(0), default=None)


def _show_matrix(matrix: Mapping[chess.Move, Scores], board: chess.Board, names: Sequence[str]) -> None:
    table = terminal.table("Cross-check", *(f">{board.san(move)} " for move in matrix))
    preferred = {seat: _preferred(matrix, seat) for seat in next(iter(matrix.values()))}
    for seat, best in preferred.items():
        cells = ((notation.score_text(matrix[move][seat], board.turn) or "-") + " *"[move == best] for move in matrix)
        table.add_row(f"{seat} {names[seat - 1]}", *cells)
    table.add_row("Preferred (*) by", *(f"{list(preferred.values()).count(move)} " for move in matrix), style="bold")
    terminal.out.print(table)
    terminal.say("Scores are in pawns, from White's side.")


async def analyse_position(spec: CouncilSpec, position: Position, limits: Limits, as_json: bool) -> None:
    board, sitting = position.board, SittingCouncil(spec, terminal.warn)
    try:
        search = await sitting.search(position, limits, fresh=False)
        running = asyncio.create_task(search.run(shortcuts=False))
        if not as_json and terminal.out.is_terminal:
            with Live(console=terminal.out, auto_refresh=False, transient=True) as live:
                while not (await asyncio.wait([running], timeout=REFRESH))[0]:
                    if provisional := search.provisional():
                        live.update(_vote(provisional, board, spec.names), refresh=True)
        outcome = await running
        if not outcome.ballots:
            raise SynergyError("no seat gave a move. Allow more time, or run `synergy doctor`.")
        if not as_json:
            terminal.out.print(_vote(outcome, board, spec.names))
        moves = list(dict.fromkeys([outcome.decision.move, *(ballot.move for ballot in outcome.ballots)]))
        with terminal.err.status("Cross-checking"):
            matrix = await cross_check(sitting, position, moves, limits)
    finally:
        await sitting.close()
    if as_json:
        about = {"fen": board.fen(), "strategy": spec.settings()[options.STRATEGY], "seats": spec.names}
        terminal.print_json("analysis", about | _as_data(outcome, matrix, board))
    else:
        _show_matrix(matrix, board, spec.names)


def _as_data(outcome: Outcome, matrix: Mapping[chess.Move, Scores], board: chess.Board) -> dict[str, Any]:
    record = decision_record(outcome, board)
    for entry in (record, *record["ballots"]):
        entry["san"] = board.san(board.parse_uci(entry["move"]))
    groups = [
        {"move": group[0].move.uci(), "seats": [each.seat for each in group]}
        for group in group_by_move(outcome.ballots)
    ]
    checked = [
        {
            "move": move.uci(),
            "san": board.san(move),
            "scores": [{"seat": seat, **notation.score_keys(score)} for seat, score in scores.items()],
        }
        for move, scores in matrix.items()
    ]
    return record | {"groups": groups, "cross_check": checked}
