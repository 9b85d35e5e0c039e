"""A mate that a minority has found, and can show, outranks the vote."""

from collections.abc import Sequence
from dataclasses import replace

import chess

from synergy.model import Ballot, Decision
from synergy.position import playable_pv
from synergy.scores import best_scored, mate_for_us
from synergy.voting.groups import won_by


def guard_mate(decision: Decision, ballots: Sequence[Ballot], board: chess.Board) -> Decision:
    shown = [ballot for ballot in ballots if _shows_mate(ballot, board)]
    if not shown:
        return decision
    finder = best_scored(shown)
    moves = mate_for_us(finder.score) or 0
    if finder.move == decision.move:
        return replace(decision, winner=finder)
    if any(0 < (mate_for_us(member.score) or 0) <= moves for member in decision.group):
        return decision
    return won_by([finder], "mate guard", f"seat {finder.seat} shows a mate in {moves}")


def _shows_mate(ballot: Ballot, board: chess.Board) -> bool:
    if ballot.line is None or mate_for_us(ballot.score) is None:
        return False
    end = board.copy(stack=False)
    for move in playable_pv(board, ballot.line.pv):
        end.push(move)
    return end.turn != board.turn and end.is_checkmate()
