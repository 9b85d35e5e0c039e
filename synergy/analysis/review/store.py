"""The positions of a review and their results, on disk: memory stays flat, and Ctrl-C loses nothing."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from synergy.formats.journal_reader import StoredOutcome
from synergy.journal import outcome_json
from synergy.outcome import Outcome
from synergy.position import Position

# Part of the file's name: unfinished work of another version is not mixed in.
VERSION = 2
PAGE = 200


class GamePosition(NamedTuple):
    """A position with the moves that led to it, since a repetition changes its worth."""

    fen: str | None
    chess960: bool
    moves: str

    def position(self) -> Position:
        return Position.reached(self.fen, self.chess960, self.moves.split())


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._base = sqlite3.connect(path)
        self._base.execute("PRAGMA synchronous = OFF")
        self._base.execute("CREATE TABLE IF NOT EXISTS position (key TEXT UNIQUE, record TEXT)")

    def plan(self, positions: Iterable[GamePosition]) -> tuple[int, int]:
        """How many there are, and how many of them are done."""
        with self._base:
            self._base.execute("DELETE FROM position WHERE record IS NULL")
            self._base.executemany(
                "INSERT OR IGNORE INTO position (key) VALUES (?)", ([json.dumps(position)] for position in positions)
            )
        total, done = self._base.execute("SELECT count(*), count(record) FROM position").fetchone()
        return total, done

    def waiting(self) -> Iterator[GamePosition]:
        query, last = "SELECT rowid, key FROM position WHERE record IS NULL AND rowid > ? ORDER BY rowid LIMIT ?", 0
        while rows := self._base.execute(query, (last, PAGE)).fetchall():
            last = rows[-1][0]
            yield from (GamePosition(*json.loads(key)) for _, key in rows)

    def put(self, position: GamePosition, outcome: Outcome) -> None:
        record = outcome_json(outcome)
        with self._base:
            self._base.execute(
                "UPDATE position SET record = ? WHERE key = ?", (json.dumps(record), json.dumps(position))
            )

    def get(self, position: GamePosition) -> Outcome | None:
        row = self._base.execute("SELECT record FROM position WHERE key = ?", [json.dumps(position)]).fetchone()
        return StoredOutcome.model_validate_json(row[0]).outcome(position.position()) if row and row[0] else None

    def close(self) -> None:
        self._base.close()

    def discard(self) -> None:
        self.close()
        self._path.unlink(missing_ok=True)
