"""The one way in which commands run their tasks, whichever executor is behind it."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Executor, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from synergy.batch.cluster import cluster_executor
from synergy.batch.councils import prove
from synergy.batch.local import local_executor
from synergy.config.records import SeatConfig
from synergy.errors import SynergyError
from synergy.options import core_count

T = TypeVar("T")
R = TypeVar("R")

# One running and one waiting, so that no worker is idle while its result travels.
IN_FLIGHT_PER_WORKER = 2


@dataclass(frozen=True)
class Batch:
    executor: Executor
    window: int
    engine_names: Sequence[str] = ()

    def results(self, work: Callable[[T], R], tasks: Iterable[T]) -> Iterator[tuple[T, R]]:
        """Each task with its result, exactly once, as they finish. Tasks are drawn only as there is room."""
        waiting = iter(tasks)
        in_flight: dict[Future[R], T] = {}
        while True:
            for task in islice(waiting, self.window - len(in_flight)):
                in_flight[self.executor.submit(work, task)] = task
            if not in_flight:
                return
            # With a timeout, because Ctrl-C cannot break an endless wait on Windows.
            finished = wait(in_flight, 0.5, FIRST_COMPLETED).done
            # What succeeded is handed over before any failure is raised.
            for future in sorted(finished, key=lambda future: future.cancelled() or future.exception() is not None):
                yield in_flight.pop(future), future.result()


@contextlib.contextmanager
def open_batch(
    seats: Sequence[SeatConfig], jobs: int | None, scheduler: str | None, threads: int = 1
) -> Iterator[Batch]:
    """Raises SynergyError unless every worker can start the seats. `threads` is what one task keeps busy."""
    if jobs and scheduler:
        raise SynergyError(
            "--jobs is for this machine. With --scheduler, the cluster's workers decide how many run at once."
        )
    try:
        if scheduler:
            with cluster_executor(scheduler, seats) as (executor, slots, names):
                yield Batch(executor, IN_FLIGHT_PER_WORKER * slots, names)
        else:
            names, jobs = prove(seats), jobs or max(1, core_count() // threads)
            with local_executor(jobs) as executor:
                yield Batch(executor, IN_FLIGHT_PER_WORKER * jobs, names)
    except (BrokenExecutor, CancelledError):
        raise SynergyError("the workers were lost. What was finished is kept: run the same command again.") from None
