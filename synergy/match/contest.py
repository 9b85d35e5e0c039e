"""A whole match: which games are still to play, and when to stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from synergy.batch.resume import engines_digest, fingerprint, unfinished_work
from synergy.batch.runner import Batch
from synergy.match.record import Record
from synergy.match.referee import play_game
from synergy.match.stats import LLR_BOUND, log_likelihood_ratio
from synergy.match.tally import Tally
from synergy.match.terms import Opening, Pairing, Side, TimeControl


@dataclass(frozen=True)
class Contest:
    a: Side
    b: Side
    openings: Sequence[Opening]
    games: int
    control: TimeControl | None
    adjudicate: bool = True
    sprt: tuple[float, float] | None = None

    @property
    def match_id(self) -> str:
        """Not the number of games, so that a finished match can be made longer."""
        return fingerprint(self.a.facts(), self.b.facts(), self.openings[0].id, str(self.control), self.adjudicate)

    def _opening(self, number: int) -> Opening:
        return self.openings[number // 2 % len(self.openings)]

    def llr(self, tally: Tally) -> float:
        return log_likelihood_ratio(tally.pairs, *self.sprt) if self.sprt else 0

    def play(self, batch: Batch, pgn: Path | None = None, label: str = "Games") -> Tally:
        """Without `pgn`, the games are kept only until the match is over."""
        seats, progress = [*self.a.seats, *self.b.seats], batch.progress
        digest = engines_digest(seats, batch.names_of(seats))
        path = pgn or unfinished_work(f"match-{self.match_id}", digest, ".pgn")
        record = Record(path, self.match_id, digest, lambda at: self._opening(at) if at < self.games else None)
        tally = record.tally
        if tally.games:
            progress.note(f"Going on from the {tally.games} games in {record.path}.")
        pairings = (
            Pairing(number, self.a, self.b, self._opening(number), self.control, self.adjudicate)
            for number in range(self.games)
            if number not in tally.half_points and abs(self.llr(tally)) < LLR_BOUND
        )
        progress.begin(label, max(self.games, tally.games), tally.games)
        for pairing, played in batch.results(play_game, pairings):
            record.add(pairing, played)
            progress.advance(1, str(tally) + (f"  LLR {self.llr(tally):.2f}" if self.sprt else ""))
            if abs(self.llr(tally)) >= LLR_BOUND:
                break
        if pgn is None:
            record.path.unlink()
        return tally
