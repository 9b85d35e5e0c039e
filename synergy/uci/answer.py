"""One `go` as the GUI sees it: provisional lines while it lasts, and its `bestmove`."""

import asyncio
import logging
from collections.abc import Callable, Sequence

from synergy.clock import now
from synergy.options import STRATEGY
from synergy.position import Position
from synergy.search.search import Outcome, Search
from synergy.uci.report import Reporter, game_over_line, info_string
from synergy.uci.setup import Setup
from synergy.uci.wire import Go

log = logging.getLogger("synergy")

PROGRESS_EVERY = 0.3
# Writing is the only way to learn that the GUI has closed our output.
LONGEST_SILENCE = 0.85


class Answer:
    """Calls `decided` once the move is known. `deliver` may be called before that, and then votes on what is in."""

    def __init__(
        self,
        setup: Setup,
        position: Position | None,
        go: Go,
        stamp: float,
        write: Callable[[Sequence[str]], None],
        decided: Callable[[], None],
    ) -> None:
        self._write, self._decided, self._stamp = write, decided, stamp
        self._setup = setup
        self._kind = "analysis" if go.waits_for_stop else "ponder miss" if go.ponder else "move"
        self._loop = asyncio.get_running_loop()
        self._search: Search | None = None
        self._outcome: Outcome | None = None
        self._delivered = False
        self._last_write = stamp
        if position and any(position.board.generate_legal_moves()):
            limits = go.limits(position)
            if illegal := [text for text in go.searchmoves if not position.move(text)]:
                write([info_string(f"ignored illegal searchmoves: {' '.join(illegal)[:80]}")])
            self._search = Search(setup.council, position, limits, setup.settings, stamp)
            self._reporter = Reporter(position.board, setup.settings, setup.names)
        elif position:
            write([game_over_line(position.board, setup.settings)])
        self._task = asyncio.create_task(self._run())
        self._ticker = self._loop.call_later(PROGRESS_EVERY, self._tick)

    async def _run(self) -> None:
        try:
            if self._search:
                self._outcome = await self._search.run()
        finally:
            if not self._delivered:
                self._decided()

    def plan(self) -> str:
        budget = self._search.budget if self._search else None
        return (
            f"soft limit {budget.soft * 1000:.0f} ms, hard {budget.hard * 1000:.0f} ms" if budget else "no time limit"
        )

    def stop(self) -> None:
        if self._search:
            self._search.stop()

    async def finish(self) -> None:
        """Stop, for a shutdown that cannot wait long."""
        self.stop()
        await asyncio.wait([self._task], timeout=0.2)

    def ponderhit(self, stamp: float) -> None:
        self._kind = "move"
        if self._search:
            self._search.ponderhit(stamp)

    def _tick(self) -> None:
        self._ticker = self._loop.call_later(PROGRESS_EVERY, self._tick)
        outcome = self._outcome or (self._search.provisional() if self._search else None)
        lines = self._reporter.progress(outcome) if outcome else []
        if not lines and now() - self._last_write > LONGEST_SILENCE:
            nodes = (
                f"nodes {outcome.nodes} nps {round(outcome.nodes / max(outcome.seconds, 0.001))} " if outcome else ""
            )
            lines = [f"info {nodes}time {round((now() - self._stamp) * 1000)}"]
        if lines:
            self._last_write = now()
            self._write(lines)

    def deliver(self) -> None:
        self._delivered = True
        self._ticker.cancel()
        if self._search is None:
            self._write(["bestmove 0000"])
            return
        try:
            outcome = self._outcome or self._search.outcome()
            lines = self._reporter.final(outcome)
        except Exception as error:
            # A fault of ours in the vote or the report may cost the report, but not the game.
            log.exception("the vote failed")
            move = self._search.emergency().move
            self._write([info_string(f"internal error, please report it: {error!r}"), f"bestmove {move.uci()}"])
            return
        self._write(lines)
        if journal := self._setup.journal:
            inquiry, strategy = self._search.inquiry, self._search.inquiry.settings[STRATEGY]
            journal.add(inquiry.position, inquiry.limits, outcome, self._kind, strategy, self._setup.names)
