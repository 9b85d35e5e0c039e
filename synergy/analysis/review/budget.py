"""How a game's time or nodes are spent. A share is a part of what one position gets on average."""

import math

from synergy.council import SHORTEST_TURN
from synergy.model import Limits

JUDGE_SHARE, PROPOSERS_SHARE = 0.45, 0.08
# One try for a second good move. A position takes about four on average.
PROBE_SHARE, PROBES = 0.01, 4
# Of the second looks' total, for marks that only turn up once their neighbours have been looked at.
RESERVE = 0.1
# With fewer doubts than this share of the moves, the most disputed of the rest are added.
LEAST_DOUBTS = 0.2
# A longer stretch makes more of the hash. A shorter one loses less at Ctrl-C, and keeps more cores busy.
STRETCH, STRETCH_SECONDS, STRETCH_NODES = 6, 12, 12_000_000


def first_pass_shares(limits: Limits, proposers: int) -> tuple[float, float]:
    """The judge's, and each other seat's."""
    if not proposers:
        return JUDGE_SHARE + PROPOSERS_SHARE, 0
    return JUDGE_SHARE, max(PROPOSERS_SHARE / proposers, _shortest(limits))


def _shortest(limits: Limits) -> float:
    return SHORTEST_TURN / limits.movetime if limits.movetime else 0


def second_look_share(limits: Limits, proposers: int, positions: int, doubts: int) -> float:
    """What the first pass leaves. It is never less than the first look was, or it could not overrule that."""
    judge, proposer = first_pass_shares(limits, proposers)
    left = 1 - judge - proposers * proposer - PROBES * max(PROBE_SHARE, _shortest(limits))
    return max(left * (1 - RESERVE) * positions / max(doubts, 1), judge)


def stretches(limits: Limits, positions: int) -> list[range]:
    """From the end of the game."""
    fitting = min(STRETCH_SECONDS / (limits.movetime or 1), STRETCH_NODES / (limits.nodes or 1))
    length = min(max(math.floor(fitting), 1), STRETCH)
    return [range(max(end - length, 0), end) for end in range(positions, 0, -length)]
