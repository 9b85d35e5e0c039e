#!/usr/bin/env python3
"""Synergy with the scouts' answers ignored, to measure what they add. They still search, so both sides pay for them.

SYNERGY_CONFIG=my.yaml synergy match my.yaml benchmarks/deaf_arbiter.py --option Strategy=arbiter
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from synergy.__main__ import main
from synergy.search.strategies.scouts import Scouts

if __name__ == "__main__":
    Scouts.ballots = lambda self: []  # type: ignore[method-assign]
    main()
