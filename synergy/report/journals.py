"""The games of journal files as one page."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from synergy.errors import SynergyError
from synergy.formats.lock import locked
from synergy.progress import Progress
from synergy.report.figures import Figures
from synergy.report.journal_games import journal_games
from synergy.report.notices import Notices
from synergy.report.page import write_report


def journal_files(journals: Sequence[Path]) -> list[Path]:
    """Each file once, a folder standing for those in it."""
    files = [file for path in journals for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    if any(file.suffix.lower() == ".pgn" for file in files):
        raise SynergyError("games are analysed by: synergy review GAMES.pgn")
    return list({file.resolve(): file for file in files}.values())


def report_journals(journals: Sequence[Path], html: Path, progress: Progress) -> Figures:
    notices = Notices(progress)
    games = journal_games(journal_files(journals), notices.add)
    if (first := next(games, None)) is None:
        raise SynergyError(
            f"no decision was found in {', '.join(map(str, journals))}. The option Journal makes Synergy keep them."
        )
    title = ", ".join(path.resolve().name for path in journals)
    with locked(html):
        return write_report(html, title, chain([first], games), notices.for_page, progress)
