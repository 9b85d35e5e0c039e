"""Every decision as one JSON line. A thread of its own does the writing, so a slow disk never holds up a move."""

import datetime
import json
import os
import queue
import threading
import uuid
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import chess

from synergy.model import Ballot, Limits
from synergy.position import Position, playable_pv
from synergy.scores import line_wdl, pooled_wdl
from synergy.search.search import Outcome

FORMAT, VERSION = "synergy-journal", 1
LONGEST_PV = 12
MOST_WAITING = 1000


def ballot_record(ballot: Ballot, board: chess.Board) -> dict[str, Any]:
    line = ballot.line
    wdl = line and line_wdl(line, board)
    return {
        "seat": ballot.seat,
        "move": ballot.move.uci(),
        "cp": line.score.score() if line else None,
        "mate": line.score.mate() if line else None,
        "wdl": [wdl.wins, wdl.draws, wdl.losses] if wdl else None,
        "depth": line.depth if line else None,
        "pv": [move.uci() for move in playable_pv(board, line.pv[:LONGEST_PV])] if line else [],
    }


def decision_record(outcome: Outcome, board: chess.Board) -> dict[str, Any]:
    """What the journal, `analyse` and `review` all say of one decision. Scores are the side to move's."""
    decision = outcome.decision
    record = ballot_record(decision.winner, board)
    if line := decision.winner.line:
        backers = [ballot for ballot in decision.authority or outcome.ballots if ballot.move == decision.move]
        wdl = pooled_wdl(line, backers, board)
        record["wdl"] = [wdl.wins, wdl.draws, wdl.losses]
    return record | {
        "rule": decision.rule,
        "reason": decision.reason,
        "ballots": [ballot_record(ballot, board) for ballot in outcome.ballots],
        "absent": [{"seat": seat, "why": why} for seat, why in outcome.absent.items()],
        "faults": list(outcome.faults),
        "nodes": outcome.nodes,
        "seconds": round(outcome.seconds, 4),
    }


class Journal:
    """`place` is a file to append to, or a folder in which this process gets a file of its own."""

    def __init__(self, place: str, warn: Callable[[str], None]) -> None:
        self.place = place
        self._warn = warn
        self._game = uuid.uuid4().hex[:12]
        self._own_name = f"synergy-{datetime.datetime.now():%Y%m%d-%H%M%S}-{self._game}.jsonl"
        self._failing = False
        self._lines: queue.Queue[bytes | None] = queue.Queue()
        self._writer = threading.Thread(target=self._write_all, name="journal", daemon=True)
        self._writer.start()

    def new_game(self) -> None:
        self._game = uuid.uuid4().hex[:12]

    def add(
        self, position: Position, limits: Limits, outcome: Outcome, kind: str, strategy: str, names: Sequence[str]
    ) -> None:
        board = position.board
        asked = asdict(limits) | {"searchmoves": [move.uci() for move in limits.searchmoves]}
        record = {
            "format": FORMAT,
            "version": VERSION,
            "timestamp": datetime.datetime.now(datetime.UTC).isoformat(timespec="milliseconds"),
            "game": self._game,
            "kind": kind,
            "fen": board.fen(),
            "chess960": board.chess960,
            "start": position.start_fen,
            "moves": list(position.moves),
            "limits": {name: value for name, value in asked.items() if value or (value == 0 and name == "clock")},
            "strategy": strategy,
            "seats": list(names),
            **decision_record(outcome, board),
        }
        if self._lines.qsize() < MOST_WAITING:
            self._lines.put(json.dumps(record, separators=(",", ":")).encode() + b"\n")
        else:
            self._failed("the disk does not keep up")

    def close(self, patience: float) -> None:
        self._lines.put(None)
        self._writer.join(patience)

    def _write_all(self) -> None:
        while line := self._lines.get():
            try:
                self._append(line)
                self._failing = False
            except (OSError, ValueError) as error:
                self._failed(getattr(error, "strerror", None) or str(error))

    def _failed(self, cause: str) -> None:
        if not self._failing:
            self._failing = True
            self._warn(f"Journal '{self.place}' cannot be written: {cause}. Play goes on without it")

    def _append(self, line: bytes) -> None:
        path = Path(self.place)
        if path.is_dir() or not (path.suffix or path.exists()):
            path /= self._own_name
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a+b", buffering=0) as file:
            # After a kill or a full disk the last line may be torn. It must not take this one with it.
            if file.seek(0, os.SEEK_END):
                file.seek(-1, os.SEEK_END)
                line = line if file.read(1) == b"\n" else b"\n" + line
            if file.write(line) != len(line):
                raise OSError("the disk is full")
