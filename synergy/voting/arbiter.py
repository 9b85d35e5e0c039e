"""What the scouts' ballots mean under `arbiter`, and how its decision is explained."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import chess

from synergy.model import Ballot, Decision
from synergy.voting.groups import backers, group_by_move, led_by

FEWEST_SCOUTS = 2
# The arbiter's usual time is multiplied by the first where the scouts agree, and by up to the second where not.
ON_AGREEMENT, ON_DISSENT = 0.85, 1.25


class Examination(NamedTuple):
    """The arbiter's second look, at its own move beside these."""

    first_choice: chess.Move
    challengers: Sequence[chess.Move]
    counted: bool = True


def time_factor(scouted: Sequence[Ballot]) -> float:
    """A lone scout has no one to differ from."""
    if len(scouted) < FEWEST_SCOUTS:
        return 1
    return ON_AGREEMENT + (ON_DISSENT - ON_AGREEMENT) * (len(group_by_move(scouted)) - 1) / (len(scouted) - 1)


def challengers(own: Ballot | None, scouted: Sequence[Ballot]) -> list[chess.Move]:
    """The moves that more scouts back than the arbiter's. One scout among several is too little to go on."""
    support = len(backers(own.move, scouted)) if own else len(scouted)
    needed = max(support + 1, min(len(scouted), FEWEST_SCOUTS))
    return [group[0].move for group in group_by_move(scouted) if len(group) >= needed]


def on_authority(ballot: Ballot, ballots: Sequence[Ballot], rule: str, reason: str) -> Decision:
    return replace(led_by(ballot, ballots, rule, reason), authority=(ballot,))


def arbiters_choice(own: Ballot, ballots: Sequence[Ballot], arbiter: int, examination: Examination | None) -> Decision:
    who = "the arbiter" if own.seat == arbiter else f"seat {own.seat}, standing in for the arbiter,"
    agreeing = [scout.seat for scout in backers(own.move, ballots) if scout is not own]
    if examination and own.move != examination.first_choice and agreeing:
        return on_authority(own, ballots, "scout", f"{who} examined seat {agreeing[0]}'s move and preferred it")
    if examination:
        verb = "examined" if examination.counted else "could not finish examining"
        reason = f"{who} {verb} {' '.join(map(str, examination.challengers))} and kept its own move"
    elif len(ballots) == 1:
        reason = f"{who} chose it alone"
    else:
        reason = f"{who} chose it, and {len(agreeing)} of {len(ballots) - 1} scouts agree"
    return on_authority(own, ballots, "arbiter", reason)
