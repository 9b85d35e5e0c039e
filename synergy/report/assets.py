"""The scripts, styles and pieces of the pages. A server can send the files of `STATIC` as they are."""

import base64
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import chess.svg

STATIC = Path(__file__).with_name("static")
IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
EXPORT = re.compile(r"^export ", re.MULTILINE)


@dataclass(frozen=True)
class Inlined:
    """The text of a script or style element."""

    text: str

    @property
    def digest(self) -> str:
        """How a content security policy names it."""
        return f"'sha256-{base64.b64encode(hashlib.sha256(self.text.encode()).digest()).decode()}'"

    @classmethod
    def styles(cls, *names: str) -> "Inlined":
        return cls("".join((STATIC / name).read_text(encoding="utf-8") for name in names))

    @classmethod
    def script(cls, name: str) -> "Inlined":
        """A module after all that it imports, as one module. So no two of them may declare the same name."""
        modules: dict[Path, str] = {}

        def add(file: Path) -> None:
            source = file.read_text(encoding="utf-8")
            for imported in IMPORT.findall(source):
                add((file.parent / imported).resolve())
            modules.setdefault(file, EXPORT.sub("", IMPORT.sub("", source)))

        add(STATIC / name)
        return cls("\n".join(modules.values()))


def pieces_svg() -> str:
    """python-chess's pieces, with ids such as `white-pawn`. A strict policy forbids their `style` attributes."""

    def as_attributes(style: re.Match[str]) -> str:
        return " ".join(f'{name}="{value}"' for name, value in re.findall(r"([\w-]+):\s*([^;]+)", style[1]))

    pieces = re.sub(r'style="([^"]*)"', as_attributes, "".join(chess.svg.PIECES.values()))
    return f'<svg xmlns="http://www.w3.org/2000/svg" class="sprites" aria-hidden="true"><defs>{pieces}</defs></svg>'
