"""The positions of a review and their results, on disk: memory stays flat, and Ctrl-C loses nothing."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from synergy.position import Position

# Part of the file's name: unfinished work of another version is not mixed in.
VERSION = 1
PAGE = 200


class Spot(NamedTuple):
    """A position with the moves that led to it, since a repetition changes its worth."""

    fen: str | None
    chess960: bool
    moves: str

    def position(self) -> Position:
        position = Position(self.fen, self.chess960)
        position.follow(self.moves.split())
        return position


class Store:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._base = sqlite3.connect(path)
        self._base.execute("PRAGMA synchronous = OFF")
        self._base.execute("CREATE TABLE IF NOT EXISTS spot (key TEXT UNIQUE, record TEXT)")

    def plan(self, spots: Iterable[Spot]) -> tuple[int, int]:
        """How many there are, and how many of them are done."""
        with self._base:
            self._base.execute("DELETE FROM spot WHERE record IS NULL")
            self._base.executemany(
                "INSERT OR IGNORE INTO spot (key) VALUES (?)", ([json.dumps(spot)] for spot in spots)
            )
        total, done = self._base.execute("SELECT count(*), count(record) FROM spot").fetchone()
        return total, done

    def waiting(self) -> Iterator[Spot]:
        query, last = "SELECT rowid, key FROM spot WHERE record IS NULL AND rowid > ? ORDER BY rowid LIMIT ?", 0
        while rows := self._base.execute(query, (last, PAGE)).fetchall():
            last = rows[-1][0]
            yield from (Spot(*json.loads(key)) for _, key in rows)

    def put(self, spot: Spot, record: dict[str, Any]) -> None:
        with self._base:
            self._base.execute("UPDATE spot SET record = ? WHERE key = ?", (json.dumps(record), json.dumps(spot)))

    def get(self, spot: Spot) -> dict[str, Any] | None:
        row = self._base.execute("SELECT record FROM spot WHERE key = ?", [json.dumps(spot)]).fetchone()
        return json.loads(row[0]) if row and row[0] else None

    def close(self) -> None:
        self._base.close()

    def discard(self) -> None:
        self.close()
        self._path.unlink(missing_ok=True)
