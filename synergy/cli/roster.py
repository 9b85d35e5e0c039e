"""The `roster` command."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from synergy import options
from synergy.batch.councils import engine_named, fingerprint, program_essence, prove
from synergy.batch.runner import Batch, open_batch
from synergy.cli import flags, terminal
from synergy.cli.similarity import position_keys
from synergy.config import discovery, places
from synergy.config.records import SeatConfig
from synergy.errors import SynergyError
from synergy.formats.config_text import write_config
from synergy.formats.text import work_folder
from synergy.match import openings
from synergy.match.contest import Contest
from synergy.match.terms import Side, TimeControl
from synergy.model import Limits
from synergy.similarity import survey
from synergy.similarity.choice import Strength, choose, without_twins
from synergy.similarity.matrices import compare

# Debian's other engines. They are measured like any other, so that the user sees why they are left out.
ALSO_PACKAGED = ("ethereal-chess", "fairy-stockfish", "toga2", "glaurung")
# In nodes, because on a busy machine timed searches make twins look distinct.
GLANCE = Limits(nodes=15_000)
GAUNTLET_HASH = 16
SMALLEST_VOTE = 3


def _installed() -> list[SeatConfig]:
    paths = [*discovery.found_engines(), *discovery.programs_in(places.engines_folder())]
    return [
        discovery.seat_for(path)
        for path in dict.fromkeys([*paths, *filter(None, map(places.on_machine, ALSO_PACKAGED))])
    ]


def _working(pool: Sequence[SeatConfig]) -> tuple[list[SeatConfig], dict[str, str]]:
    working, broken = [], {}
    for seat, label in zip(pool, survey.labels_of(pool), strict=True):
        try:
            prove([seat])
            working.append(replace(seat, name=label))
        except SynergyError as error:
            broken[label] = str(error)
    if not working:
        raise SynergyError("\n".join([*broken.values(), "no engine works here. Run `synergy engines install`."]))
    return working, broken


def _gauntlet(
    batch: Batch, sides: dict[int, Side], games: int, control: TimeControl | None, folder: Path
) -> dict[int, Strength]:
    """Each plays the favourite, and the one that does best takes over as favourite if it wins."""
    starts = openings.read_openings(openings.BUILT_IN, games // 2)

    def against(favourite: int) -> dict[int, Strength]:
        strengths = {favourite: Strength(0, "no engine beat it in the gauntlet")}
        for engine, side in sides.items():
            if engine != favourite:
                first, second = sorted((engine, favourite))  # One order, so that a pairing is played only once.
                contest = Contest(sides[first], sides[second], starts, games, control)
                tally = contest.play(batch, folder / f"{contest.match_id}.pgn", side.name)
                tally = tally if engine == first else tally.reversed()
                elo = (
                    math.copysign(math.inf, tally.outcomes[2] - tally.outcomes[0])
                    if tally.elo.value is None
                    else tally.elo.value
                )
                strengths[engine] = Strength(elo, f"{tally} against {sides[favourite].name}")
        return strengths

    strengths = against(next(iter(sides)))
    best = max(strengths, key=lambda engine: strengths[engine].elo)
    return against(best) if strengths[best].elo > 0 else strengths


@click.command()
@click.argument("engines", nargs=-1)
@click.option("--seats", type=click.IntRange(1, options.MAX_SEATS), default=discovery.SEAT_COUNT, show_default=True)
@click.option(
    "--within",
    type=click.IntRange(min=0),
    default=200,
    show_default=True,
    help="How many Elo a seat may lie below the arbiter.",
)
@click.option("--games", type=click.IntRange(min=2), default=30, show_default=True, help="For each engine.")
@click.option("--tc", type=TimeControl.parse, metavar="CLOCK", default="2+0.02", show_default=True)
@click.option(
    "--count",
    type=click.IntRange(min=20),
    default=300,
    show_default=True,
    help="Positions on which opinions are compared.",
)
@click.option(
    "--write", type=flags.OUTPUT_FILE, help="Save the council as a configuration. One that exists is copied first."
)
@flags.jobs
@flags.as_json
def command(
    engines: tuple[str, ...],
    seats: int,
    within: int,
    games: int,
    tc: TimeControl,
    count: int,
    write: Path | None,
    jobs: int | None,
    as_json: bool,
) -> None:
    """Propose a council from the engines installed, or from the ENGINES named."""
    flags.check_outputs([write], [])
    pool, broken = _working(list(map(engine_named, engines)) or _installed())
    folder = work_folder() / f"roster-{fingerprint([program_essence(seat) for seat in pool])}"
    positions = position_keys(survey.BUILT_IN, count)
    with open_batch(pool, jobs, None) as batch:
        likeness = compare(survey.survey(batch, pool, batch.engine_names, positions, GLANCE, folder), positions)
        reasons = without_twins(likeness)
        sides = {
            index: Side(seat.name, seat, 1, GAUNTLET_HASH) for index, seat in enumerate(pool) if index not in reasons
        }
        choice = choose(likeness, _gauntlet(batch, sides, games + games % 2, tc, folder), seats, within)
    reasons |= choice.reasons
    base = likeness.scales[choice.seated[-1]] or 1
    council = [
        replace(pool[index], calibration=round((likeness.scales[index] or base) / base, 3)) for index in choice.seated
    ]
    seated = [
        {"name": seat.name, "command": seat.command[0], "calibration": seat.calibration, "reason": reasons[index]}
        for index, seat in zip(choice.seated, council, strict=True)
    ]
    omitted = {seat.name: reasons[index] for index, seat in enumerate(pool) if index not in choice.seated} | broken
    if as_json:
        terminal.print_json(
            "roster", {"seats": seated, "omitted": [{"name": name, "reason": why} for name, why in omitted.items()]}
        )
    else:
        table = terminal.table("Seat", "Engine", "Why")
        for number, index in enumerate(choice.seated, 1):
            table.add_row("arbiter" if number == len(council) else str(number), pool[index].name, reasons[index])
        for name, why in omitted.items():
            table.add_row("left out", name, why)
        terminal.out.print(table)
    terminal.note(f"Games were at {tc}. So few give only a rough order: `synergy match` measures the council itself.")
    if len(council) < SMALLEST_VOTE:
        terminal.note("With fewer than three seats the nine rules always follow the arbiter. Install more engines.")
    terminal.note(write_config(council, write.absolute()) if write else "--write FILE saves it as a configuration.")
    shutil.rmtree(folder, ignore_errors=True)
