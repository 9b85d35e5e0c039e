"""The values of `Strategy`, a file each."""

from synergy.search.strategies.base import Strategy
from synergy.search.strategies.synergy import NineRules

STRATEGIES: dict[str, type[Strategy]] = {"synergy": NineRules}
