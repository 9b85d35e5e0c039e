"""What `review` prints."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

import chess

from synergy.analysis.review.annotate import NAGS
from synergy.analysis.review.job import Reviewed
from synergy.analysis.review.players import by_phase
from synergy.analysis.review.summary import ReviewedGame, ReviewedMove
from synergy.cli import terminal
from synergy.formats.notation import score_text
from synergy.journal import score_json
from synergy.report.pgn_games import GLYPHS
from synergy.report.shown import PlayerTotals, Totals

# The page and --json have them all.
MOST_GAMES_SHOWN = MOST_PLAYERS_SHOWN = 20
HEADINGS = (">Accuracy", ">Avg. loss", ">?!", ">?", ">??")


def _duration(seconds: float) -> str:
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes}:{rest:02}"


def _cells(totals: Totals, timed: bool) -> list[str]:
    accuracy = "" if totals.accuracy is None else f"{totals.accuracy:.0f}%"
    loss = "" if totals.average_loss is None else f"{totals.average_loss:.0f} cp"
    cells = [accuracy, loss, str(totals.inaccuracies), str(totals.mistakes), str(totals.blunders)]
    return [*cells, "" if totals.seconds is None else _duration(totals.seconds)] if timed else cells


def _turning_point(move: ReviewedMove) -> str:
    change = " to ".join(score_text(score, move.board.turn) for score in move.scores or ())
    spent = "" if move.judged.seconds is None else f", played in {_duration(move.judged.seconds)}"
    return f"{move.name}{GLYPHS[NAGS[move.judged.mark or 'mistake']]} ({change}{spent}). {move.better} was better."


def show_game(game: ReviewedGame) -> None:
    terminal.say(f"\nGame {game.number}: {game.names[chess.WHITE]} - {game.names[chess.BLACK]} {game.result}")
    timed = any(move.judged.seconds is not None for move in game.moves)
    table = terminal.table("Player", *HEADINGS, *[">Time"] * timed)
    for colour, name in game.names.items():
        table.add_row(name, *_cells(game.totals(colour), timed))
    terminal.out.print(table)
    for move in game.moves:
        if move.judged.turning_point:
            terminal.say(f"Turning point: {_turning_point(move)}")
    found = [move.name for move in game.moves if move.judged.only_move == "found"]
    missed = [f"{move.better} (not {move.name})" for move in game.moves if move.judged.only_move == "missed"]
    own = [f"{move.name}{move.own_mark} (ours: {move.judged.mark or 'none'})" for move in game.moves if move.own_mark]
    for heading, items in (("Only good move found", found), ("Only good move missed", missed), ("Your marks", own)):
        if items:
            terminal.say(f"{heading}: {', '.join(items)}")


def show_players(players: Sequence[PlayerTotals]) -> None:
    timed = any(player.overall.seconds is not None for player in players)
    table = terminal.table("Player", ">Games", "Phase", ">Moves", *HEADINGS, *[">Time"] * timed)
    for player in players[:MOST_PLAYERS_SHOWN]:
        overall = player.overall
        table.add_row(player.name, str(player.games), "all", str(overall.moves), *_cells(overall, timed), style="bold")
        for phase, totals in player.phases.items():
            table.add_row("", "", phase, str(totals.moves), *_cells(totals, timed))
    terminal.out.print(table)


def _totals_json(totals: Totals) -> dict[str, Any]:
    return {name: round(value, 1) if isinstance(value, float) else value for name, value in asdict(totals).items()}


def _move_json(move: ReviewedMove) -> dict[str, Any]:
    judged, (best, played) = move.judged, move.scores or (None, None)
    return {
        "ply": move.ply,
        "number": move.board.fullmove_number,
        "side": chess.COLOR_NAMES[move.board.turn],
        "move": move.move.uci(),
        "san": move.board.san(move.move),
        **score_json(played),
        "best": {"san": move.better or move.board.san(move.move), **score_json(best)}
        | {"pv": [each.uci() for each in judged.better]},
        "loss": round(judged.loss, 1) if move.scores else None,
        "mark": judged.mark,
        "own_mark": move.own_mark or None,
        "only_move": judged.only_move,
        "phase": move.phase,
        "seconds": judged.seconds,
    }


def game_json(game: ReviewedGame) -> dict[str, Any]:
    sides: dict[str, Any] = {
        chess.COLOR_NAMES[colour]: {"name": name, **_totals_json(game.totals(colour))}
        | {"phases": {phase: _totals_json(totals) for phase, totals in by_phase(game, colour).items()}}
        for colour, name in game.names.items()
    }
    return {
        "number": game.number,
        "result": game.result,
        **sides,
        "judges": game.judges,
        "turning_points": [_move_json(move) for move in game.moves if move.judged.turning_point],
        "moves": [_move_json(move) for move in game.moves],
    }


def review_json(done: Reviewed) -> dict[str, Any]:
    """All but the games."""
    players = [
        {"name": player.name, "games": player.games, **_totals_json(player.overall)}
        | {"phases": {phase: _totals_json(totals) for phase, totals in player.phases.items()}}
        for player in done.players
    ]
    return {"players": players, "not_reviewed": done.left_out, "warnings": done.warnings}
