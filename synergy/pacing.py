"""How fast a seat may go when it divides up the clock itself."""

from synergy.model import Clock, Limits
from synergy.timing import PONDER_BONUS, Budget, spendable

# Most games are decided by this move, so the clock is spread evenly up to it, but never over fewer moves than these.
# A clock that runs low sooner cuts short the searches that most need their time.
DECIDED_BY, FEWEST_MOVES_AHEAD = 54, 16
# A seat's time use is a mean over about so many moves, none of which counts for more than the second figure.
# The memory is long, because a run of hard positions deserves its time and is no habit.
MOVES_REMEMBERED, LARGEST_USE = 20, 4
# A game starts as if the seat had taken one soft limit on so many moves.
MOVES_ASSUMED = 5
# A seat that takes this part of all it is allowed, on each of so many first moves, pays no heed to the clock.
OVERRUN, OVERRUNS_TOLERATED = 0.86, 5
# A thrifty seat is urged to this pace at most, while the clock holds so many increments.
HIGHEST_PACE, AMPLE_INCREMENTS = 1.3, 10
# A smaller increment than this is lost in a GUI's lag.
SMALLEST_REFILL = 0.04
# Under this soft limit no clock is lent: Stockfish 17.1 would take it for empty, and answer from depth 1.
SHORTEST_LENT = 0.02
# A seat that has frozen costs this many soft limits at most.
LONGEST_THOUGHT = 4


def longest_thought(budget: Budget) -> float:
    """When a seat that divides up the clock itself is stopped."""
    return min(LONGEST_THOUGHT * budget.soft, budget.cutoff)


class TimeUse:
    """How many soft limits a seat takes for a move when it is shown the whole clock.

    At short clocks some engines have only the increment left when the game is decided. Others leave time unused.
    """

    def __init__(self) -> None:
        self._mean = 1.0
        self._moves = self._overruns = 0

    @property
    def ignores_clock(self) -> bool:
        """Whether the seat takes all that it is allowed, whatever clock it is shown."""
        return self._overruns >= OVERRUNS_TOLERATED

    def observe(self, seconds: float, pace: float, budget: Budget) -> None:
        if self.ignores_clock:
            return
        if self._overruns == self._moves and seconds > OVERRUN * longest_thought(budget):
            self._overruns += 1
        # A game's first search starts from an empty hash, and is unlike the rest.
        if self._moves:
            taken = min(seconds / (pace * budget.soft), LARGEST_USE)
            self._mean += (taken - self._mean) / min(MOVES_ASSUMED + self._moves, MOVES_REMEMBERED)
        self._moves += 1

    def pace_for(self, seconds: float, budget: Budget, highest: float = 1) -> float:
        """The pace at which the seat takes about this long."""
        return seconds / max(self._mean * budget.soft, seconds / highest)


def highest_pace(limits: Limits, overhead: float) -> float:
    """A seat is urged to spend more only where an increment will refill the clock."""
    if limits.clock is None or limits.moves_to_go or limits.increment < max(overhead, SMALLEST_REFILL):
        return 1
    return HIGHEST_PACE if limits.clock > AMPLE_INCREMENTS * limits.increment else 1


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
