#!/usr/bin/env python3
"""Synergy with the scouts' answers ignored, to measure what they add. They still glance, so both sides pay for them.

SYNERGY_CONFIG=my.yaml synergy match my.yaml benchmarks/deaf_arbiter.py --option Strategy=arbiter
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from synergy.__main__ import main
from synergy.model import Ballot
from synergy.search.strategies import STRATEGIES
from synergy.search.strategies.arbiter import Arbiter


class DeafArbiter(Arbiter):
    def _scouted(self) -> list[Ballot]:
        return []


if __name__ == "__main__":
    STRATEGIES["arbiter"] = DeafArbiter
    main()
