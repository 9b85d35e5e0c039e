"""The two passes over a PGN file: to find its positions, and to write it out with their results."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

import chess.pgn

from synergy.analysis.review.annotate import MARKS, annotate
from synergy.analysis.review.store import GamePosition, Store
from synergy.formats.pgn import GameError, ParsedGame, RawGame, parse_game, raw_games
from synergy.report.page import ShownGame

COMMAND = re.compile(r"\[%[^\]]*\]")


def _positions(parsed: ParsedGame) -> Iterator[GamePosition]:
    for ply in range(len(parsed.moves) + any(parsed.position().board.generate_legal_moves())):
        yield GamePosition(parsed.fen, parsed.chess960, " ".join(parsed.moves[:ply]))


def positions_in(path: Path, warn: Callable[[str], None]) -> Iterator[GamePosition]:
    for raw in raw_games(path):
        try:
            yield from _positions(parse_game(raw))
        except GameError as error:
            warn(f"{path.name}: {error}. It is not reviewed.")


def _title(raw: RawGame, headers: chess.pgn.Headers) -> str:
    event = ", ".join(text for key in ("Event", "Date") if (text := headers.get(key, "").replace(".??", "").strip("?")))
    return f"{raw.number}. {headers['White']} - {headers['Black']} {headers['Result']}" + (event and f" ({event})")


class Writer:
    def __init__(self, store: Store, seats: Sequence[str], pgn: TextIO | None) -> None:
        self._store, self._seats, self._pgn = store, seats, pgn
        self.reviewed = self.replaced = 0

    def games(self, path: Path) -> Iterator[ShownGame]:
        """Writes the PGN as it goes. A game that cannot be reviewed is copied as it is."""
        for raw in raw_games(path):
            try:
                parsed = parse_game(raw)
                game = parsed.game
                decisions = {
                    ply: outcome
                    for ply, position in enumerate(_positions(parsed))
                    if (outcome := self._store.get(position))
                }
            except GameError:
                self._write(raw.text)
                continue
            self.replaced += annotate(game, decisions)
            self.reviewed += 1
            self._write(parsed.text())
            shown = ShownGame(
                _title(raw, game.headers), game.board(), self._seats, list(game.mainline_moves()), decisions
            )
            for ply, node in enumerate(game.mainline()):
                shown.marks[ply] = "".join(MARKS[nag] for nag in sorted(node.nags) if nag in MARKS)
                shown.comments[ply] = _prose([*(game.comments if ply == 0 else ()), *node.comments])
            yield shown

    def _write(self, text: str) -> None:
        if self._pgn:
            self._pgn.write(text + "\n\n")


def _prose(comments: Sequence[str]) -> str:
    return " ".join(COMMAND.sub("", " ".join(comments)).split())
