"""A test suite: how often each seat and each strategy finds `bm` and avoids `am`."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chess

from synergy import options
from synergy.batch import worker
from synergy.batch.runner import Workers, for_batch
from synergy.config.records import Config
from synergy.council import EQUAL_PARTS
from synergy.errors import SynergyError
from synergy.formats.epd import read_positions
from synergy.formats.fen import read_position
from synergy.model import Limits
from synergy.progress import Progress
from synergy.voting.flat import FLAT_VOTES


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
    config: Config
    limits: Limits
    problem: Problem


@dataclass(frozen=True)
class Answers:
    """Each seat's move and each strategy's, in SAN."""

    by_seat: dict[int, str]
    by_strategy: dict[str, str]


@dataclass
class SuiteResult:
    """How many of the positions each seat and each strategy solved."""

    positions: int
    seats: list[str]
    skipped: list[str]
    by_seat: Counter[int] = field(default_factory=Counter)
    by_strategy: dict[str, int] = field(default_factory=lambda: dict.fromkeys(options.STRATEGY_NAMES, 0))
    details: list[tuple[Problem, Answers]] = field(default_factory=list)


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
            yield Problem(line.number, line.operations.get("id", ""), line.fen, best, avoid)
        else:
            on_fault(f"{path}, line {line.number}: it has neither bm nor am, so it cannot be scored.")


async def _attempt(task: Task) -> Answers:
    position, chosen = read_position(task.problem.fen).position, {}
    async with worker.borrowed(task.config) as council:
        flat = await council.analyse(position, task.limits, EQUAL_PARTS, fresh=True)
        for name in options.STRATEGY_NAMES:
            # Flat votes differ only in how they count, so one search serves them all.
            if name in FLAT_VOTES:
                move = council.recount(flat, name).move
            else:
                move = (await council.analyse(position, task.limits, {options.STRATEGY: name}, fresh=True)).move
            chosen[name] = position.board.san(move)
    return Answers({ballot.seat: position.board.san(ballot.move) for ballot in flat.ballots}, chosen)


def run_suite(
    config: Config, path: Path, limits: Limits, workers: Workers, progress: Progress, detailed: bool
) -> SuiteResult:
    """With `detailed`, each position's answers are kept. Without, each miss is noted as it comes."""
    skipped: list[str] = []
    total = sum(1 for _ in read_problems(path, skipped.append))
    for fault in skipped:
        progress.warn(f"left out {fault}")
    if not total:
        raise SynergyError(f"{path} holds no position with bm or am.")
    config = for_batch(config)
    settings, result = config.settings(), SuiteResult(total, [seat.name for seat in config.seats], skipped)
    tasks = (Task(config, limits, problem) for problem in read_problems(path, lambda _: None))
    with workers.open(config.seats_in_use(), progress, settings[options.THREADS]) as batch:
        progress.begin("Positions", total)
        for task, answers in batch.results(_attempt, tasks):
            problem = task.problem
            result.by_seat.update(seat for seat, san in answers.by_seat.items() if problem.solved_by(san))
            for name, san in answers.by_strategy.items():
                result.by_strategy[name] += problem.solved_by(san)
            if detailed:
                result.details.append((problem, answers))
            elif not problem.solved_by(played := answers.by_strategy[settings[options.STRATEGY]]):
                wanted = " ".join(["bm", *problem.best] if problem.best else ["am", *problem.avoid])
                progress.note(f"Missed {problem.name or f'line {problem.line}'}: played {played}, {wanted}")
            progress.advance(1, problem.name)
    result.details.sort(key=lambda detail: detail[0].line)
    return result
