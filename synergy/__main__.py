"""With no command, the UCI engine. Otherwise the command line."""

import os
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from synergy.uci.setup import Launch


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    from synergy.config.records import SEAT_MARKER

    if os.environ.get(SEAT_MARKER):
        sys.exit("A seat cannot be Synergy itself. Name an engine, such as stockfish.")

    from synergy.uci.server import serve

    serve(_launch(arguments))


def _launch(arguments: list[str]) -> "Launch":
    from synergy.uci.setup import Launch

    if not arguments:
        return Launch()
    import argparse

    parser = argparse.ArgumentParser(prog="synergy")
    parser.add_argument("--config")
    return Launch(parser.parse_args(arguments).config)


if __name__ == "__main__":
    main()
