"""Plays the move whose least hopeful backer is the most hopeful."""


def decide(ballots, board):
    worst = {}
    for ballot in ballots:
        if ballot.score is not None:
            worst[ballot.move] = min(ballot.score, worst.get(ballot.move, ballot.score))
    return max(worst, key=worst.get) if worst else ballots[-1].move
