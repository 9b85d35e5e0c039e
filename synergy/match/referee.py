"""Plays one game: the clocks, the rules and the adjudication."""

from collections.abc import Sequence

import chess
from chess.engine import Score

from synergy.batch import worker
from synergy.clock import now
from synergy.errors import SynergyError
from synergy.match.player import Player
from synergy.match.terms import Pairing, PlayedGame
from synergy.model import Ballot
from synergy.position import Position
from synergy.seats.seat import State
from synergy.seats.turn import Order

# Both sides must agree, for this many plies in a row.
WIN_SCORE, WIN_PLIES = 500, 6
DRAW_SCORE, DRAW_PLIES, DRAW_FROM_MOVE = 15, 16, 35
LONGEST_GAME = 1000
# Without a clock, a side that takes this long for its nodes has hung.
STALL_SECONDS, SLOWEST_NODES_PER_SECOND = 30, 2000
CPU_SAMPLED_EVERY = 2.0
DRAW = "1/2-1/2"

Ending = tuple[str, str, str]


class Forfeit(Exception):
    """The arguments are PGN's word for it, and the cause."""


def play_game(pairing: Pairing) -> PlayedGame:
    return worker.run(_play(pairing))


async def _play(pairing: Pairing) -> PlayedGame:
    white, black = pairing.white_and_black
    async with (
        worker.borrowed(("player", white), lambda: Player(white)) as white_player,
        worker.borrowed(("player", black), lambda: Player(black)) as black_player,
    ):
        return await Referee(pairing, white_player, black_player).play()


def by_the_rules(board: chess.Board) -> Ending | None:
    if outcome := board.outcome():
        return outcome.result(), "normal", outcome.termination.name.lower().replace("_", " ")
    if board.halfmove_clock >= 100:
        return DRAW, "normal", "fifty moves"
    return (DRAW, "normal", "threefold repetition") if board.halfmove_clock >= 8 and board.is_repetition() else None


def adjudicated(scores: Sequence[int | None], move_number: int) -> Ending | None:
    """`scores` holds each ply's, from White's side."""
    known = [score for score in scores[-WIN_PLIES:] if score is not None]
    if len(known) == WIN_PLIES and (min(known) >= WIN_SCORE or max(known) <= -WIN_SCORE):
        return "1-0" if known[0] > 0 else "0-1", "adjudication", "both sides see it as decided"
    level = [score for score in scores[-DRAW_PLIES:] if score is not None and abs(score) <= DRAW_SCORE]
    if len(level) == DRAW_PLIES and move_number >= DRAW_FROM_MOVE:
        return DRAW, "adjudication", "both sides see it as level"
    return (DRAW, "adjudication", "too long a game") if len(scores) >= LONGEST_GAME else None


def _comment(ballot: Ballot, seconds: float) -> str:
    """As Cute Chess and fastchess write it."""
    if ballot.line is None:
        return f"{seconds:.3f}s"
    score: Score = ballot.line.score
    mate = score.mate()
    text = f"{(score.score() or 0) / 100:+.2f}" if mate is None else f"{'+' if mate > 0 else '-'}M{abs(mate)}"
    return f"{text}/{ballot.line.depth} {seconds:.3f}s"


class Referee:
    def __init__(self, pairing: Pairing, white: Player, black: Player) -> None:
        self._pairing, self._control = pairing, pairing.control
        self._players = {chess.WHITE: white, chess.BLACK: black}
        self._sides = dict(zip(chess.COLORS, pairing.white_and_black, strict=True))
        self._clocks = dict.fromkeys(chess.COLORS, self._control.base if self._control else 0.0)
        self._position = Position(pairing.opening.fen, pairing.opening.chess960)
        self._position.follow(pairing.opening.moves)
        self._moves: list[tuple[str, str]] = []
        self._scores: list[int | None] = []

    async def play(self) -> PlayedGame:
        for colour, player in self._players.items():
            await player.sit_down(self._position.board.chess960)
            if not player.seat.can_follow(self._position):
                raise SynergyError(f"{self._sides[colour].name} cannot play Chess960. Use other openings.")
        before = [player.cpu_seconds() for player in self._players.values()]
        ending = await self._play_moves()
        used = [player.cpu_seconds() - start for player, start in zip(self._players.values(), before, strict=True)]
        if ending[1] not in ("normal", "adjudication"):
            self._players[self._position.board.turn].dismiss()
        return PlayedGame(*ending, tuple(self._moves), *used)

    async def _play_moves(self) -> Ending:
        board, sampled = self._position.board, now()
        while True:
            ending = by_the_rules(board)
            if ending is None and self._pairing.adjudicate:
                ending = adjudicated(self._scores, board.fullmove_number)
            if ending:
                return ending
            try:
                await self._play_move()
            except Forfeit as forfeit:
                termination, cause = forfeit.args
                saved = termination == "time forfeit" and board.has_insufficient_material(not board.turn)
                result = DRAW if saved else "0-1" if board.turn else "1-0"
                return result, termination, f"{chess.COLOR_NAMES[board.turn].title()} {cause}"
            if now() - sampled > CPU_SAMPLED_EVERY:
                sampled = now()
                for player in self._players.values():
                    player.cpu_seconds()

    async def _play_move(self) -> None:
        position, control = self._position, self._control
        colour, nodes = position.board.turn, self._sides[position.board.turn].nodes
        player = self._players[colour]
        if player.seat.state is not State.READY or player.seat.failures:
            raise Forfeit("abandoned", player.seat.last_fault)
        allowed = self._clocks[colour] if control else STALL_SECONDS + (nodes or 0) / SLOWEST_NODES_PER_SECOND
        turn = player.seat.think(position, Order(), self._go(nodes))
        await player.council.wait_for(lambda: turn.ended, turn.started + allowed)
        seconds = now() - turn.started
        if turn.failed:
            raise Forfeit("rules infraction" if turn.answer else "abandoned", player.seat.last_fault)
        ballot = turn.ballot()
        if ballot is None or seconds > allowed:
            raise Forfeit(*(("time forfeit", "lost on time") if control else ("stalled connection", "stalled")))
        if control:
            self._clocks[colour] += control.increment - seconds + (control.base if self._moves_to_go() == 1 else 0)
        self._moves.append((ballot.move.uci(), _comment(ballot, seconds)))
        score = ballot.line.score.score(mate_score=100_000) if ballot.line else None
        self._scores.append(score if colour == chess.WHITE or score is None else -score)
        position.follow([*position.moves, ballot.move.uci()])

    def _moves_to_go(self) -> int | None:
        moves = self._control.moves if self._control else None
        return moves and moves - len(self._moves) // 2 % moves

    def _go(self, nodes: int | None) -> str:
        go = "go"
        if control := self._control:
            white, black = (max(1, int(self._clocks[colour] * 1000)) for colour in chess.COLORS)
            go += f" wtime {white} btime {black}"
            if increment := round(control.increment * 1000):
                go += f" winc {increment} binc {increment}"
            go += f" movestogo {self._moves_to_go()}" if control.moves else ""
        return go + (f" nodes {nodes}" if nodes else "")
