"""How quickly `synergy ui` answers, in real Chromium:  python -m benchmarks.ui [PART...]"""

import contextlib
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from selenium import webdriver

from benchmarks.harness import SYNERGY, council_file, stockfish
from synergy.clock import now
from synergy.config.places import on_machine

STARTS = 7


def _chromium() -> webdriver.Chrome:
    options = webdriver.ChromeOptions()
    options.binary_location = str(on_machine("chromium"))
    for flag in ("--headless", "--disable-gpu", "--disable-background-networking", "--no-sandbox"):
        options.add_argument(flag)
    return webdriver.Chrome(options, webdriver.ChromeService(str(on_machine("chromedriver"))))


@contextlib.contextmanager
def _server(config: str) -> Iterator[tuple[subprocess.Popen[str], str]]:
    """The process, and its address. It has a home of its own, so that no job of the user's resumes."""
    with tempfile.TemporaryDirectory() as home:
        command = [*SYNERGY, "ui", "--no-browser", "--config", config]
        environment = os.environ | {"SYNERGY_HOME": home}
        process = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, env=environment
        )
        try:
            assert process.stdout is not None
            yield process, process.stdout.readline().strip()
        finally:
            process.send_signal(signal.SIGTERM)
            process.communicate()


def first_page() -> None:
    """From the command to eight seats on screen, in a browser that is already open."""
    addresses, pages = [], []
    with _chromium() as browser, council_file([stockfish()] * 8) as file:
        for _ in range(STARTS):
            began = now()
            with _server(file) as (_, address):
                addresses.append(now() - began)
                browser.get(address)
                while len(browser.find_elements("css selector", "#screen:not([hidden]) #seats li")) < 8:
                    time.sleep(0.01)
                pages.append(now() - began)
    print(
        f"the address after {statistics.median(addresses):.2f} s; the first page after "
        f"{statistics.median(pages):.2f} s, at worst {max(pages):.2f} s, in {STARTS} starts"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (first_page,)}
    for name in sys.argv[1:] or parts:
        parts[name]()
