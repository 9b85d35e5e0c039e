"""The running result between two sides."""

from collections import Counter
from collections.abc import Iterator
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


@dataclass(frozen=True)
class Score:
    """One side's result, against one opponent or several. `pairs` counts the pairs by its half points in them."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    pairs: tuple[int, ...] = (0,) * 5
    forfeits: Counter[str] = field(default_factory=Counter)
    effort: Effort = field(default_factory=Effort)

    def __add__(self, other: "Score") -> "Score":
        outcomes = self.wins + other.wins, self.draws + other.draws, self.losses + other.losses
        pairs = tuple(ours + theirs for ours, theirs in zip(self.pairs, other.pairs, strict=True))
        return Score(*outcomes, pairs, self.forfeits + other.forfeits, self.effort + other.effort)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def elo(self) -> Elo:
        return pentanomial_elo(self.pairs)

    def __str__(self) -> str:
        return f"+{self.wins} ={self.draws} -{self.losses}  {self.elo}"


@dataclass
class Tally:
    """From A's side. `half_points` is by the game's number.

    `void` holds both games of each pair in which no one moved. They tell of the opening or the clock alone.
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

    def score(self, side: int = 0) -> Score:
        """A's, or with 1, B's."""
        losses, draws, wins = (self.outcomes[2 - points if side else points] for points in range(3))
        pairs = self.pairs[::-1] if side else self.pairs
        return Score(wins, draws, losses, tuple(pairs), self.forfeits[side].copy(), self.efforts[side])

    def finished_pairs(self, side: int = 0) -> Iterator[tuple[int, int]]:
        """Each one's number, and the side's half points in it."""
        for number, points in self.half_points.items():
            if number % 2 and number - 1 in self.half_points:
                both = points + self.half_points[number - 1]
                yield number // 2, 4 - both if side else both
