"""From journal lines back to games. The lines of several processes and games may be mixed."""

import contextlib
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from datetime import UTC
from pathlib import Path

import chess

from synergy.errors import PositionError, SynergyError
from synergy.formats.journal_reader import Entry, journal_entries
from synergy.outcome import Outcome
from synergy.position import Position, read_fen
from synergy.report.shown import ShownGame


def _by_game(files: Sequence[Path], warn: Callable[[str], None]) -> Iterator[tuple[str, Entry]]:
    """Sorted on disk, so that memory does not grow with the journal."""
    with contextlib.closing(sqlite3.connect("")) as index:
        index.execute("CREATE TABLE entry (game, time, place, data)")
        rows = (
            (entry.game, entry.timestamp.timestamp(), where, entry.model_dump_json())
            for where, entry in journal_entries(files, warn)
        )
        ordered = "SELECT place, data FROM entry ORDER BY min(time) OVER (PARTITION BY game), game, rowid"
        try:
            index.executemany("INSERT INTO entry VALUES (?, ?, ?, ?)", rows)
            for where, data in index.execute(ordered):
                yield where, Entry.model_validate_json(data)
        except sqlite3.OperationalError as error:
            raise SynergyError(
                f"{', '.join(map(str, files[:3]))} cannot be sorted in the folder for temporary files: {error}. "
                "Free some space there, and run the same command again."
            ) from None


class _PlayedLine:
    """One line of play. It is as long as the entries go on from each other."""

    def __init__(self, entry: Entry, board: chess.Board) -> None:
        self.first = entry
        self.game = ShownGame(board.root(), entry.seats, list(board.move_stack))
        self._end = board.copy(stack=False)
        self._chosen: chess.Move | None = None
        self._colours: set[chess.Color] = set()

    def reaches(self, entry: Entry, board: chess.Board) -> bool:
        """Extends the line to this position, if it lies ahead."""
        if (entry.game, entry.seats) != (self.first.game, self.first.seats):
            return False
        moves, known = self.game.moves, len(self.game.moves)
        if entry.start == self.first.start and board.move_stack[:known] == moves and len(board.move_stack) > known:
            moves += board.move_stack[known:]
        elif not board.move_stack and (bridge := self._bridge_to(board)):
            moves += bridge
        else:
            return False
        self._end = board.copy(stack=False)
        return True

    def _bridge_to(self, board: chess.Board) -> list[chess.Move]:
        """Some GUIs send only a FEN. Then it is one move on, or our move and a reply."""
        for lead in ([], [self._chosen] if self._chosen else []):
            trial = self._end.copy()
            for move in lead:
                trial.push(move)
            for move in list(trial.legal_moves):
                trial.push(move)
                if trial.turn == board.turn and trial.occupied == board.occupied and trial.epd() == board.epd():
                    return [*lead, move]
                trial.pop()
        return []

    def add(self, entry: Entry, outcome: Outcome) -> None:
        self.game.decisions[len(self.game.moves)] = outcome
        self._chosen = outcome.move if entry.kind == "move" else None
        self._colours |= {self._end.turn} if self._chosen else set()

    def finish(self) -> ShownGame:
        self.game.moves += filter(None, [self._chosen])
        role = " and ".join(chess.COLOR_NAMES[colour].title() for colour in chess.COLORS if colour in self._colours)
        self.game.event = (
            f"{self.first.timestamp.astimezone(UTC):%Y-%m-%d %H:%M} UTC, {f'Synergy as {role}' if role else 'analysis'}"
        )
        return self.game


def journal_games(files: Sequence[Path], warn: Callable[[str], None]) -> Iterator[ShownGame]:
    line: _PlayedLine | None = None
    position, unplayed = Position(), 0
    for where, entry in _by_game(files, warn):
        if entry.kind == "ponder miss":
            unplayed += 1
            continue
        try:
            if (position.start_fen, position.board.chess960) != (entry.start, entry.chess960):
                position = Position(read_fen(entry.start, entry.chess960).fen(), entry.chess960)
            position.follow(entry.moves)
            outcome = entry.outcome(position)
        except PositionError as error:
            warn(f"{where} is left out: {error}")
            continue
        if line is None or not line.reaches(entry, position.board):
            if line:
                yield line.finish()
            line = _PlayedLine(entry, position.board)
        line.add(entry, outcome)
    if line:
        yield line.finish()
    if unplayed:
        warn(f"{unplayed} searches on the opponent's time are left out: the opponent played another move")
