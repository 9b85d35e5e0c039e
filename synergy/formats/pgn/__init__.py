"""The one reader of games, and the one writer.

python-chess parses the moves, builds the tree and exports it. Alone, though, it ends a game at a blank line, drops `;`
comments and passes over text that it does not know, so that the German `Sf3` becomes the pawn move `f3`. So the text is
tidied for it first, and every piece is either understood, or named and kept.
"""

from synergy.formats.pgn.comments import prose, set_eval
from synergy.formats.pgn.reader import ParsedGame, parse_game, parse_moves
from synergy.formats.pgn.split import GameError, RawGame, raw_games
from synergy.formats.pgn.writer import game_text

__all__ = [
    "GameError",
    "ParsedGame",
    "RawGame",
    "game_text",
    "parse_game",
    "parse_moves",
    "prose",
    "raw_games",
    "set_eval",
]
