"""The `init` command."""

from pathlib import Path

import click

from synergy.config import discovery, places
from synergy.tools import flags, terminal
from synergy.tools.errors import ToolError
from synergy.tools.files.config_text import write_config


@click.command()
@click.option("--config", "file", type=flags.OUTPUT_FILE, help="Where to write it, if not in the usual place.")
@click.option("--force", is_flag=True, help="Replace a configuration that exists. A copy of it is kept.")
def command(file: Path | None, force: bool) -> None:
    """Write an annotated configuration from the engines found."""
    file = file or places.find_config_file() or places.default_config_file()
    if file.exists() and not force:
        raise ToolError(f"{file} exists, and is left as it is. --force replaces it, and keeps a copy.")
    terminal.say(write_config(discovery.discover().seats, file.absolute()))
