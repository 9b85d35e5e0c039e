"""From a configuration file to seats that can be started: programs found, paths made absolute."""

import os
import re
from pathlib import Path
from typing import Any

from synergy import options
from synergy.config import places
from synergy.config.discovery import engine_in, is_synergy
from synergy.config.document import Address, Document
from synergy.config.records import THREAD_KEYS, Config, SeatConfig, SeatOption
from synergy.config.schema import SeatSection, validate
from synergy.options import Option, Value, name_key

PATH_OPTION = re.compile(r"file|path|dir|folder|net|nnue|weights|book", re.IGNORECASE)


def read_config(path: Path) -> Config:
    """Raises ConfigError. A program that is missing is no error here: that seat fails alone, and the rest play."""
    document = Document(path.absolute())
    section = validate(document)
    seats = tuple(_seat(document, ("seats", index), seat) for index, seat in enumerate(section.seats))
    own = dict(_own_option(document, name, text or "") for name, text in section.options.items())
    return Config(seats, own, document.path)


def _folders(document: Document) -> list[Path]:
    return [document.path.parent, places.engines_folder()]


def _expanded(document: Document, address: Address, text: str) -> str:
    text = places.expand(text)
    if not text.isprintable():
        raise document.error(address, "an environment variable here holds a line break. Change the variable.")
    return text


def _paths(document: Document, address: Address, text: str) -> str:
    """Each path of a list made absolute, where it exists."""
    parts = _expanded(document, address, text).split(os.pathsep)
    return os.pathsep.join(str(part and (places.existing(part, _folders(document)) or part)) for part in parts)


def _own_option(document: Document, name: str, text: str) -> tuple[Option[Any], Value]:
    address = ("options", name)
    option = options.find_option(name)
    if option is None:
        hint = options.did_you_mean(name, (known.name for known in options.GENERAL))
        raise document.error(address, f"Synergy has no option '{name}'.{hint or ' An engine option goes in its seat.'}")
    if option in (options.CONFIG_FILE, options.CLEAR_HASH):
        raise document.error(address, f"'{option.name}' can be set only in the GUI. Remove this line.")
    try:
        value = option.parse(text)
    except ValueError as error:
        raise document.error(address, f"{error}.") from None
    if option.clamp(value) != value:
        raise document.error(address, f"'{option.name}' must be between {option.low} and {option.high}.")
    if option.kind == "string" and value:
        value = _paths(document, address, value)
        if option is not options.SYZYGY_PATH:
            value = str(document.path.parent / value)
    return option, value


def _seat(document: Document, address: Address, section: SeatSection) -> SeatConfig:
    at_command = (*address, "command")
    written, *arguments = (_expanded(document, at_command, word) for word in section.command)
    local = _local_program(written, _folders(document))
    program = local or places.on_machine(written) or places.on_machine(written.removesuffix(".exe"))
    # A seat runs in its engine's folder, so an argument that names a file beside the configuration is made absolute.
    arguments = [str(("." in word and places.existing(word, _folders(document))) or word) for word in arguments]
    command = (str(program or written), *arguments)
    if is_synergy(command):
        raise document.error(at_command, "a seat cannot be Synergy itself. Name an engine, such as stockfish.")
    return SeatConfig(
        name=section.name or Path(written.replace("\\", "/")).name.removesuffix(".exe"),
        command=command,
        folder=local.parent if local else document.path.parent,
        options=tuple(_seat_option(document, address, name, text or "") for name, text in section.options.items()),
        calibration=section.calibration,
        where=document.where(at_command),
    )


def _local_program(written: str, folders: list[Path]) -> Path | None:
    for folder in folders:
        path = places.existing(written.removesuffix(".exe"), [folder], ("", ".exe", ".bat", ".cmd"))
        path = places.existing(written, [folder]) or path
        if path and path.is_dir():
            path = places.existing(written, [folder], (".exe",)) or engine_in(path)
        if path:
            return path
    return None


def _seat_option(document: Document, seat: Address, name: str, text: str) -> SeatOption:
    address = (*seat, "options", name)
    if name_key(name) == name_key(options.CHESS960.name):
        raise document.error(address, "Synergy sets this for every seat, as the GUI asks. Remove this line.")
    if name_key(name) in (*THREAD_KEYS, "hash"):
        try:
            options.parse_number(text)
        except ValueError as error:
            raise document.error(address, f"{error}.") from None
    if PATH_OPTION.search(name) or any(mark in text for mark in "/\\$%"):
        text = _paths(document, address, text)
    return SeatOption(name, text, document.where(address))
