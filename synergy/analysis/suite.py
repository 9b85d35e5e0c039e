"""A test suite: how often each seat, each strategy and the verdict finds `bm`, avoids `am` or sees the mate."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

import chess
from chess.engine import Score

from synergy import options
from synergy.analysis.judge import JUDGING, Judge, part_of
from synergy.analysis.position import VERDICT_SHARE, proposals
from synergy.analysis.verdict import reach_verdict
from synergy.batch import worker
from synergy.batch.runner import Workers, for_batch
from synergy.config.records import Config
from synergy.council import EQUAL_PARTS
from synergy.errors import SeatError, SynergyError
from synergy.formats.source import Source, ignore
from synergy.formats.suite import Problem, read_problems
from synergy.model import Limits
from synergy.progress import Progress
from synergy.voting.flat import FLAT_VOTES


@dataclass(frozen=True)
class Task:
    config: Config
    limits: Limits
    problem: Problem


class Answer(NamedTuple):
    """A move, and the mate that its score announces."""

    san: str
    mate: int | None


@dataclass(frozen=True)
class Answers:
    by_seat: dict[int, Answer]
    by_strategy: dict[str, Answer]
    verdict: Answer


@dataclass
class SuiteResult:
    """How many of the positions each seat, each strategy and the verdict solved."""

    positions: int
    seats: list[str]
    skipped: list[str]
    by_seat: Counter[int] = field(default_factory=Counter)
    by_strategy: dict[str, int] = field(default_factory=dict)
    by_verdict: int = 0
    details: list[tuple[Problem, Answers]] = field(default_factory=list)


def _answer(board: chess.Board, move: chess.Move, score: Score | None) -> Answer:
    return Answer(board.san(move), score.mate() if score else None)


def _strategies(config: Config) -> list[str]:
    """`relay` and `random` each cost a search, so they are tried only where the configuration is made for them."""
    chosen, conditions = config.settings()[options.STRATEGY], any(seat.when for seat in config.seats)
    wanted = {"relay": conditions or chosen == "relay", "random": chosen == "random"}
    own = [rule.name for rule in config.rules if not rule.fault]
    return [name for name in (*options.STRATEGY_NAMES, *own) if wanted.get(name, True)]


async def _attempt(task: Task) -> Answers:
    position, chosen = task.problem.position(), {}
    lines = {options.MULTIPV: task.config.settings()[options.MULTIPV]}
    async with worker.borrowed(task.config.with_options(JUDGING)) as council:
        flat = await council.analyse(position, task.limits, {**lines, **EQUAL_PARTS}, fresh=True)
        judge = Judge(council, fresh=True)
        try:
            verdict = await reach_verdict(judge, position, proposals(flat), part_of(task.limits, VERDICT_SHARE))
        except SeatError:
            verdict = None  # The vote stands, and the council's health names the seats.
        for name in _strategies(task.config):
            # Flat votes differ only in how they count, so one search serves them all.
            if name in FLAT_VOTES or task.config.rule(name):
                decision = await council.recount(flat, name)
            else:
                outcome = await council.analyse(position, task.limits, {**lines, options.STRATEGY: name}, fresh=True)
                decision = outcome.decision
            chosen[name] = _answer(position.board, decision.move, decision.winner.score)
    by_seat = {ballot.seat: _answer(position.board, ballot.move, ballot.score) for ballot in flat.ballots}
    best = verdict.best if verdict else flat
    return Answers(by_seat, chosen, _answer(position.board, best.move, best.score))


def run_suite(
    config: Config,
    path: Source,
    limits: Limits,
    workers: Workers,
    progress: Progress,
    detailed: bool,
    chess960: bool = False,
) -> SuiteResult:
    """With `detailed`, each position's answers are kept. Without, each miss is noted as it comes."""
    skipped: list[str] = []
    by_chess960 = Counter(each.chess960 for each in read_problems(path, skipped.append, progress.warn, chess960))
    total = by_chess960.total()
    for fault in skipped:
        progress.warn(f"left out {fault}")
    if not total:
        raise SynergyError(f"{path} holds no position with bm, am or dm.")
    if by_chess960[True]:
        progress.note(f"{by_chess960[True]} of the {total} positions are read as Chess960.")
    config = for_batch(config)
    settings, result = config.settings(), SuiteResult(total, [seat.name for seat in config.seats], skipped)
    config.require_rule(settings[options.STRATEGY])
    result.by_strategy = dict.fromkeys(_strategies(config), 0)
    tasks = (Task(config, limits, problem) for problem in read_problems(path, ignore, ignore, chess960))
    with workers.open(config.seats_in_use(), progress, settings[options.THREADS]) as batch:
        progress.begin("Positions", total)
        for task, answers in batch.results(_attempt, tasks):
            problem = task.problem
            result.by_seat.update(seat for seat, answer in answers.by_seat.items() if problem.solved_by(*answer))
            for name, answer in answers.by_strategy.items():
                result.by_strategy[name] += problem.solved_by(*answer)
            result.by_verdict += problem.solved_by(*answers.verdict)
            played = answers.by_strategy[settings[options.STRATEGY]]
            if detailed:
                result.details.append((problem, answers))
            elif not problem.solved_by(*played):
                progress.note(
                    f"Missed {problem.name or f'line {problem.line}'}: played {played.san}, {problem.wanted()}"
                )
            progress.advance(1, problem.name)
    result.details.sort(key=lambda detail: detail[0].line)
    return result
