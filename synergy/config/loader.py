"""Chooses between a configuration file and the engines found."""

from synergy.config import discovery, places
from synergy.config.records import Config


def load_config(file: str | None = None, engine_folder: str | None = None) -> Config:
    """Raises ConfigError."""
    if engine_folder:
        return discovery.original_config(places.user_path(engine_folder))
    path = places.find_config_file(file)
    if path is None:
        return discovery.discover()
    # Imported late: pydantic and PyYAML slow the start-up, and only a file needs them.
    from synergy.config.reader import read_config

    return read_config(path)
