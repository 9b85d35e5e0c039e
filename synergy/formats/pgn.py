"""Cuts a PGN file into games, and tidies each for python-chess.

python-chess alone ends a game at a blank line, drops `;` comments and passes over any text that it does not know, so
that the German `Sf3` becomes the pawn move `f3`. Here every piece of text is either understood or reported.
"""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chess
import chess.pgn

from synergy.errors import PositionError
from synergy.formats.text import text_lines
from synergy.position import Position, read_fen
from synergy.textfile import shorten

SIGNS = {"=": 10, "∞": 13, "+=": 14, "+/=": 14, "⩲": 14, "=+": 15, "=/+": 15, "⩱": 15, "+/-": 16, "±": 16}
SIGNS |= {"-/+": 17, "∓": 17, "+-": 18, "-+": 19, "N": 146, "□": 7}
LOOKALIKES = str.maketrans("\u2013\u2014\u2212\u2011\xd7♔♕♖♗♘♚♛♜♝♞", "----xKQRBNKQRBN", "♙♟\u200b")
TOKEN = re.compile(
    r"""\s*(?:
      (?P<tag>\[\s*(?P<name>[A-Za-z0-9][\w+\#=:-]*)\s*"(?P<value>.*?)"\s*\])
    | (?P<comment>\{[^}]*\}?) | (?P<rest>;.*)
    | (?P<result>(?:1-0|0-1|1/2-1/2|½-½|1/2|\*)(?![\w/-]))
    | (?P<move>(?:[O0o]-[O0o](?:-[O0o])?|[NBRQK]?[a-h]?[1-8]?[-x:]?[a-h][1-8](?:=?[NBRQnbrq])?|--|Z0)
               (?:\#|\+(?![-=/]))*(?!\w)(?:\ ?e\.p\.)?)
    | (?P<number>\d+\ ?[.…]+|\d+(?!\S)|[.…]+)
    | (?P<nag>\$\d{1,3}(?!\d)|[!?]{1,2}) | (?P<open>\() | (?P<close>\))
    | (?P<other>[^\s(){;]+)
    )""",
    re.VERBOSE | re.ASCII,
)
NEXT_GAME = re.compile(r'\s*\[(Event|Site|Date|Round|White|Black|Result|FEN)\s+".*"\]\s*$')
STANDARD = ("", "standard", "chess", "normal", "from position", "classical")


class GameError(ValueError):
    """The message names the game and the move."""


@dataclass
class RawGame:
    """A game's text. `number` is 0 for text that belongs to no game."""

    line: int
    number: int = 0
    tags: dict[str, str] = field(default_factory=dict)
    tokens: list[str] = field(default_factory=list)
    source: list[str] = field(default_factory=list)
    result: str = ""
    fault: str = ""
    depth: int = 0
    has_moves: bool = False

    @property
    def text(self) -> str:
        return "".join(self.source).strip()

    def error(self, cause: str) -> GameError:
        if not self.number:
            return GameError(f"line {self.line}: '{shorten(self.text, 40)}' belongs to no game")
        players = f", {self.tags['White']} - {self.tags.get('Black', '?')}" if "White" in self.tags else ""
        return GameError(f"game {self.number} (line {self.line}{shorten(players)}): {cause}")

    def parse(self) -> chess.pgn.Game:
        """Raises GameError."""
        variant = self.tags.get("Variant", "")
        if variant.lower() not in STANDARD and not chess.pgn.Headers(Variant=variant).is_chess960():
            raise self.error(f"the variant '{shorten(variant, 30)}' is neither chess nor Chess960")
        if self.fault or self.depth or not self.number:
            raise self.error(self.fault or "a variation is never closed")
        tags = {name: value for name, value in self.tags.items() if name != "Variant" or value.lower() not in STANDARD}
        head = "".join(f'[{name} "{value}"]\n' for name, value in tags.items() if name in ("FEN", "Variant") and value)
        builder = _Builder()
        try:
            text = io.StringIO(f"{head}\n{' '.join(self.tokens)} {self.result or '*'}\n")
            game = chess.pgn.read_game(text, Visitor=lambda: builder)
            assert game is not None
            read_fen(self.tags.get("FEN") or chess.STARTING_FEN, game.board().chess960)
        except (ValueError, RecursionError) as error:
            raise self.error(builder.culprit or str(error)) from None
        result = game.headers["Result"]
        game.headers.update({name: value for name, value in self.tags.items() if value or name != "FEN"})
        if game.headers["Result"] in ("*", ""):
            game.headers["Result"] = result
        if variant.lower() in ("", "classical"):
            game.headers.pop("Variant", None)  # python-chess knows no variant by these names.
        return game


class _Builder(chess.pgn.GameBuilder[chess.pgn.Game]):
    culprit = ""

    def begin_parse_san(self, board: chess.Board, san: str) -> None:
        self._move = f"{board.fullmove_number}{'.' if board.turn else '...'} {san}"
        self._move += " in a variation" * (len(self.variation_stack) > 1)

    def handle_error(self, error: Exception) -> None:
        if isinstance(error, chess.IllegalMoveError | chess.AmbiguousMoveError | chess.InvalidMoveError):
            self.culprit = (
                f"{'ambiguous' if isinstance(error, chess.AmbiguousMoveError) else 'illegal'} move {self._move}"
            )
        raise error


def _pieces(path: Path) -> Iterator[tuple[int, str, re.Match[str] | None]]:
    """Each token with its line number and its source text. A line's end has no match."""
    lines = enumerate(text_lines(path), 1)
    pushed_back: list[tuple[int, str]] = []
    while entry := (pushed_back.pop() if pushed_back else next(lines, None)):
        number, line = entry
        if line.startswith("%"):
            yield number, line + "\n", None
            continue
        at = 0
        while match := TOKEN.match(line, at):
            if match.lastgroup == "comment" and not match[0].endswith("}") and not pushed_back:
                more: list[tuple[int, str]] = []
                for later in lines:
                    (pushed_back if NEXT_GAME.match(later[1]) else more).append(later)
                    if pushed_back or "}" in later[1]:
                        break
                if more:
                    line, at = "\n".join([line[at:], *(text for _, text in more)]), 0
                    continue
            elif match.lastgroup not in ("tag", "comment", "rest") and not line[at : match.end() + 2].isascii():
                word = re.compile(r"\s*[^\s{;]*").match(line, at)
                assert word is not None
                tidy = "".join(" " if char.isspace() else char for char in word[0].translate(LOOKALIKES))
                if tidy != word[0]:
                    line = line[:at] + tidy + line[word.end() :]
                    continue
            yield number, match[0], match
            at = match.end()
        yield number, "\n", None


def _starts_another(game: RawGame, match: re.Match[str]) -> bool:
    kind = match.lastgroup
    if kind == "tag":
        repeated = match["name"] in game.tags and match["name"] == next(iter(game.tags))
        return bool(game.result or game.has_moves or repeated or (game.fault and not game.tags))
    if game.result:
        return kind not in ("comment", "rest", "result") or game.source[-2:] == ["\n", "\n"]
    anew = kind == "number" and match[kind] == "1." and game.source[-2:] == ["\n", "\n"]
    return anew and not game.depth and (game.has_moves or bool(game.fault and not game.tags))


def _add(game: RawGame, match: re.Match[str], line: int) -> None:
    kind = match.lastgroup or ""
    text = match[kind]
    if kind == "tag":
        name = "FEN" if match["name"].upper() == "FEN" else match["name"]
        game.tags[name] = re.sub(r'\\(["\\])', r"\1", match["value"])
    elif kind == "rest":
        game.tokens.append("{" + text[1:].strip().replace("}", ")") + "}")
    elif kind == "result" and not game.depth:
        game.result = "1/2-1/2" if text[:2] in ("½-", "1/") else text
    elif kind == "result":
        game.tokens.append("{" + text + "}")
    elif kind == "move":
        move = re.sub(r" ?e\.p\.|[+#]", "", text).replace(":", "x")
        game.tokens.append(re.sub("[0o]", "O", move) if move[0] in "O0o" else move)
        game.has_moves = True
    elif kind == "other" and text in SIGNS:
        game.tokens.append(f"${SIGNS[text]}")
    elif kind == "comment" and not text.endswith("}"):
        game.fault = game.fault or f"the comment on line {line} is never closed"
    elif kind == "other" or (kind == "close" and not game.depth) or (kind == "open" and not game.has_moves):
        game.fault = (
            game.fault
            or f"'{shorten(text, 30)}' on line {line} is no move. Pieces are K Q R B N, and remarks go in {{ }}"
        )
    elif kind != "number":
        game.depth += {"open": 1, "close": -1}.get(kind, 0)
        game.tokens.append(text)


def raw_games(path: Path) -> Iterator[RawGame]:
    count, game = 0, RawGame(0)

    def numbered() -> RawGame:
        nonlocal count
        if game.tags or game.has_moves:
            game.number = count = count + 1
        return game

    for line, source, match in _pieces(path):
        if match and _starts_another(game, match):
            yield numbered()
            game = RawGame(0)
        game.source.append(source)
        if match:
            game.line = game.line or line
            _add(game, match, line)
    if game.line:
        yield numbered()


def start_of(game: chess.pgn.Game) -> Position:
    board = game.board()
    return Position(None if board == chess.Board() and not board.chess960 else board.fen(), board.chess960)


def main_line(raw: RawGame, game: chess.pgn.Game) -> list[str]:
    """Raises GameError for moves that no engine could be given."""
    moves = [move.uci() for move in game.mainline_moves()]
    try:
        start_of(game).follow(moves)
    except PositionError as error:
        raise raw.error(str(error).replace("illegal move '0000'", "a null move")) from None
    return moves
