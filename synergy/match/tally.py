"""The running result, from A's side."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from synergy.match.stats import Elo, pentanomial_elo
from synergy.match.terms import Effort

WHITE_HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}
FORFEITS = {"time forfeit": "time", "rules infraction": "illegal", "abandoned": "crash", "stalled connection": "stall"}


class GameResult(NamedTuple):
    """`unplayed` if it ended before either side had moved."""

    result: str
    termination: str
    white_at_fault: bool
    white: Effort
    black: Effort
    unplayed: bool = False


@dataclass
class Tally:
    """`half_points` is by the game's number. `void` holds the pairs' games in neither of which anyone moved.

    Those say something of the opening or the clock, and nothing of the sides.
    """

    half_points: dict[int, int] = field(default_factory=dict)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    outcomes: Counter[int] = field(default_factory=Counter)
    forfeits: tuple[Counter[str], Counter[str]] = field(default_factory=lambda: (Counter(), Counter()))
    efforts: list[Effort] = field(default_factory=lambda: [Effort(), Effort()])
    void: set[int] = field(default_factory=set)
    _unplayed: set[int] = field(default_factory=set)

    def __contains__(self, number: int) -> bool:
        return number in self.half_points or number in self.void

    def add(self, number: int, game: GameResult) -> None:
        """A game counts once, however often it is given."""
        if number in self:
            return
        white, partner = number % 2, number ^ 1  # 0 is A, 1 is B.
        if game.termination in FORFEITS:
            self.forfeits[white if game.white_at_fault else 1 - white][FORFEITS[game.termination]] += 1
        self.efforts[white] += game.white
        self.efforts[1 - white] += game.black
        if game.unplayed and partner in self._unplayed:
            self.outcomes[self.half_points.pop(partner)] -= 1
            self.void |= {number, partner}
            return
        if game.unplayed:
            self._unplayed.add(number)
        points = self.half_points[number] = abs(2 * white - WHITE_HALF_POINTS[game.result])
        self.outcomes[points] += 1
        if partner in self.half_points:
            self.pairs[points + self.half_points[partner]] += 1

    @property
    def games(self) -> int:
        return len(self.half_points)

    @property
    def elo(self) -> Elo:
        return pentanomial_elo(self.pairs)

    def reversed(self) -> "Tally":
        """From B's side."""
        half_points = {number: 2 - points for number, points in self.half_points.items()}
        outcomes = Counter(half_points.values())
        return Tally(half_points, self.pairs[::-1], outcomes, self.forfeits[::-1], self.efforts[::-1], self.void)

    def __str__(self) -> str:
        return f"+{self.outcomes[2]} ={self.outcomes[1]} -{self.outcomes[0]}  {self.elo}"
