"""A match as the user asks for it: its terms are checked, and it is played."""

from dataclasses import dataclass
from pathlib import Path

from synergy.batch.runner import Workers
from synergy.config.records import Config
from synergy.formats.source import Source
from synergy.match import sides
from synergy.match.contest import Contest
from synergy.match.equipment import equipment_of
from synergy.match.openings import BUILT_IN, read_openings
from synergy.match.summary import MatchResult
from synergy.match.terms import Side, TimeControl
from synergy.model import Limits
from synergy.options import MOVE_OVERHEAD, core_count
from synergy.progress import Progress
from synergy.timing import spendable

MOST_CLOCK_KEPT = 0.2


@dataclass(frozen=True)
class Match:
    a: Side
    b: Side
    games: int
    control: TimeControl | None
    openings: Source = BUILT_IN
    adjudicate: bool = True
    sprt: tuple[float, float] | None = None
    pgn: Path | None = None
    chess960: bool = False


def run_match(match: Match, workers: Workers, progress: Progress) -> MatchResult:
    games, control = match.games + match.games % 2, match.control
    if games != match.games:
        progress.note(f"Each opening is played with both colours, so there will be {games} games.")
    starts = read_openings(match.openings, games // 2, progress.warn, match.chess960)
    if shuffled := sum(start.chess960 for start in starts):
        progress.note(f"{shuffled} of the {len(starts)} openings are played as Chess960.")
    threads = max(match.a.threads, match.b.threads)
    if len(starts) < games // 2 and not (match.sprt and control):
        progress.warn(f"only {len(starts)} openings for {games // 2} pairs: repeated games make the range too narrow.")
    if control:
        if control.notice:
            progress.note(control.notice)
        if not workers.scheduler and (busy := (workers.jobs or 1) * threads) > core_count():
            progress.warn(f"{busy} threads on {core_count()} cores: expect losses on time.")
        _warn_of_overhead(match, control, progress)
    with workers.open([*match.a.seats, *match.b.seats], progress, threads) as batch:
        contest = Contest(*sides.named(match.a, match.b, batch), starts, games, control, match.adjudicate, match.sprt)
        equipment = equipment_of([contest.a, contest.b], batch)
        record = contest.play(batch, match.pgn)
    return MatchResult(contest, record.tally, equipment, [] if match.pgn else [record.path])


def _warn_of_overhead(match: Match, control: TimeControl, progress: Progress) -> None:
    limits = Limits(control.start, control.increment, control.moves)
    for letter, side in zip("ab", (match.a, match.b), strict=True):
        if isinstance(side.player, Config):
            overhead = side.player.settings()[MOVE_OVERHEAD]
            kept = 1 - spendable(control.start, limits, overhead / 1000) / control.start
            if kept > MOST_CLOCK_KEPT:
                progress.warn(
                    f"at {control}, a Move Overhead of {overhead} ms makes {side.name} keep back {kept:.0%} of its "
                    f'clock. Use a slower clock, or lower it: --option-{letter} "Move Overhead=5".'
                )
