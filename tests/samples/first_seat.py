def decide(ballots, board):
    return ballots[0].move
