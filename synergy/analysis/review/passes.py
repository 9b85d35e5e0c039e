"""Hands out a review's searches: every position once, and then second looks until each mark has had one."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from synergy.analysis.judge import part_of, score_by_the_rules
from synergy.analysis.review import budget
from synergy.analysis.review.findings import Findings
from synergy.analysis.review.records import MainLine
from synergy.analysis.review.searches import Doubt, Stretch, go_over, look_again
from synergy.analysis.review.store import Store
from synergy.batch.runner import Batch
from synergy.config.records import Config
from synergy.model import Limits

SECOND_LOOK_PLIES_MORE = 2


def findings_of(game: MainLine, store: Store) -> tuple[Findings, list[list[int]]]:
    """With the moves of each round of second looks. Those of the last round may still be to do.

    The rounds are gone through in their order, so that a review that was stopped plans just what it would have.
    """
    ending, stored = score_by_the_rules(game.position().board), store.second_looks(game)
    findings, rounds = Findings(game.moves, ending, list(store.first_looks(game).values()), {}), []
    while doubts := findings.doubts():
        rounds.append(doubts)
        if not stored.keys() >= set(doubts):
            break
        findings = replace(findings, second={**findings.second, **{ply: stored[ply] for ply in doubts}})
    return findings, rounds


@dataclass(frozen=True)
class Passes:
    config: Config
    limits: Limits
    batch: Batch
    store: Store

    def first(self, total: int, done: int) -> None:
        self.batch.progress.begin("Positions", total, done)
        for stretch, found in self.batch.results(go_over, self._stretches()):
            self.store.put_first(stretch.game, found)
            self.batch.progress.advance(len(found))

    def second(self) -> None:
        label = "Second looks"
        while count := sum(1 for _ in self._doubts()):
            if label:
                self.batch.progress.begin(label, count)
            for doubt, look in self.batch.results(look_again, self._doubts()):
                self.store.put_second(doubt.game, doubt.ply, look)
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
        proposers = len(self.config.seats_in_use()) - 1
        for game, positions in self.store.unsettled():
            findings, rounds = findings_of(game, self.store)
            if not rounds or rounds[-1][0] in findings.second:
                self.store.settle(game)
                continue
            share = budget.second_look_share(self.limits, proposers, positions, len(rounds[0]))
            limits, done = part_of(self.limits, share, -SECOND_LOOK_PLIES_MORE), self.store.second_looks(game)
            for ply in reversed(rounds[-1]):
                if ply not in done:
                    yield Doubt(self.config, limits, game, ply, findings.rivals(ply))
