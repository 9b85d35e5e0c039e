"""Every seat scores every move that any seat proposed.

Each move is played and the reply searched, which also works with engines that ignore `searchmoves`.
"""

from collections.abc import Sequence

import chess
from chess.engine import Cp, Mate, Score

from synergy.council import EQUAL_PARTS, Council
from synergy.model import Limits
from synergy.position import Position

Scores = dict[int, Score | None]


def _before_the_move(reply: Score | None) -> Score | None:
    moves = None if reply is None else reply.mate()
    return None if reply is None else -reply if moves is None else Mate(-moves if moves > 0 else 1 - moves)


async def cross_check(
    council: Council, position: Position, moves: Sequence[chess.Move], limits: Limits
) -> dict[chess.Move, Scores]:
    """All the moves together cost what the first search did."""
    each = Limits(
        movetime=limits.movetime and limits.movetime / len(moves),
        nodes=limits.nodes and max(limits.nodes // len(moves), len(council.seats)),
        depth=limits.depth and max(limits.depth - 1, 1),
    )
    matrix = {}
    for move in moves:
        after = position.after(move)
        scores: Scores = {seat.number: None for seat in council.seats}
        if after.board.is_game_over():
            scores = dict.fromkeys(scores, Mate(1) if after.board.is_checkmate() else Cp(0))
        else:
            outcome = await council.analyse(after, each, EQUAL_PARTS)
            scores |= {ballot.seat: _before_the_move(ballot.score) for ballot in outcome.ballots}
        matrix[move] = scores
    return matrix
