"""Games in the form that the page draws, and the figures over all of them."""

import heapq
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import chess
import chess.svg

from synergy.formats import notation
from synergy.outcome import Outcome
from synergy.progress import Progress
from synergy.report.render import write_page
from synergy.report.shown import PlayerTotals, ShownGame

DISPUTES_SHOWN, PLIES_SHOWN, MOST_SEATS_SHOWN = 12, 8, 32


class Figures:
    def __init__(self) -> None:
        self.games = 0
        self.rules: Counter[str] = Counter()
        self.voted: Counter[str] = Counter()
        self.followed: Counter[str] = Counter()
        self._met: Counter[tuple[str, str]] = Counter()
        self._agreed: Counter[tuple[str, str]] = Counter()
        self._disputes: list[tuple[tuple[float, ...], dict[str, Any]]] = []

    def add(self, outcome: Outcome, where: dict[str, Any]) -> None:
        self.rules[outcome.rule] += 1
        moves = {f"{ballot.seat} {outcome.seats[ballot.seat - 1]}": ballot.move for ballot in outcome.ballots}
        self.voted.update(moves.keys())
        self.followed.update(seat for seat, move in moves.items() if move == outcome.move)
        pairs = list(combinations(sorted(moves), 2))
        agreeing = [(a, b) for a, b in pairs if moves[a] == moves[b]]
        self._met.update(pairs)
        self._agreed.update(agreeing)
        if len(agreeing) < len(pairs):
            chances = [wdl.expectation() for ballot in outcome.ballots if (wdl := ballot.wdl)] or [0]
            spread = max(chances) - min(chances)
            # Seats that split over equal moves matter less than seats that also judge the position differently.
            weight = (1 - len(agreeing) / len(pairs)) * (0.1 + spread)
            split = "-".join(str(count) for _, count in Counter(moves.values()).most_common())
            entry = (weight, -where["game"], -where["ply"]), {**where, "split": split, "spread": spread}
            (heapq.heappush if len(self._disputes) < DISPUTES_SHOWN else heapq.heappushpop)(self._disputes, entry)

    @property
    def disputes(self) -> list[dict[str, Any]]:
        return [dispute for _, dispute in sorted(self._disputes, reverse=True)]

    @property
    def seats(self) -> list[str]:
        return sorted(
            (seat for seat, _ in self.voted.most_common(MOST_SEATS_SHOWN)), key=lambda seat: int(seat.split()[0])
        )

    def agreement(self, a: str, b: str) -> float | None:
        pair = min(a, b), max(a, b)
        return self._agreed[pair] / self._met[pair] if self._met[pair] else None


def _vote(outcome: Outcome, board: chess.Board) -> dict[str, Any]:
    san = {move: board.san(move) for move in {outcome.move, *(ballot.move for ballot in outcome.ballots)}}
    return {
        "move": outcome.move.uci(),
        "score": notation.score_text(outcome.score, board.turn),
        "rule": outcome.rule,
        "reason": outcome.reason,
        "line": outcome.position.board().variation_san(outcome.pv[:PLIES_SHOWN]),
        "ballots": [
            [each.seat, each.move.uci(), san[each.move], notation.score_text(each.score, board.turn), each.depth]
            for each in outcome.ballots
        ],
        "absent": outcome.absent,
        "faults": outcome.faults,
    }


def _steps(game: ShownGame, figures: Figures) -> Iterator[dict[str, Any]]:
    board = game.start.copy()
    for ply in range(len(game.moves) + 1):
        step: dict[str, Any] = {"board": board.board_fen()}
        move = game.moves[ply] if ply < len(game.moves) else None
        if move:
            step |= {"move": move.uci(), "played": notation.numbered(board, board.san(move))}
        if ply < len(game.own):
            step["comment"] = game.own[ply].comment
        if decided := game.decisions.get(ply):
            step |= {"vote": _vote(decided, board), "wdl": notation.white_wdl(decided.wdl, board.turn)}
            where = {"game": figures.games, "ply": ply, "title": game.white, "move": step.get("played", "at the end")}
            figures.add(decided, where)
        elif move is None and (outcome := board.outcome()):
            step["wdl"] = [1000 * (outcome.winner is winner) for winner in (chess.WHITE, None, chess.BLACK)]
        yield step
        if move:
            board.push(move)


def write_report(
    path: Path,
    title: str,
    games: Iterable[ShownGame],
    notices: Callable[[], Iterable[str]],
    progress: Progress,
    players: Callable[[], Sequence[PlayerTotals]] = tuple,
) -> Figures:
    """`notices` and `players` are asked once the games have been read."""
    figures = Figures()

    def drawn() -> Iterator[tuple[str, dict[str, Any]]]:
        for game in games:
            yield f"{game.white} - {game.black}", {"seats": list(game.seats), "steps": list(_steps(game, figures))}
            figures.games += 1
            progress.check()

    pieces = "".join(chess.svg.PIECES.values())
    write_page(
        path, "report.html", progress, title=title, games=drawn(), figures=figures, notices=notices, pieces=pieces
    )
    return figures
