"""The positions that the game pairs start from."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from synergy.errors import SynergyError
from synergy.formats.epd import read_positions
from synergy.formats.pgn import GameError, parse_game, raw_games
from synergy.formats.source import text_lines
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
            parsed = parse_game(raw)
            if parsed.cut_short:
                raise raw.error(parsed.cut_short)
            if parsed.position().board.is_game_over():
                raise raw.error("it is played to the end, so it is no opening")
        except GameError as error:
            raise SynergyError(f"{path}: {error}.") from None
        yield Opening(parsed.fen, parsed.chess960, parsed.moves)
