"""The games between two sides: their terms, and when to stop. A match has one such contest for each two that meet."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from synergy.batch.resume import fingerprint
from synergy.match.stats import LLR_BOUND, log_likelihood_ratio
from synergy.match.tally import Tally
from synergy.match.terms import Opening, Pairing, Side, TimeControl

MOST_VOID_GAMES = 10


@dataclass(frozen=True)
class Contest:
    """`copy` counts the earlier contests of the match that are just like it, as when an engine is named twice."""

    a: Side
    b: Side
    openings: Sequence[Opening]
    games: int
    control: TimeControl | None
    adjudicate: bool = True
    sprt: tuple[float, float] | None = None
    copy: int = 0

    @cached_property
    def match_id(self) -> str:
        """Not the number of games, nor the match's other sides, so that a finished match can be given more of both."""
        terms = fingerprint(self.a.facts(), self.b.facts(), self.openings[0].id, str(self.control), self.adjudicate)
        return fingerprint(terms, self.copy) if self.copy else terms

    def opening(self, number: int) -> Opening | None:
        """None for a game beyond those that are asked for."""
        return self.pairing(number).opening if number < self.games else None

    def pairing(self, number: int) -> Pairing:
        opening = self.openings[number // 2 % len(self.openings)]
        return Pairing(self.match_id, number, self.a, self.b, opening, self.control, self.adjudicate)

    def llr(self, tally: Tally) -> float:
        return log_likelihood_ratio(tally.pairs, *self.sprt) if self.sprt else 0

    def is_decided(self, tally: Tally) -> bool:
        """Also where no game gets under way."""
        return abs(self.llr(tally)) >= LLR_BOUND or (len(tally.void) >= MOST_VOID_GAMES and not any(tally.pairs))


def told_apart(contests: Iterable[Contest]) -> list[Contest]:
    seen: Counter[str] = Counter()
    distinct = []
    for contest in contests:
        distinct.append(replace(contest, copy=seen[contest.match_id]))
        seen[contest.match_id] += 1
    return distinct
