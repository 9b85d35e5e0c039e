"""With no command, the UCI engine. Otherwise the command line."""

import gc
import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from synergy.uci.launch import Launch

FLAGS_WITH_VALUE = ("--config", "-e", "--engineFolder", "-m", "--margin", "-log")


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    from synergy.config.records import SEAT_MARKER

    if os.environ.get(SEAT_MARKER):
        sys.exit("A seat cannot be Synergy itself. Name an engine, such as stockfish.")
    at = _command_at(arguments)
    if at is not None or {"-h", "--help"} & set(arguments):
        from synergy.cli.main import run

        # `synergy --config FILE doctor` means `synergy doctor --config FILE`.
        run(["--help"] if at is None else [*arguments[at:], *arguments[:at]])
        return

    gc.disable()  # Until the imports are done.
    from synergy.uci.launch import serve

    serve(read_flags(arguments))


def _command_at(arguments: list[str]) -> int | None:
    for index, word in enumerate(arguments):
        if not word.startswith("-") and (index == 0 or arguments[index - 1] not in FLAGS_WITH_VALUE):
            return index
    return None


def read_flags(arguments: list[str]) -> "Launch":
    from synergy.uci.launch import Launch

    if not arguments:
        return Launch()
    import argparse
    import datetime

    from synergy import __version__, options

    parser = argparse.ArgumentParser(prog="synergy", add_help=False, allow_abbrev=False)
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--config", metavar="FILE")
    source.add_argument("-e", "--engineFolder", metavar="FOLDER")
    parser.add_argument("-m", "--margin", type=int, metavar="CP")
    parser.add_argument("-log", metavar="NAME")
    parser.add_argument("-v", "--verbose", action="store_true")
    parser.add_argument("--version", action="version", version=f"Synergy {__version__}")
    given = parser.parse_args(arguments)
    values: dict[options.Option[Any], options.Value] = {}
    if given.margin is not None:
        try:
            values |= [options.read_option(options.MARGIN.name, str(given.margin))]
        except ValueError as error:
            parser.error(str(error))
    if given.log:
        values[options.LOG_FILE] = f"{given.log}-{datetime.date.today()}.log"
    return Launch(given.config, given.engineFolder, values, given.verbose)


if __name__ == "__main__":
    main()
