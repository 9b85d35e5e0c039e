"""The `engines` commands."""

from collections.abc import Sequence
from pathlib import Path

import click

from synergy.cli import flags, terminal
from synergy.config import discovery, places
from synergy.errors import SynergyError
from synergy.install.catalogue import BUILT_IN, ONLY_BY_NAME, Build, Engine, read_catalogue
from synergy.install.install import folder_of, install, installed
from synergy.install.machine import Machine, this_machine
from synergy.options import did_you_mean

catalogue_flag = click.option(
    "--catalogue",
    type=flags.INPUT_FILE,
    default=BUILT_IN,
    envvar="SYNERGY_CATALOGUE",
    help="A catalogue in place of the built-in one.",
)


@click.group()
def command() -> None:
    """Install and list NNUE engines."""


def _size(build: Build) -> str:
    return f"{build.size / 1e6:.1f} MB" if build.size else "unknown"


def _show(engines: Sequence[Engine], machine: Machine) -> None:
    table = terminal.table("Engine", "Version", "Licence", ">Download", "Status")
    for engine in engines:
        have, builds = installed(engine, places.engines_folder()), machine.builds(engine)
        build = have or next(iter(builds), None)
        offer = "available by name" if engine.key in ONLY_BY_NAME else "available"
        status = "installed" if have else offer if build else "no build for this computer"
        table.add_row(
            engine.name,
            build.version if build else "",
            engine.licence,
            _size(build) if builds and build else "",
            status,
        )
    terminal.out.print(table)


@command.command("list")
@catalogue_flag
def list_engines(catalogue: Path) -> None:
    """Show what can be installed on this computer, and what is."""
    _show(read_catalogue(catalogue), this_machine())
    found = discovery.found_engines()
    terminal.say("NNUE engines found here:" if found else "No NNUE engine is here yet. Run: synergy engines install")
    for path in found:
        terminal.say(f"  {path}")


def _by_name(names: Sequence[str], engines: Sequence[Engine]) -> list[Engine]:
    by_key = {engine.key: engine for engine in engines}
    for name in names:
        if name.lower() not in by_key:
            hint = did_you_mean(name, (engine.name for engine in engines)) or " `synergy engines list` shows them all."
            raise SynergyError(f"the catalogue has no engine '{name}'.{hint}")
    return [by_key[key] for key in dict.fromkeys(map(str.lower, names))]


@command.command("install")
@click.argument("names", nargs=-1)
@click.option("--mirror", metavar="URL", envvar="SYNERGY_MIRROR", help="Fetch the files from this address or folder.")
@catalogue_flag
def install_engines(names: tuple[str, ...], mirror: str | None, catalogue: Path) -> None:
    """Install the engines named, or the best eight for this computer."""
    machine, folder, engines = this_machine(), places.engines_folder(), read_catalogue(catalogue)
    if mirror and "://" not in mirror and not Path(mirror).is_dir():
        raise SynergyError(f"the mirror {mirror} is neither a folder nor an address that starts with http://.")
    offered = [engine for engine in engines if engine.key not in ONLY_BY_NAME and machine.builds(engine)]
    wanted, most = (_by_name(names, engines), len(names)) if names else (offered, discovery.SEAT_COUNT)
    if not wanted:
        raise SynergyError(
            f"the catalogue has no engine for {machine.system} on {machine.processor}. Put your own in {folder}"
        )
    _show(wanted[:most], machine)
    ready, failed = 0, []
    for engine in wanted:
        if ready == most:
            break
        try:
            terminal.say(f"{engine.name}: {_provide(engine, machine, folder, mirror)}")
            ready += 1
        except (SynergyError, OSError) as error:
            failed.append(engine.name)
            terminal.warn(f"{engine.name} was not installed: {error}")
    if ready and (file := places.find_config_file()):
        terminal.say(f"{file} still decides who is seated. To seat these engines: synergy init --force")
    elif ready:
        terminal.say("Synergy seats them at its next start. `synergy doctor` checks them.")
    if failed:
        raise SynergyError(
            f"not installed: {', '.join(failed)}. The same command tries these again, and keeps the rest."
        )


def _provide(engine: Engine, machine: Machine, folder: Path, mirror: str | None) -> str:
    if have := installed(engine, folder):
        return f"already in {folder_of(engine, have, folder)}"
    if not machine.builds(engine):
        raise SynergyError(f"it has no build for {machine.system} on this {machine.processor} processor")
    with terminal.Bar(resumable=False) as progress:
        return f"installed as {install(engine, machine.builds(engine), folder, mirror, progress)} ({engine.licence})"
