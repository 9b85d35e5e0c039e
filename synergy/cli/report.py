"""The `report` command."""

from pathlib import Path

import click

from synergy.cli import flags, terminal
from synergy.formats.text import unused_name
from synergy.report.journals import journal_files, report_journals


@click.command()
@click.argument("journals", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--html", type=flags.OUTPUT_FILE, help="The page to write. Default: report.html.")
def command(journals: tuple[Path, ...], html: Path | None) -> None:
    """Show the games in journal files or folders as one page."""
    html = html or unused_name(Path("report.html"))
    flags.check_outputs([html], [*journal_files(journals)])
    figures = report_journals(journals, html, terminal.Bar())
    terminal.say(
        f"Wrote {html}: {figures.rules.total()} decisions in {figures.games} game{'s' * (figures.games != 1)}."
    )
