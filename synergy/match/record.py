"""The match's PGN file. It is also all that a resumed match needs."""

import datetime
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote

import chess
import chess.pgn

from synergy.errors import SynergyError
from synergy.formats.pgn import RawGame, game_text, raw_games
from synergy.formats.text import append, replacing
from synergy.health import Health
from synergy.match.tally import WHITE_HALF_POINTS, GameResult, Tally
from synergy.match.terms import Effort, Opening, Pairing, PlayedGame

VERSION = 1
FIRST_LINE = '[Event "Synergy match"]'


def _effort_tags(colour: str, effort: Effort) -> dict[str, str]:
    tags = {"CpuSeconds": effort.cpu, "Moves": effort.moves, "Nodes": effort.nodes}
    if effort.stops:
        tags["Stops"] = effort.stops
    return {colour + name: str(value) for name, value in tags.items()}


def _effort(tags: Mapping[str, str], colour: str) -> Effort:
    """Release 1.0 kept only the CPU."""
    counts = (int(tags.get(colour + name, 0)) for name in ("Moves", "Nodes", "Stops"))
    return Effort(float(tags[f"{colour}CpuSeconds"]), *counts)


class Expected(NamedTuple):
    """What the stored games of a contest must have: the digest of its engines' files, and each game's opening."""

    digest: str = ""
    opening_of: Callable[[int], Opening | None] = lambda _: None


class Record:
    """`contests` is by the id that stands for two sides and their terms, so games of two matches are never added up."""

    def __init__(self, path: Path, contests: Mapping[str, Expected]) -> None:
        self.path, self._contests = path, contests
        self.tallies = {match_id: Tally() for match_id in contests}
        self.earlier_health = Health()
        # The line of a last game that was cut off, and has been dropped.
        self.torn_at: int | None = None
        if path.exists():
            self._resume()
        append(path, "")

    def _resume(self) -> None:
        torn = None
        # Rewritten, because a kill may have torn the last game, and an editor may have changed the encoding.
        with replacing(self.path) as tidy:
            for game in raw_games(self.path):
                if torn:
                    raise self._foreign(torn)
                if game.result or not (game.text.startswith(FIRST_LINE) or FIRST_LINE.startswith(game.text)):
                    self._count(game)
                    tidy.write(game.text + "\n\n")
                else:
                    torn, self.torn_at = game, game.line

    def _foreign(self, game: RawGame) -> SynergyError:
        return SynergyError(
            f"{self.path}, line {game.line}: this is not a whole game of this match: the sides, their options, the "
            "clock or the openings differ. The file is left as it is. Give --pgn another name."
        )

    def _count(self, game: RawGame) -> None:
        tags = game.tags
        if tags.get("SynergyMatchVersion", str(VERSION)) != str(VERSION):
            raise SynergyError(f"{self.path} was written by a later Synergy. Update this one.")
        round_ = re.fullmatch(r"([1-9]\d{0,8})\.([12])", tags.get("Round", ""))
        match_id = tags.get("SynergyMatchId", "")
        if match_id not in self._contests or not round_ or game.result not in WHITE_HALF_POINTS:
            raise self._foreign(game)
        digest, opening_of = self._contests[match_id]
        if tags.get("SynergyEngines", digest) != digest:
            raise SynergyError(
                f"{self.path}, line {game.line}: an engine or its network has changed since this game. The file is "
                "left as it is. Give --pgn another name."
            )
        try:
            white, black = _effort(tags, "White"), _effort(tags, "Black")
            if stored := tags.get("SynergyHealth"):
                self.earlier_health.add(Health.from_json(json.loads(unquote(stored))))
        except (KeyError, TypeError, ValueError):
            raise self._foreign(game) from None
        number = 2 * (int(round_[1]) - 1) + int(round_[2]) - 1
        if (opening := opening_of(number)) and tags.get("SynergyOpeningId") != opening.id:
            raise self._foreign(game)
        termination, white_at_fault = tags.get("Termination", ""), tags.get("Forfeit") == "White"
        unplayed = tags.get("WhiteMoves") == tags.get("BlackMoves") == "0"
        self.tallies[match_id].add(number, GameResult(game.result, termination, white_at_fault, white, black, unplayed))

    def add(self, pairing: Pairing, played: PlayedGame) -> None:
        opening, (white, black) = pairing.opening, pairing.white_and_black
        start = opening.position()
        game = chess.pgn.Game.from_board(start.board)
        node = game.end()
        for move, comment in played.moves:
            node = node.add_variation(chess.Move.from_uci(move), comment=comment)
        node.comments.append(played.reason)
        game.headers.update(
            Event="Synergy match",
            Date=f"{datetime.date.today():%Y.%m.%d}",
            Round=f"{pairing.number // 2 + 1}.{pairing.number % 2 + 1}",
            # chess.js reads no tag with a double quote in it.
            White=white.name.replace('"', "'"),
            Black=black.name.replace('"', "'"),
            Result=played.result,
            TimeControl=str(pairing.control or "-"),
            Termination=played.termination,
            **_effort_tags("White", played.white),
            **_effort_tags("Black", played.black),
            SynergyMatchVersion=str(VERSION),
            SynergyMatchId=pairing.match_id,
            SynergyEngines=self._contests[pairing.match_id].digest,
            SynergyOpeningId=opening.id,
        )
        if played.health.sentences():
            counts = json.dumps(replace(played.health, settings=[]).as_json(), separators=(",", ":"))
            game.headers["SynergyHealth"] = quote(counts, safe=" ,:()")
        white_to_move = start.board.turn == (len(played.moves) % 2 == 0)
        if played.termination not in ("normal", "adjudication"):
            game.headers["Forfeit"] = "White" if white_to_move else "Black"
        append(self.path, f"{game_text(game)}\n\n")
        result = GameResult(
            played.result, played.termination, white_to_move, played.white, played.black, not played.moves
        )
        self.tallies[pairing.match_id].add(pairing.number, result)
