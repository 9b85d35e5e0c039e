"""How fast a seat may go when it divides up the clock itself."""

from synergy.model import Clock, Limits
from synergy.timing import PONDER_BONUS, Budget, spendable

# Most games are decided by this move, so the clock is spread evenly up to it, but never over fewer moves than these.
DECIDED_BY, FEWEST_MOVES_AHEAD = 46, 12
# An appetite is a mean over about so many moves, none of which counts for more than the second figure.
MOVES_REMEMBERED, LARGEST_APPETITE = 10, 4
# It takes five moves of the largest appetite to pass this.
INSATIABLE = 3.45
# Under this soft limit, a move's time says more about the overhead than about the seat.
SHORTEST_OBSERVED = 0.02


class Appetite:
    """How many soft limits a seat takes for a move when it is shown the whole clock.

    At short clocks some engines spend too much early on, and have only the increment left when the game is decided.
    """

    def __init__(self) -> None:
        self._mean, self._moves = 1.0, 1

    @property
    def insatiable(self) -> bool:
        """Whether the seat takes all that it is allowed, whatever clock it is shown."""
        return self._mean > INSATIABLE

    def observe(self, seconds: float, pace: float, budget: Budget) -> None:
        if budget.soft >= SHORTEST_OBSERVED and not self.insatiable:
            self._moves = min(self._moves + 1, MOVES_REMEMBERED)
            self._mean += (min(seconds / (pace * budget.soft), LARGEST_APPETITE) - self._mean) / self._moves

    def pace_for(self, seconds: float, budget: Budget) -> float:
        """The pace at which the seat takes no longer than this. A thrifty seat is left alone."""
        return seconds / max(self._mean * budget.soft, seconds)


def even_time(budget: Budget, limits: Limits, overhead: float, move_number: int, pondering: bool = False) -> float:
    """A move's time if the middlegame is to get as much as the opening."""
    if limits.clock is None or limits.moves_to_go or not limits.increment:
        return budget.soft
    left = spendable(max(limits.clock - overhead, 0), limits, overhead)
    seconds = left / max(DECIDED_BY - move_number, FEWEST_MOVES_AHEAD) + 0.8 * limits.increment
    return seconds * PONDER_BONUS if pondering else seconds


def lent_clock(limits: Limits, overhead: float, pace: float) -> Clock:
    """The clock to show a seat so that it takes `pace` times its usual time, and leaves us our overhead."""
    usable = max((limits.clock or 0) - overhead, 0.001)
    return Clock(pace * spendable(usable, limits, overhead), pace * limits.increment, limits.moves_to_go)
