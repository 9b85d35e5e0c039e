"""Plays a check or a capture, if a seat proposes one within 30 centipawns of the best score."""


def centipawns(ballot):
    return ballot.score.score(mate_score=100_000) if ballot.score is not None else -100_000


def decide(ballots, board):
    best = max(map(centipawns, ballots))
    good = [ballot.move for ballot in ballots if centipawns(ballot) >= best - 30]
    return max(good, key=lambda move: (board.gives_check(move), board.is_capture(move), good.count(move)))
