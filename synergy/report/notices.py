"""What was left out, told at once in the terminal and again on the page."""

from synergy.cli import terminal

MOST_KEPT = 50


class Notices:
    def __init__(self) -> None:
        self.count = 0
        self._kept: list[str] = []

    def add(self, text: str) -> None:
        terminal.warn(text)
        self.count += 1
        self._kept += [text] if self.count <= MOST_KEPT else []

    def for_page(self) -> list[str]:
        return self._kept + ([f"and {self.count - MOST_KEPT} more"] if self.count > MOST_KEPT else [])
