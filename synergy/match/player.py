"""One side at the board. A council plays as it does in a GUI: as a Synergy process of its own."""

import contextlib
import json
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import psutil

import synergy
from synergy import options
from synergy.batch.councils import CouncilSpec, LoneEngine, on_this_machine
from synergy.config.records import THREAD_KEYS, SeatConfig
from synergy.config.schema import VERSION
from synergy.match.terms import Side
from synergy.options import Value

# Runs this very copy of Synergy, whatever the working folder and the environment hold.
START_SYNERGY = "import sys; sys.path.insert(0, sys.argv.pop(1)); from synergy.__main__ import main; main()"


def _as_file(spec: CouncilSpec) -> str:
    """JSON, which is also YAML."""
    seats = []
    for seat in map(on_this_machine, spec.seats):
        own = {option.name: option.value for option in seat.options}
        keys = {
            key: getattr(seat, key) for key in ("name", "command", "calibration", "weight", "ssh", "threads", "hash")
        }
        seats.append({key: value for key, value in keys.items() if value} | {"options": own})
    return json.dumps({"version": VERSION, "seats": seats, "options": dict(spec.options)}, ensure_ascii=False, indent=1)


class Player(LoneEngine):
    def __init__(self, side: Side) -> None:
        self._side = side
        self._cpu_seen = 0.0
        self._pid = 0
        config = side.player
        if isinstance(config, CouncilSpec):
            command = (sys.executable, "-I", "-c", START_SYNERGY, str(Path(synergy.__file__).parents[1]))
            config = SeatConfig(side.name, command, Path.cwd())
        self._bare = config
        super().__init__(config, is_seat=False)

    async def sit_down(self, chess960: bool) -> None:
        if self.seat.failures:
            self.dismiss()
        side = self._side
        wished: dict[str, Value] = {options.CHESS960.name: chess960}
        with contextlib.ExitStack() as stack:
            if not isinstance(side.player, CouncilSpec):
                wished |= {**dict.fromkeys(THREAD_KEYS, side.threads), "hash": side.hash, "OwnBook": False}
            elif self.seat.link is None:
                # Written anew for each start, so that a file edited in mid-match changes nothing.
                file = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="synergy-")), "council.yaml")
                file.write_text(_as_file(side.player), encoding="utf-8")
                self.seat.config = replace(self._bare, command=(*self._bare.command, "--config", str(file)))
            await self.new_game(wished)
        assert self.seat.link is not None
        if self.seat.link.pid != self._pid:
            self._pid, self._cpu_seen = self.seat.link.pid, 0.0

    def cpu_seconds(self) -> float:
        """Of the whole process tree so far, with the children that have ended. After a crash, the last figure."""
        total = 0.0
        with contextlib.suppress(psutil.Error):
            root = psutil.Process(self._pid)
            for process in (root, *root.children(recursive=True)):
                with contextlib.suppress(psutil.Error):
                    total += sum(process.cpu_times()[:4])
        self._cpu_seen = max(self._cpu_seen, total)
        return self._cpu_seen

    def dismiss(self) -> None:
        """After a forfeit, the next game gets a new process."""
        if link := self.seat.switch_off():
            link.kill()
