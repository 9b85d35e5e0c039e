"""Plays the move with the most ballots, but a check or a capture gets a ballot and a half more."""


def decide(ballots, board):
    moves = [ballot.move for ballot in reversed(ballots)]  # Ties go to the first in this list: the arbiter's.
    return max(moves, key=lambda move: moves.count(move) + 1.5 * (board.gives_check(move) or board.is_capture(move)))
