"""EPD and FEN lines. Read without a board, which python-chess would take several times as long to set up."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import chess

from synergy.errors import PositionError, SynergyError
from synergy.formats.text import text_lines
from synergy.position import Position
from synergy.textfile import shorten

LINE = re.compile(
    r"([pnbrqkPNBRQK1-8/]{15,71})\s+([wb])\s+(-|[KQkqA-Ha-h]{1,4})\s+(-|[a-h][36])"
    r"(?:\s+(\d{1,4})\s+(\d{1,5}))?(?:[\s;]+(.*))?"
)
OPERATION = re.compile(r'([A-Za-z]\w*)((?:\s+(?:"(?:[^"\\]|\\.)*+"|[^\s;"]++))*+)\s*(?:;[\s;]*|$)')
SPREAD = str.maketrans({str(gap): "." * gap for gap in range(1, 9)} | dict.fromkeys("pnbrqkPNBRQK", "."))
EMPTY_BOARD = "/".join(["." * 8] * 8)


class EpdLine(NamedTuple):
    """`key` is the same for every spelling of one position."""

    number: int
    key: str
    counters: str
    operations: dict[str, str]

    def position(self) -> Position:
        """Raises PositionError."""
        return position_of(f"{self.key} {self.counters}")


def position_of(fen: str) -> Position:
    """In Chess960 mode where the castling rights call for it."""
    fen = " ".join(fen.split())
    position = Position(fen, chess960=True)
    shuffled = position.board.has_chess960_castling_rights()
    # Rights that do not all hold even in Chess960 are a board editor's leftovers.
    spellings = (position.board.castling_xfen(), position.board.castling_shredder_fen())
    meant = sorted("".join(fen.split()[2:3])) in map(sorted, spellings)
    return position if shuffled and meant else Position(fen)


def parse_line(number: int, text: str) -> EpdLine:
    """Raises ValueError with the cause."""
    match = LINE.fullmatch(text)
    if not match or match[1].translate(SPREAD) != EMPTY_BOARD:
        raise ValueError("it does not start with a position (pieces, side to move, castling, en passant)")
    pieces, turn, castling, passant, clock, move_number, rest = match.groups("")
    operations, at = {}, 0
    while at < len(rest):
        if not (operation := OPERATION.match(rest, at)):
            raise ValueError(f"'{shorten(rest[at:], 30)}' is no operation, such as `ce 25;`")
        operations[operation[1].lower()], at = operation[2].strip().strip('"'), operation.end()
    key = f"{pieces} {turn} {''.join(sorted(castling))} {passant}"
    if passant != "-" or castling.strip("KQkq-"):
        # Programs differ in when they name an en passant square, and in how they write castling rights.
        key = chess.Board(key, chess960=True).epd()
    clock, move_number = clock or operations.get("hmvc", ""), move_number or operations.get("fmvn", "")
    counters = f"{clock if clock.isdecimal() else 0} {move_number if move_number.isdecimal() else 1}"
    return EpdLine(number, key, counters, operations)


def refuse(message: str) -> None:
    raise SynergyError(message)


def read_epd(path: Path, on_fault: Callable[[str], None] = refuse) -> Iterator[EpdLine]:
    for number, line in enumerate(text_lines(path), 1):
        text = line.strip()
        if text and not text.startswith(("#", ";", "%", "//")):
            try:
                yield parse_line(number, text)
            except ValueError as error:
                on_fault(f"{path}, line {number}: `{shorten(text)}`: {error}.")


def read_positions(path: Path, on_fault: Callable[[str], None] = refuse) -> Iterator[tuple[EpdLine, Position]]:
    """Only positions that can be searched."""
    for line in read_epd(path, on_fault):
        try:
            position = line.position()
            if not any(position.board.generate_legal_moves()):
                raise PositionError("the game is over in this position")
        except PositionError as error:
            on_fault(f"{path}, line {line.number}: {error}.")
        else:
            yield line, position
