"""The two passes over a PGN file: to find its positions, and to write it out with their results."""

from collections.abc import Callable, Iterator, Sequence
from typing import TextIO

from synergy.analysis.review.annotate import annotate
from synergy.analysis.review.store import GamePosition, Store
from synergy.formats.pgn import GameError, ParsedGame, parse_game, raw_games
from synergy.formats.source import TextFile
from synergy.report.pgn_games import shown_game
from synergy.report.shown import ShownGame


def _positions(parsed: ParsedGame) -> Iterator[GamePosition]:
    for ply in range(len(parsed.moves) + any(parsed.position().board.generate_legal_moves())):
        yield GamePosition(parsed.fen, parsed.chess960, " ".join(parsed.moves[:ply]))


def positions_in(
    file: TextFile, on_fault: Callable[[str], None], warn: Callable[[str], None]
) -> Iterator[GamePosition]:
    for raw in raw_games(file):
        try:
            parsed = parse_game(raw)
        except GameError as error:
            on_fault(f"{file.path.name}: {error}. It is not reviewed.")
            continue
        for warning in parsed.warnings:
            warn(f"{file.path.name}: {warning}.")
        yield from _positions(parsed)


class Writer:
    def __init__(self, store: Store, seats: Sequence[str], pgn: TextIO | None) -> None:
        self._store, self._seats, self._pgn = store, seats, pgn
        self.reviewed = self.replaced = 0

    def games(self, file: TextFile) -> Iterator[ShownGame]:
        """Writes the PGN as it goes. A game that cannot be reviewed is copied as it is."""
        for raw in raw_games(file):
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
            shown = shown_game(game, self._seats)
            shown.decisions = decisions
            self.replaced += annotate(game, decisions)
            self.reviewed += 1
            self._write(parsed.text())
            yield shown

    def _write(self, text: str) -> None:
        if self._pgn:
            self._pgn.write(text + "\n\n")
