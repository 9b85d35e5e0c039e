"""The `report` command."""

from itertools import chain
from pathlib import Path

import click

from synergy.cli import flags, terminal
from synergy.errors import SynergyError
from synergy.formats.text import unused_name
from synergy.report.journal_reader import journal_games
from synergy.report.notices import Notices
from synergy.report.page import write_report


@click.command()
@click.argument("journals", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--html", type=flags.OUTPUT_FILE, help="The page to write. Default: report.html.")
def command(journals: tuple[Path, ...], html: Path | None) -> None:
    """Show the games in journal files or folders as one page."""
    files = [file for path in journals for file in (sorted(path.glob("*.jsonl")) if path.is_dir() else [path])]
    files = list({file.resolve(): file for file in files}.values())
    if any(file.suffix.lower() == ".pgn" for file in files):
        raise SynergyError("games are analysed by: synergy review GAMES.pgn")
    html, notices = html or unused_name(Path("report.html")), Notices()
    flags.check_outputs([html], [*files])
    games = journal_games(files, notices.add)
    if (first := next(games, None)) is None:
        raise SynergyError(
            f"no decision was found in {', '.join(map(str, journals))}. The option Journal makes Synergy keep them."
        )
    figures = write_report(
        html, ", ".join(path.resolve().name for path in journals), chain([first], games), notices.for_page
    )
    terminal.say(
        f"Wrote {html}: {figures.rules.total()} decisions in {figures.games} game{'s' * (figures.games != 1)}."
    )
