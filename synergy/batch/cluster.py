"""Workers on a Dask cluster."""

import asyncio
import contextlib
import logging
import pickle
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from typing import Any

from synergy import __version__
from synergy.config.records import SeatConfig
from synergy.errors import SynergyError

PATIENCE = 10


@contextlib.contextmanager
def cluster_executor(address: str, seats: Sequence[SeatConfig]) -> Iterator[tuple[Executor, int, list[str]]]:
    """The executor, how many tasks it runs at once, and the engines' own names."""
    try:
        import distributed
    except ImportError:
        raise SynergyError('--scheduler needs Dask. Install it with: pip install "synergy-chess[cluster]"') from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    connect: Any = distributed.Client
    try:
        client = connect(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise SynergyError(f"no Dask scheduler answers at {address} ({error}). Check the address.") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise SynergyError(f"the scheduler has no workers. Start some with: dask worker {address}") from None
        names = _inspect(client, seats)
        try:
            yield client.get_executor(pure=False), sum(client.nthreads().values()), names
        except distributed.KilledWorker:
            raise SynergyError("one task has ended several workers. Look at their logs.") from None
        finally:
            if client.status == "running":
                with contextlib.suppress(OSError):
                    client.run(_tidy_up, on_error="ignore")


async def _tidy_up() -> None:
    from synergy.batch import worker

    await asyncio.to_thread(worker.tidy_up)


def _inspect(client: Any, seats: Sequence[SeatConfig]) -> list[str]:
    packed, version = pickle.dumps(seats), __version__

    # Nested, so that it is sent whole, and runs on a worker that has no Synergy.
    async def inspect() -> list[str] | str:
        try:
            import synergy
            from synergy.batch.worker import check_engines
        except ImportError:
            return "Synergy is not installed there"
        if synergy.__version__ != version:
            return f"it has Synergy {synergy.__version__}, not {version}"
        try:
            return await asyncio.to_thread(check_engines, pickle.loads(packed))
        except Exception as error:
            return str(error)

    answers: dict[str, list[str] | str] = client.run(inspect)
    workers = client.scheduler_info(n_workers=-1)["workers"]
    sound = next((answer for answer in answers.values() if isinstance(answer, list)), [])
    faults = []
    for address, answer in answers.items():
        if isinstance(answer, list) and answer != sound:
            answer = f"it has {', '.join(set(answer) - set(sound))}, unlike the other workers"
        if isinstance(answer, str):
            name = workers.get(address, {}).get("name", address)
            faults.append(f"worker {address if name == address else f'{name} ({address})'}: {answer}")
    if faults:
        raise SynergyError("\n".join(faults))
    return sound
