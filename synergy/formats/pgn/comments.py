"""What a game's comments hold beside prose."""

import re

import chess.pgn
from chess.engine import PovScore

# Wider than python-chess's own pattern, which misses PyChess's `0.25/12` and fails on very long numbers.
EVAL = re.compile(r"\s?\[%eval\b[^\[\]]*\]")
COMMAND = re.compile(r"\[%[^\[\]]*\]")


class AfterVariation(str):
    """A comment that followed a variation.

    python-chess's tree has no such place, so it waits among the variation's starting comments for the writer.
    """


def set_eval(node: chess.pgn.GameNode, score: PovScore) -> bool:
    """Returns whether it replaced an earlier figure."""
    replaced = any(EVAL.search(comment) for comment in node.comments)
    others = (EVAL.sub("", comment).strip() for comment in node.comments)
    node.comments = [*filter(None, others), chess.pgn.Comment(eval=score).pgn()]
    return replaced


def prose(node: chess.pgn.GameNode) -> str:
    """A move's comments on one line, without commands such as [%clk]."""
    return " ".join(COMMAND.sub("", " ".join(node.comments)).split())
