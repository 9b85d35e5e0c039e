"""The keys of a configuration file, and what to tell the user about a wrong one."""

from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator
from pydantic_core import ErrorDetails

from synergy.config.document import Document
from synergy.options import MAX_SEATS, did_you_mean

VERSION = 1
EXPECTED = {
    "version": "'version' must be a whole number, such as 1.",
    "seats": f"'seats' must list 1 to {MAX_SEATS} engines, each starting with '- ', such as '- command: stockfish'.",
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


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _tidy_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        # A known key with nothing after it counts as left out; an unknown one must still be reported.
        lowered = {key.lower(): value for key, value in data.items()}
        return {key: value for key, value in lowered.items() if value is not None or key not in cls.model_fields}


class SeatSection(_Section):
    command: list[str] = Field(min_length=1)
    name: str = ""
    options: dict[str, str | None] = {}
    calibration: float = Field(1.0, ge=0.01, le=100)
    weight: float = Field(1.0, ge=0.01, le=100)
    ssh: list[str] = []
    threads: int | None = Field(None, ge=1, le=1024)
    hash: int | None = Field(None, ge=1, le=1 << 25)

    @field_validator("ssh")
    @classmethod
    def _ends_in_destination(cls, ssh: list[str]) -> list[str]:
        if len("".join(ssh[-1:]).split()) != 1 or ssh[-1].startswith("-"):
            raise ValueError("no destination")
        return ssh

    @field_validator("command", "ssh", mode="before")
    @classmethod
    def _program_alone(cls, command: Any) -> Any:
        return [command] if isinstance(command, str) and command else command


class FileSection(_Section):
    version: int = Field(VERSION, ge=1)
    seats: list[SeatSection] = Field(min_length=1, max_length=MAX_SEATS)
    options: dict[str, str | None] = {}
    journal: str = ""

    @field_validator("seats", mode="before")
    @classmethod
    def _command_alone(cls, seats: Any) -> Any:
        if not isinstance(seats, list):
            return seats
        return [{"command": seat} if isinstance(seat, str | list) else seat for seat in seats]


def validate(document: Document) -> FileSection:
    keys = document.data.items() if isinstance(document.data, dict) else ()
    version = next((str(value) for key, value in keys if key.lower() == "version"), "")
    # Before the keys: a newer format may have keys that are unknown here.
    if version.isdecimal() and len(version) < 10 and int(version) > VERSION:
        raise document.error(("version",), f"this Synergy reads configurations up to version {VERSION}. Update it.")
    try:
        return FileSection.model_validate(document.data)
    except ValidationError as errors:
        # A misspelt key also leaves the right one missing; the misspelling is the news.
        first = min(errors.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise document.error(first["loc"], _explain(first)) from None


def _explain(error: ErrorDetails) -> str:
    address = error["loc"]
    if error["type"] == "extra_forbidden":
        known = list((SeatSection if len(address) > 1 else FileSection).model_fields)
        key = str(address[-1])
        return f"unknown key '{key}'.{did_you_mean(key, known) or ' The keys here are ' + ', '.join(known) + '.'}"
    in_seat = len(address) > 2 and address[0] == "seats"
    return EXPECTED[str(address[2] if in_seat else address[0] if address else "seats")]
