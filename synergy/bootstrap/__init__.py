"""The first run. This package needs only the standard library, since it is what installs the rest."""

import sys


class SetupError(Exception):
    """The message gives the cause and a remedy."""


def progress(text: str) -> None:
    # Standard output belongs to UCI.
    print(f"Synergy: {text}", file=sys.stderr, flush=True)
