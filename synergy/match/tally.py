"""The running result, from A's side."""

from collections import Counter
from dataclasses import dataclass, field

from synergy.match.stats import Elo, pentanomial_elo

WHITE_HALF_POINTS = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}
FORFEITS = {"time forfeit": "time", "rules infraction": "illegal", "abandoned": "crash", "stalled connection": "stall"}


@dataclass
class Tally:
    half_points: dict[int, int] = field(default_factory=dict)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    outcomes: Counter[int] = field(default_factory=Counter)
    forfeits: tuple[Counter[str], Counter[str]] = field(default_factory=lambda: (Counter(), Counter()))
    cpu: list[float] = field(default_factory=lambda: [0.0, 0.0])

    def add(self, number: int, result: str, termination: str, white_at_fault: bool, cpu: tuple[float, float]) -> None:
        """`cpu` is White's and Black's. A game counts once, however often it is given."""
        if number in self.half_points:
            return
        white = number % 2  # 0 is A, 1 is B.
        points = self.half_points[number] = abs(2 * white - WHITE_HALF_POINTS[result])
        self.outcomes[points] += 1
        if number ^ 1 in self.half_points:
            self.pairs[points + self.half_points[number ^ 1]] += 1
        if termination in FORFEITS:
            self.forfeits[white if white_at_fault else 1 - white][FORFEITS[termination]] += 1
        self.cpu[white] += cpu[0]
        self.cpu[1 - white] += cpu[1]

    @property
    def games(self) -> int:
        return len(self.half_points)

    @property
    def elo(self) -> Elo:
        return pentanomial_elo(self.pairs)

    def reversed(self) -> "Tally":
        """From B's side."""
        half_points = {number: 2 - points for number, points in self.half_points.items()}
        return Tally(half_points, self.pairs[::-1], Counter(half_points.values()), self.forfeits[::-1], self.cpu[::-1])

    def __str__(self) -> str:
        return f"+{self.outcomes[2]} ={self.outcomes[1]} -{self.outcomes[0]}  {self.elo}"
