"""The values of `Strategy`, a file each."""

from synergy.search.strategies.arbiter import Arbiter
from synergy.search.strategies.base import Strategy
from synergy.search.strategies.goratschin import Goratschin
from synergy.search.strategies.majority import Majority
from synergy.search.strategies.optimistic import Optimistic
from synergy.search.strategies.synergy import NineRules
from synergy.search.strategies.weighted import Weighted

STRATEGIES: dict[str, type[Strategy]] = {
    "synergy": NineRules,
    "arbiter": Arbiter,
    "weighted": Weighted,
    "goratschin": Goratschin,
    "majority": Majority,
    "optimistic": Optimistic,
}
