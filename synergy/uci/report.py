"""What Synergy tells the GUI, as text."""

from collections.abc import Sequence
from typing import Any

import chess
from chess.engine import Score

from synergy import options
from synergy.model import Ballot, Line
from synergy.options import EMPTY, Option, Settings
from synergy.position import playable_pv
from synergy.scores import pooled_wdl
from synergy.search.search import Outcome
from synergy.voting.fallback import own_ballot
from synergy.voting.ranking import ranked_groups


def info_string(text: str) -> str:
    return "info string " + " ".join(text.splitlines())


def declaration(option: Option[Any], settings: Settings) -> str:
    head, value = f"option name {option.name} type {option.kind}", settings[option]
    if option.kind == "button":
        return head
    if option.kind == "check":
        return f"{head} default {str(value).lower()}"
    if option.kind == "spin":
        return f"{head} default {value} min {option.low} max {option.high}"
    return f"{head} default {value or EMPTY}" + "".join(f" var {choice}" for choice in option.choices)


def score_text(score: Score) -> str:
    return f"cp {score.score()}" if score.mate() is None else f"mate {score.mate()}"


def game_over_line(board: chess.Board, settings: Settings) -> str:
    score, wdl = ("mate 0", "0 0 1000") if board.is_check() else ("cp 0", "0 1000 0")
    return f"info depth 0 score {score}" + (f" wdl {wdl}" if settings[options.SHOW_WDL] else "")


class Reporter:
    """The lines of one search."""

    def __init__(self, board: chess.Board, settings: Settings, names: Sequence[str]) -> None:
        self._board, self._settings, self._names = board, settings, names
        self._depth = 1
        self._shown: object = None

    def progress(self, outcome: Outcome) -> list[str]:
        """The provisional lines, or nothing if the GUI has seen them."""
        groups = ranked_groups(outcome.decision, outcome.ballots, self._settings[options.MULTIPV])
        showing = [group[0].line for group in groups]
        if showing == self._shown:
            return []
        self._shown = showing
        return self._scored_lines(outcome, groups)[0]

    def final(self, outcome: Outcome) -> list[str]:
        decision = outcome.decision
        said = {ballot.seat: self._ballot_text(ballot) for ballot in outcome.ballots}
        said |= {seat: f"no ballot ({why})" for seat, why in outcome.absent.items()}
        votes = [f"info string seat {seat} {self._names[seat - 1]}: {said[seat]}" for seat in sorted(said)]
        groups = ranked_groups(decision, outcome.ballots, self._settings[options.MULTIPV])
        scored, pv = self._scored_lines(outcome, groups)
        move = decision.move.uci()
        reply = pv[1:2] if len(pv) > 1 else self._expected_reply(groups[0])
        return [
            *votes,
            f"info string {decision.rule}: {move}, {decision.reason}",
            *scored,
            f"bestmove {move} ponder {reply[0].uci()}" if reply else f"bestmove {move}",
        ]

    @staticmethod
    def _ballot_text(ballot: Ballot) -> str:
        return f"{ballot.move.uci()} {score_text(ballot.line.score) if ballot.line else 'unscored'}"

    def _expected_reply(self, backers: Sequence[Ballot]) -> list[chess.Move]:
        for ballot in backers:
            for text in (*(ballot.line.pv[1:2] if ballot.line else ()), ballot.ponder):
                if text and (reply := playable_pv(self._board, (ballot.move.uci(), text))[1:]):
                    return reply
        return []

    def _scored_lines(self, outcome: Outcome, groups: Sequence[Sequence[Ballot]]) -> tuple[list[str], list[chess.Move]]:
        """A complete set in rank order, and the first line's PV."""
        lines = [self._line_of(group[0]) for group in groups]
        # One depth that never falls: En Croissant drops any other set, and each seat counts depth in its own way.
        self._depth = max(self._depth, lines[0].depth)
        milliseconds = max(1, round(outcome.seconds * 1000))
        totals = (
            f"nodes {outcome.nodes} nps {outcome.nodes * 1000 // milliseconds} "
            f"tbhits {outcome.tbhits} time {milliseconds}"
        )
        texts, pvs = [], []
        for rank, (group, line) in enumerate(zip(groups, lines, strict=True), 1):
            score = score_text(line.score)
            if self._settings[options.SHOW_WDL]:
                wdl = pooled_wdl(line, group, self._board)
                score += f" wdl {wdl.wins} {wdl.draws} {wdl.losses}"
            pvs.append(playable_pv(self._board, line.pv))
            texts.append(
                f"info depth {self._depth} seldepth {max(line.seldepth, self._depth)} multipv {rank} "
                f"score {score} {totals} pv {' '.join([move.uci() for move in pvs[-1]])}"
            )
        return texts, pvs[0]

    def _line_of(self, ballot: Ballot) -> Line:
        # GUIs want a score with every move. Where no seat gave one, the material count stands in.
        line = ballot.line or own_ballot(self._board, [ballot.move]).line
        assert line is not None
        return line
