"""The keys of a configuration file, and what to tell the user about a wrong one.

It uses pydantic's validator without its models, whose import would add a third to Synergy's start-up.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

from pydantic_core import CoreSchema, ErrorDetails, SchemaValidator, ValidationError
from pydantic_core import core_schema as schema

from synergy.config.document import Document
from synergy.options import MAX_SEATS, did_you_mean

VERSION = 1
EXPECTED = {
    "version": "'version' must be a whole number, such as 1.",
    "seats": f"'seats' must list 1 to {MAX_SEATS} engines, each after a dash and a space: '- stockfish'.",
    "command": "each seat needs a 'command': a name, a path, or a list of program and arguments.",
    "options": "'options' takes one 'Name: value' for each option, with a space after the colon.",
    "name": "'name' must be plain text.",
    "weight": "'weight' must be a number between 0.01 and 100, with a decimal point, such as 1.5.",
    "threads": "'threads' must be a whole number, 1 or more.",
    "hash": "'hash' must be a whole number of megabytes, 1 or more.",
    "ssh": "'ssh' takes user@host, or a list of ssh's arguments that ends in it, such as [-p, 2222, user@host].",
    "journal": "'journal' takes the path of a file or a folder.",
    "calibration": "'calibration' must be a number between 0.01 and 100, with a decimal point, such as 0.75.",
}


class SeatSection(NamedTuple):
    command: list[str]
    name: str
    options: dict[str, str | None]
    calibration: float
    weight: float
    ssh: list[str]
    threads: int | None
    hash: int | None


class FileSection(NamedTuple):
    version: int
    seats: list[SeatSection]
    options: dict[str, str | None]
    journal: str


def _section(record: Callable[..., object], **keys: CoreSchema) -> CoreSchema:
    def tidy(data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        # A known key with nothing after it counts as left out; an unknown one must still be reported.
        lowered = {key.lower(): value for key, value in data.items()}
        return {key: value for key, value in lowered.items() if value is not None or key not in keys}

    fields = schema.typed_dict_schema(
        {key: schema.typed_dict_field(keys[key]) for key in keys}, extra_behavior="forbid"
    )
    return _before(tidy, _after(lambda values: record(**values), fields))


def _optional(value: CoreSchema, default: object) -> CoreSchema:
    return schema.with_default_schema(value, default=default)


def _ends_in_destination(ssh: list[str]) -> list[str]:
    if len(ssh[-1].split()) != 1 or ssh[-1].startswith("-"):
        raise ValueError("no destination")
    return ssh


_before, _after = schema.no_info_before_validator_function, schema.no_info_after_validator_function
TEXT, FACTOR = schema.str_schema(), _optional(schema.float_schema(ge=0.01, le=100), 1.0)
WORDS = _before(
    lambda words: [words] if words and isinstance(words, str) else words, schema.list_schema(TEXT, min_length=1)
)
OPTIONS = _optional(schema.dict_schema(TEXT, schema.nullable_schema(TEXT)), {})
SEAT = _section(
    SeatSection,
    command=WORDS,
    name=_optional(TEXT, ""),
    options=OPTIONS,
    calibration=FACTOR,
    weight=FACTOR,
    ssh=_optional(_after(_ends_in_destination, WORDS), []),
    threads=_optional(schema.int_schema(ge=1, le=1024), None),
    hash=_optional(schema.int_schema(ge=1, le=1 << 25), None),
)
SEAT_OR_COMMAND = _before(lambda seat: {"command": seat} if isinstance(seat, str | list) else seat, SEAT)
FILE = _section(
    FileSection,
    version=_optional(schema.int_schema(ge=1), VERSION),
    seats=schema.list_schema(SEAT_OR_COMMAND, min_length=1, max_length=MAX_SEATS),
    options=OPTIONS,
    journal=_optional(TEXT, ""),
)


def validate(document: Document) -> FileSection:
    keys = document.data.items() if isinstance(document.data, dict) else ()
    version = next((str(value) for key, value in keys if key.lower() == "version"), "")
    # Before the keys: a newer format may have keys that are unknown here.
    if version.isdecimal() and len(version) < 10 and int(version) > VERSION:
        raise document.error(("version",), f"this Synergy reads configurations up to version {VERSION}. Update it.")
    try:
        return cast(FileSection, SchemaValidator(FILE).validate_python(document.data))
    except ValidationError as errors:
        # A misspelt key also leaves the right one missing; the misspelling is the news.
        first = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise document.error(first["loc"], _explain(first)) from None


def _explain(error: ErrorDetails) -> str:
    address = error["loc"]
    if error["type"] == "extra_forbidden":
        known = list((SeatSection if len(address) > 1 else FileSection)._fields)
        key = str(address[-1])
        return f"unknown key '{key}'.{did_you_mean(key, known) or ' The keys here are ' + ', '.join(known) + '.'}"
    if error["type"] == "missing" and address == ("seats",):
        return "this file has no 'seats:'. Add them, or let `synergy init --force` write the file."
    in_seat = len(address) > 2 and address[0] == "seats"
    return EXPECTED[str(address[2] if in_seat else address[0] if address else "seats")]
