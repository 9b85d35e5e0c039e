"""A test suite: how often each seat and each strategy finds `bm` and avoids `am`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chess

from synergy import options
from synergy.batch import worker
from synergy.batch.councils import FLAT_VOTE, CouncilSpec, SittingCouncil
from synergy.batch.runner import Batch
from synergy.cli import terminal
from synergy.formats.epd import position_of, read_positions
from synergy.model import Limits
from synergy.position import Position
from synergy.search.strategies import STRATEGIES
from synergy.search.strategies.base import Strategy
from synergy.voting.mate_guard import guard_mate


@dataclass(frozen=True)
class Problem:
    """The moves are in SAN."""

    line: int
    name: str
    fen: str
    best: tuple[str, ...]
    avoid: tuple[str, ...]

    def solved_by(self, san: str | None) -> bool:
        return san is not None and san not in self.avoid and (san in self.best or not self.best)


@dataclass(frozen=True)
class Task:
    spec: CouncilSpec
    limits: Limits
    problem: Problem


def _moves(board: chess.Board, text: str) -> tuple[str, ...]:
    words = (word.rstrip("!?") for word in re.findall(r'[^\s,"]+', text))
    return tuple(board.san(board.parse_san(word)) for word in words)


def read_problems(path: Path, on_fault: Callable[[str], None]) -> Iterator[Problem]:
    for line, position in read_positions(path, on_fault):
        try:
            best, avoid = (_moves(position.board, line.operations.get(key, "")) for key in ("bm", "am"))
        except ValueError as error:
            on_fault(f"{path}, line {line.number}: {error}.")
            continue
        if best or avoid:
            yield Problem(line.number, line.operations.get("id", ""), f"{line.key} {line.counters}", best, avoid)
        else:
            on_fault(f"{path}, line {line.number}: it has neither bm nor am, so it cannot be scored.")


def _votes_flat(strategy: type[Strategy]) -> bool:
    return strategy.think is Strategy.think


def attempt(task: Task) -> tuple[dict[int, str], dict[str, str]]:
    """Each seat's move, and each strategy's."""
    return worker.run(_attempt(task, position_of(task.problem.fen)))


async def _attempt(task: Task, position: Position) -> tuple[dict[int, str], dict[str, str]]:
    board, chosen = position.board, {}
    async with worker.borrowed(task.spec, lambda: SittingCouncil(task.spec)) as sitting:
        search, flat = await sitting.decide(position, task.limits, fresh=True, strategy=FLAT_VOTE)
        for name, strategy in STRATEGIES.items():
            # Flat votes differ only in how they count, so one search serves them all.
            if _votes_flat(strategy):
                decision = strategy(search.inquiry).decide(flat.ballots)
                if search.inquiry.settings[options.MATE_GUARD]:
                    decision = guard_mate(decision, flat.ballots, board)
            else:
                decision = (await sitting.decide(position, task.limits, fresh=True, strategy=name))[1].decision
            chosen[name] = board.san(decision.move)
    return {ballot.seat: board.san(ballot.move) for ballot in flat.ballots}, chosen


def run_suite(
    batch: Batch, spec: CouncilSpec, limits: Limits, path: Path, total: int, detailed: bool
) -> dict[str, Any]:
    """Only with `detailed` is anything kept for each position."""
    solved: Counter[int | str] = Counter()
    details = []
    tasks = (Task(spec, limits, problem) for problem in read_problems(path, lambda _: None))
    with terminal.progress("Positions", total, resumable=False) as advance:
        for task, (by_seat, by_strategy) in batch.results(attempt, tasks):
            problem = task.problem
            solved.update(seat for seat, san in by_seat.items() if problem.solved_by(san))
            solved.update(name for name, san in by_strategy.items() if problem.solved_by(san))
            if not detailed and not problem.solved_by(played := by_strategy[spec.settings()[options.STRATEGY]]):
                wanted = " ".join(["bm", *problem.best] if problem.best else ["am", *problem.avoid])
                terminal.note(f"Missed {problem.name or f'line {problem.line}'}: played {played}, {wanted}")
            if detailed:
                about = {"line": problem.line, "id": problem.name, "fen": problem.fen}
                answers = {
                    "moves": [by_seat.get(seat) for seat in range(1, len(spec.seats) + 1)],
                    "strategies": by_strategy,
                }
                details.append({**about, "bm": problem.best, "am": problem.avoid, **answers})
            advance(1, problem.name)
    return {
        "positions": total,
        "seats": [{"seat": seat, "name": name, "solved": solved[seat]} for seat, name in enumerate(spec.names, 1)],
        "strategies": {name: solved[name] for name in STRATEGIES},
        "results": sorted(details, key=lambda detail: detail["line"]),
    }


def show_suite(result: dict[str, Any]) -> None:
    seats = {f"{seat['seat']} {seat['name']}": seat["solved"] for seat in result["seats"]}
    for heading, counts in (("Seat", seats), ("Strategy", result["strategies"])):
        table = terminal.table(heading, f">Solved of {result['positions']}", ">Share")
        for name, count in counts.items():
            table.add_row(name, str(count), f"{count / result['positions']:.0%}")
        terminal.out.print(table)
