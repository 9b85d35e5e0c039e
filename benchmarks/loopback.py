"""Real servers on this machine's loopback, for the benchmarks and the tests: sshd, a slow link, and a Dask cluster."""

import contextlib
import getpass
import os
import queue
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as server:
        return int(server.getsockname()[1])


@contextlib.contextmanager
def running(
    *command: object, port: int | None = None, env: Mapping[str, str] | None = None
) -> Iterator[subprocess.Popen[bytes]]:
    """With `port`, it yields once the program listens there."""
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=env)
    try:
        while port:
            if process.poll() is not None:
                raise RuntimeError(f"{command[0]} ended with code {process.returncode}")
            with contextlib.suppress(OSError), socket.create_connection((HOST, port)):
                break
            time.sleep(0.05)
        yield process
    finally:
        process.kill()
        process.wait()


@dataclass(frozen=True)
class Sshd:
    folder: Path
    port: int

    def arguments(self, port: int | None = None, key: str = "user", known_hosts: str = "known_hosts") -> list[str]:
        """A seat's `ssh` list. It reads none of the user's own ssh files."""
        settings = (f"UserKnownHostsFile={self.folder / known_hosts}", "HostKeyAlias=far", "IdentitiesOnly=yes")
        login = ("-i", str(self.folder / key), "-p", str(port or self.port), f"{getpass.getuser()}@{HOST}")
        return ["-F", os.devnull, *(f"-o{setting}" for setting in settings), *login]


@contextlib.contextmanager
def sshd(folder: Path, program: str = "/usr/sbin/sshd") -> Iterator[Sshd]:
    for key in ("host", "user", "stranger"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    (folder / "known_hosts").write_text(f"far {(folder / 'host.pub').read_text()}")
    if os.geteuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    port = free_port()
    settings = {
        "ListenAddress": f"{HOST}:{port}",
        "HostKey": folder / "host",
        "AuthorizedKeysFile": folder / "user.pub",
        "PidFile": "none",
        **dict.fromkeys(("StrictModes", "UsePAM", "PasswordAuthentication", "KbdInteractiveAuthentication"), "no"),
        # An empty home, so that the login shell reads no start-up files.
        "SetEnv": f"HOME={folder}",
    }
    with running(program, "-D", "-f", os.devnull, *(f"-o{key}={value}" for key, value in settings.items()), port=port):
        yield Sshd(folder, port)


class Relay:
    """A link to a port that can be slow, frozen or cut."""

    def __init__(self, target: int, round_trip: float = 0) -> None:
        self.round_trip, self._target = round_trip, target
        self._server = socket.create_server((HOST, 0))
        self.port: int = self._server.getsockname()[1]
        self._links: list[tuple[socket.socket, socket.socket]] = []
        self._frozen: set[socket.socket] = set()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                ends = self._server.accept()[0], socket.create_connection((HOST, self._target))
                self._links.append(ends)
                for source, sink in (ends, ends[::-1]):
                    sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    under_way: queue.SimpleQueue[tuple[float, bytes]] = queue.SimpleQueue()
                    threading.Thread(target=self._take, args=(source, under_way), daemon=True).start()
                    threading.Thread(target=self._give, args=(sink, under_way), daemon=True).start()

    def _take(self, source: socket.socket, under_way: queue.SimpleQueue[tuple[float, bytes]]) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(1 << 16):
                under_way.put((time.monotonic() + self.round_trip / 2, data))
        under_way.put((0, b""))

    def _give(self, sink: socket.socket, under_way: queue.SimpleQueue[tuple[float, bytes]]) -> None:
        with contextlib.suppress(OSError):
            while (parcel := under_way.get())[1]:
                time.sleep(max(parcel[0] - time.monotonic(), 0))
                if sink not in self._frozen:
                    sink.sendall(parcel[1])
            if sink not in self._frozen:
                sink.shutdown(socket.SHUT_WR)

    def freeze(self) -> None:
        """The links that are open fall silent, and neither end is told."""
        self._frozen.update(end for link in self._links for end in link)

    def cut(self) -> int:
        """Closes the oldest link. Returns how many it closed."""
        for end in self._links[0] if self._links else ():
            with contextlib.suppress(OSError), end:
                end.shutdown(socket.SHUT_RDWR)
        return len(self._links.pop(0)) // 2 if self._links else 0

    def close(self) -> None:
        with contextlib.suppress(OSError), self._server:
            self._server.shutdown(socket.SHUT_RDWR)
        while self.cut():
            pass


@contextlib.contextmanager
def dask_cluster(*environments: Mapping[str, str]) -> Iterator[tuple[str, list[subprocess.Popen[bytes]]]]:
    """A scheduler's address and its workers: one for each environment, named w1, w2 and so on."""
    import distributed

    dask, port = (sys.executable, "-m", "dask"), free_port()
    address, local = f"tcp://{HOST}:{port}", ("--host", HOST, "--no-dashboard", "--dashboard-address", f"{HOST}:0")
    with contextlib.ExitStack() as stack:
        stack.enter_context(running(*dask, "scheduler", *local, "--port", port, port=port))
        worker = (*dask, "worker", address, *local, "--nthreads", 1, "--no-nanny")
        workers = [
            stack.enter_context(running(*worker, "--name", f"w{number}", env={**os.environ, **environment}))
            for number, environment in enumerate(environments, 1)
        ]
        with distributed.Client(address) as client:  # type: ignore[no-untyped-call]
            client.wait_for_workers(len(workers), timeout=60)
        yield address, workers
