"""Flags that several commands share."""

import math
import re
from pathlib import Path
from typing import Any

import click

from synergy.errors import SynergyError
from synergy.model import Limits

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
COUNT = click.IntRange(min=1)
LONGEST_SEARCH = 1_000_000


class Seconds(click.ParamType):  # type: ignore[type-arg]
    name = "seconds"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        match = re.fullmatch(r"(\d+\.?\d*|\.\d+) ?(ms|s|)", str(value).strip().lower())
        seconds = float(match[1]) / (1000 if match[2] == "ms" else 1) if match else math.nan
        if not 0.001 <= seconds <= LONGEST_SEARCH:
            self.fail(f"'{value}' is no time for a search. Write seconds, such as 0.5, or milliseconds, such as 500ms.")
        return seconds


config = click.option("--config", "config_file", metavar="FILE", help="The configuration, if not the usual one.")
as_json = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
time = click.option("--time", "seconds", type=Seconds(), help="Time for each position, such as 2 or 500ms.")
nodes = click.option("--nodes", type=COUNT, help="Nodes for each position, in place of time.")
depth = click.option("--depth", type=click.IntRange(1, 245), help="Depth for each position, in place of time.")
jobs = click.option("--jobs", type=COUNT, help="How many run side by side. Default: as many as the cores allow.")
scheduler = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, such as tcp://host:8786.")


def limits(seconds: float | None, nodes: int | None, depth: int | None, default_seconds: float) -> Limits:
    return Limits(movetime=seconds or (None if nodes or depth else default_seconds), nodes=nodes, depth=depth)


def check_outputs(outputs: list[Path | None], inputs: list[Path | None]) -> None:
    """Before the work starts: each output can be written, and is neither an input nor another output."""
    taken = [path for path in inputs if path]
    for path in filter(None, outputs):
        for other in taken:
            if path.resolve() == other.resolve() or (path.exists() and other.exists() and path.samefile(other)):
                clash = f"would overwrite the input {other}" if other in inputs else "is asked for twice"
                raise SynergyError(f"writing {path} {clash}. Choose another name.")
        if not path.absolute().parent.is_dir():
            raise SynergyError(f"the folder {path.parent} does not exist. Make it, or choose another place.")
        taken.append(path)
