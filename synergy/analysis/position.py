"""One position: the vote, then the cross-check."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import chess

from synergy import background
from synergy.analysis.crosscheck import Scores, cross_check
from synergy.config.records import Config
from synergy.council import Council
from synergy.errors import PositionError
from synergy.model import Limits
from synergy.outcome import Outcome
from synergy.position import Position
from synergy.progress import Progress


@dataclass(frozen=True)
class Analysis:
    outcome: Outcome
    cross_check: Mapping[chess.Move, Scores]


def analyse_position(
    config: Config, position: Position, limits: Limits, progress: Progress, on_update: Callable[[Outcome], None]
) -> Analysis:
    """`on_update` gets the vote as it goes, and when it has ended."""
    if not any(position.board.generate_legal_moves()):
        ending = "checkmate" if position.board.is_check() else "stalemate"
        raise PositionError(f"there is no move to analyse: it is {ending}.")

    async def analyse() -> Analysis:
        async with Council(config) as council:
            try:
                outcome = await council.analyse(position, limits, on_update=on_update)
                on_update(outcome)
                moves = list(dict.fromkeys([outcome.move, *(ballot.move for ballot in outcome.ballots)]))
                return Analysis(outcome, await cross_check(council, position, moves, limits))
            finally:
                progress.add_health(council.health)

    return background.run(analyse(), progress)
