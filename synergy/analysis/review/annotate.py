"""Adds the council's findings to a game, beside what its owner wrote."""

from collections.abc import Mapping
from statistics import median

import chess
import chess.pgn
from chess.engine import PovScore

from synergy.formats.pgn import set_eval
from synergy.outcome import Outcome

# By the expected score that the move gave away, where a win is 1.
VERDICTS = (
    (0.3, chess.pgn.NAG_BLUNDER, "Blunder"),
    (0.2, chess.pgn.NAG_MISTAKE, "Mistake"),
    (0.1, chess.pgn.NAG_DUBIOUS_MOVE, "Inaccuracy"),
)
MARKS = {1: "!", 2: "?", 3: "!!", 4: "??", 5: "!?", 6: "?!"}
BETTER_LINE = 8


def _expectations(outcome: Outcome | None) -> dict[int, float]:
    """Each seat's expected score for the side to move. Scouts search too briefly for theirs to count."""
    ballots = outcome.decision.authority or outcome.ballots if outcome else ()
    return {ballot.seat: wdl.expectation() for ballot in ballots if (wdl := ballot.wdl)}


def _loss(before: Outcome | None, after: Outcome | None, board: chess.Board) -> float:
    """The board shows the position after the move. Each seat is compared with itself, as some are always hopeful."""
    ours, theirs = _expectations(before), _expectations(after)
    if outcome := board.outcome():
        theirs = dict.fromkeys(ours, 0.5 if outcome.winner is None else 0)
    return round(median([ours[seat] - (1 - theirs[seat]) for seat in ours if seat in theirs] or [0]), 6)


def annotate(game: chess.pgn.Game, decisions: Mapping[int, Outcome]) -> int:
    """Returns how many [%eval] figures of the owner's were replaced."""
    board, replaced = game.board(), 0
    for ply, node in enumerate(list(game.mainline())):
        before, after = decisions.get(ply), decisions.get(ply + 1)
        better = before.pv[:BETTER_LINE] if before else ()
        better_san = board.san(better[0]) if better and better[0] != node.move else None
        board.push(node.move)
        if after and after.score is not None:
            replaced += set_eval(node, PovScore(after.score, board.turn))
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
