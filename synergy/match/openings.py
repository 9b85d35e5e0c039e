"""The positions that the game pairs start from."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from synergy.errors import SynergyError
from synergy.formats.epd import read_positions
from synergy.formats.pgn import GameError, main_line, raw_games, start_of
from synergy.formats.text import text_lines
from synergy.match.terms import Opening

BUILT_IN = Path(__file__).parents[1] / "data" / "openings.epd"


def read_openings(path: Path, most: int) -> list[Opening]:
    """The first ones of an EPD or PGN file."""
    first = next((line.strip() for line in text_lines(path) if line.strip()), "")
    is_pgn = path.suffix.lower() == ".pgn" or first.startswith(("[", "1."))
    openings = list(islice(_from_pgn(path) if is_pgn else _from_epd(path), most))
    if not openings:
        raise SynergyError(f"{path} holds no openings.")
    return openings


def _from_epd(path: Path) -> Iterator[Opening]:
    for _, position in read_positions(path):
        yield Opening(position.board.fen(), position.board.chess960)


def _from_pgn(path: Path) -> Iterator[Opening]:
    for raw in raw_games(path):
        try:
            game = raw.parse()
            moves = main_line(raw, game)
            if game.end().board().is_game_over():
                raise raw.error("it is played to the end, so it is no opening")
        except GameError as error:
            raise SynergyError(f"{path}: {error}.") from None
        start = start_of(game)
        yield Opening(start.fen, start.board.chess960, tuple(moves))
