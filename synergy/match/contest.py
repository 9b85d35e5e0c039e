"""A whole match: which games are still to play, and when to stop."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from synergy.batch.pauses import USUAL_TOLERANCE
from synergy.batch.resume import engines_digest, fingerprint, unfinished_work
from synergy.batch.runner import Batch
from synergy.formats.lock import locked
from synergy.match.record import Record
from synergy.match.referee import play_game
from synergy.match.stats import LLR_BOUND, log_likelihood_ratio
from synergy.match.tally import Tally
from synergy.match.terms import Opening, Pairing, Side, TimeControl

MOST_VOID_GAMES = 10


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

    def is_decided(self, tally: Tally) -> bool:
        """Also where no game gets under way."""
        return abs(self.llr(tally)) >= LLR_BOUND or (len(tally.void) >= MOST_VOID_GAMES and not any(tally.pairs))

    @property
    def _tolerance(self) -> float:
        """A moment's hold-up can decide a fast game, but is no reason to throw a long one away."""
        return min(max(self.control.start / 50, 0.5), 5) if self.control else USUAL_TOLERANCE

    def play(self, batch: Batch, pgn: Path | None = None, label: str = "Games") -> Record:
        """Without `pgn`, the games are kept among the unfinished work."""
        seats, progress = [*self.a.seats, *self.b.seats], batch.progress
        digest = engines_digest(seats, batch.names_of(seats))
        path = pgn or unfinished_work(f"match-{self.match_id}", digest, ".pgn")
        with locked(path, job="" if pgn else "this match"):
            record = Record(path, self.match_id, digest, lambda at: self._opening(at) if at < self.games else None)
            tally = record.tally
            if tally.games:
                progress.note(f"Going on from the {tally.games} games in {record.path}.")
            if record.torn_at:
                progress.note(f"The game at line {record.torn_at} of {record.path} was cut off, and is played again.")
            pairings = (
                Pairing(number, self.a, self.b, self._opening(number), self.control, self.adjudicate)
                for number in range(self.games)
                if number not in tally and not self.is_decided(tally)
            )
            progress.begin(label, max(self.games, tally.games), tally.games + len(tally.void))
            for pairing, played in batch.results(play_game, pairings, self._tolerance):
                record.add(pairing, played)
                progress.advance(1, str(tally) + (f"  LLR {self.llr(tally):.2f}" if self.sprt else ""))
                if self.is_decided(tally):
                    break
        return record
