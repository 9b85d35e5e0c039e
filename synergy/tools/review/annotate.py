"""Adds the council's findings to a game, beside what its owner wrote."""

from collections.abc import Mapping

import chess
import chess.pgn
from chess.engine import PovScore

from synergy.position import playable_pv
from synergy.tools import notation
from synergy.tools.report.page import Record

# By the expected score that the move gave away, where a win is 1.
VERDICTS = (
    (0.3, chess.pgn.NAG_BLUNDER, "Blunder"),
    (0.2, chess.pgn.NAG_MISTAKE, "Mistake"),
    (0.1, chess.pgn.NAG_DUBIOUS_MOVE, "Inaccuracy"),
)
MARKS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
BETTER_LINE = 8


def _expected(record: Record | None) -> float | None:
    """For the side to move."""
    return (record["wdl"][0] + record["wdl"][1] / 2) / 1000 if record and record["wdl"] else None


def _loss(before: Record | None, after: Record | None, board: chess.Board) -> float:
    """The board shows the position after the move."""
    outcome = board.outcome()
    ours, theirs = _expected(before), _expected(after) if outcome is None else 0.5 if outcome.winner is None else 0
    return 0 if ours is None or theirs is None else round(ours - (1 - theirs), 6)


def annotate(game: chess.pgn.Game, decisions: Mapping[int, Record]) -> int:
    """Returns how many [%eval] figures of the owner's were replaced."""
    board, replaced = game.board(), 0
    for ply, node in enumerate(list(game.mainline())):
        before, after = decisions.get(ply), decisions.get(ply + 1)
        better = playable_pv(board, before["pv"][:BETTER_LINE] or [before["move"]]) if before else []
        better_san = board.san(better[0]) if better and better[0] != node.move else None
        board.push(node.move)
        if after and (score := notation.score_in(after)) is not None:
            replaced += node.eval() is not None
            node.set_eval(PovScore(score, board.turn))
        loss = _loss(before, after, board) if better_san else 0
        for least, nag, word in VERDICTS:
            if loss >= least:
                node.nags |= set() if node.nags & MARKS.keys() else {nag}
                remark = f"{word}. {better_san} was better."
                node.comments += [] if remark in " ".join(" ".join(node.comments).split()) else [remark]
                if not node.parent.has_variation(better[0]):
                    node.parent.add_line(better)
                break
    return replaced
