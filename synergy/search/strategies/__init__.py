"""The values of `Strategy`."""

from synergy.search.strategies.arbiter import Arbiter
from synergy.search.strategies.base import Strategy
from synergy.search.strategies.flat import FlatVote
from synergy.search.strategies.solo import Random, Relay
from synergy.voting.flat import FLAT_VOTES

STRATEGIES: dict[str, type[Strategy]] = {
    **dict.fromkeys(FLAT_VOTES, FlatVote),
    "arbiter": Arbiter,
    "relay": Relay,
    "random": Random,
}
