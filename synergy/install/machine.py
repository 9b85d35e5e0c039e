"""Which builds this computer can run."""

import contextlib
import platform
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from synergy.install.catalogue import Build, Engine


@dataclass(frozen=True)
class Machine:
    """Where the features are unknown, each build is tried and the processor itself says no."""

    system: str
    processor: str
    features: frozenset[str] | None = None

    def builds(self, engine: Engine) -> list[Build]:
        """The best first, the plainer ones after it."""
        # Windows on ARM runs x86-64 programs.
        runnable = {self.processor, "x86-64"} if self.system == "windows" else {self.processor}
        fitting = (
            build
            for build in engine.builds
            if build.system == self.system
            and runnable & set(build.processors)
            and (self.features is None or self.features >= set(build.needs))
        )
        return sorted(fitting, key=lambda build: build.rank)


def this_machine() -> Machine:
    system = {"win32": "windows", "darwin": "macos"}.get(sys.platform, sys.platform)
    name = platform.machine().lower()
    processor = {"amd64": "x86-64", "x86_64": "x86-64", "aarch64": "arm64"}.get(name, name)
    words: list[str] = []
    with contextlib.suppress(OSError):
        if system == "linux":
            words = Path("/proc/cpuinfo").read_text(errors="replace").split()
        elif system == "macos":
            asked = subprocess.run(["sysctl", "-n", "machdep.cpu.leaf7_features"], capture_output=True, text=True)
            words = asked.stdout.lower().split()
    return Machine(system, processor, frozenset(words) or None)
