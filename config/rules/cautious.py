"""Plays the move with the most ballots. Between equals, the one whose least hopeful backer is the most hopeful."""


def decide(ballots, board):
    def merit(move):
        backers = [ballot for ballot in ballots if ballot.move == move]
        scores = [ballot.score.score(mate_score=100_000) for ballot in backers if ballot.score is not None]
        return len(backers), min(scores, default=-100_000)

    return max((ballot.move for ballot in ballots), key=merit)
