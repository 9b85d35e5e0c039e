"""A seat's `when`: the bounds within which it plays under `relay`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple


class Quantity(NamedTuple):
    """What a bound may be, and what to tell the user who writes another."""

    low: int
    high: int
    whole: bool
    expected: str


QUANTITIES = {
    "move": Quantity(1, 100_000, True, "must be a move's number, such as 10"),
    "pieces": Quantity(2, 64, True, "must be a number of pieces, with kings and pawns, such as 7"),
    "score": Quantity(-100_000, 100_000, True, "must be whole centipawns, such as -150 for a pawn and a half down"),
    "clock": Quantity(0, 10_000_000, False, "must be seconds with no unit, such as 30 or 2.5"),
}
BOUNDS = {f"{end}_{name}": quantity for name, quantity in QUANTITIES.items() for end in ("min", "max")}


@dataclass(frozen=True)
class Conditions:
    """Each of the `bounds` is a key of BOUNDS with its number, and includes that number."""

    bounds: tuple[tuple[str, float], ...] = ()

    @classmethod
    def of(cls, written: Mapping[str, float]) -> "Conditions":
        """Raises ValueError for bounds that nothing lies between."""
        for name in QUANTITIES:
            low, high = written.get(f"min_{name}"), written.get(f"max_{name}")
            if low is not None and high is not None and low > high:
                raise ValueError(f"min_{name} is above max_{name}, so this seat would never play.")
        return cls(tuple((key, written[key]) for key in BOUNDS if key in written))

    def hold(self, facts: Mapping[str, float | None]) -> bool:
        """`facts` has each of QUANTITIES. A bound on one that is not known does not hold."""
        for key, bound in self.bounds:
            end, _, name = key.partition("_")
            fact = facts[name]
            if fact is None or (fact < bound if end == "min" else fact > bound):
                return False
        return True

    def __bool__(self) -> bool:
        return bool(self.bounds)

    def __str__(self) -> str:
        """As it is written in a configuration."""
        return "{" + ", ".join(f"{key}: {bound:.10g}" for key, bound in self.bounds) + "}"
