"""Hands out a review's searches: every stretch, and then late looks until each mark has had a second one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from synergy.analysis.judge import score_by_the_rules
from synergy.analysis.review import budget
from synergy.analysis.review.findings import Findings
from synergy.analysis.review.records import MainLine
from synergy.analysis.review.searches import Doubt, Stretch, go_over, look_again
from synergy.analysis.review.store import Store
from synergy.batch.runner import Batch
from synergy.config.records import Config
from synergy.model import Limits


def findings_of(game: MainLine, store: Store) -> tuple[Findings, list[int]]:
    """With the moves whose late look is still to do.

    Late looks are taken in round by round, so that a review that was stopped plans just what it would have.
    """
    ending, first = score_by_the_rules(game.position().board), list(store.first_looks(game).values())
    second, late = store.second_looks(game, late=False), store.second_looks(game, late=True)
    findings = Findings(game.moves, ending, first, second)
    while (plies := findings.unconfirmed()) and late.keys() >= set(plies):
        findings = replace(findings, second={**findings.second, **{ply: late[ply] for ply in plies}})
    return findings, [ply for ply in plies if ply not in late]


@dataclass(frozen=True)
class Passes:
    config: Config
    limits: Limits
    batch: Batch
    store: Store

    def first(self, total: int, done: int) -> None:
        self.batch.progress.begin("Positions", total, done)
        for stretch, found in self.batch.results(go_over, self._stretches()):
            self.store.put_stretch(stretch.game, found)
            self.batch.progress.advance(len(found))

    def second(self) -> None:
        label = "Last checks"
        while count := sum(1 for _ in self._doubts()):
            if label:
                self.batch.progress.begin(label, count)
            for doubt, look in self.batch.results(look_again, self._doubts()):
                self.store.put_late(doubt.game, doubt.ply, look)
                if label:
                    self.batch.progress.advance()
            label = ""  # The later rounds are a few moves, not worth a bar each.

    def _stretches(self) -> Iterator[Stretch]:
        for game, positions in self.store.unsettled():
            done = self.store.first_looks(game)
            for plies in budget.stretches(self.limits, positions):
                if plies[0] not in done:
                    yield Stretch(self.config, self.limits, game, plies)

    def _doubts(self) -> Iterator[Doubt]:
        for game, _ in self.store.unsettled():
            findings, to_do = findings_of(game, self.store)
            if not to_do:
                self.store.settle(game)
            for ply in reversed(to_do):
                yield Doubt(self.config, self.limits, game, ply, findings.rivals(ply))
