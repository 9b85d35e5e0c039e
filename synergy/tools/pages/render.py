"""Fills a template and writes it as it goes, so that a long page is never whole in memory."""

from pathlib import Path
from typing import Any

import jinja2

from synergy.tools.files.text import replacing


def write_page(path: Path, template: str, **values: Any) -> None:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    with replacing(path) as file:
        file.writelines(environment.get_template(template).generate(**values))
