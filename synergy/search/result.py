"""From the seats' answers so far to a search's record."""

from collections.abc import Sequence

from synergy import options
from synergy.model import Ballot, Decision
from synergy.outcome import Absence, Outcome
from synergy.search.inquiry import Inquiry
from synergy.seats.seat import Seat, State
from synergy.voting.fallback import own_ballot
from synergy.voting.groups import won_by
from synergy.voting.ranking import ranked_lines


def emergency(inquiry: Inquiry) -> Decision:
    """A move that needs no vote: the deepest line that any seat printed, else one of our own."""
    for turn in sorted(inquiry.turns(), key=lambda turn: -turn.transcript.depth):
        if leaning := turn.leaning():
            return won_by([leaning], "fallback", f"no seat gave a ballot; this is seat {turn.seat}'s last line")
    moves = inquiry.limits.searchmoves or list(inquiry.position.board.legal_moves)
    ballot = own_ballot(inquiry.position.snapshot(), moves)
    return won_by([ballot], "fallback", "no seat gave a ballot; this move only counts material")


def outcome_of(inquiry: Inquiry, decision: Decision, ballots: Sequence[Ballot], seconds: float, final: bool) -> Outcome:
    """Seats with no ballot are named only in a `final` vote."""
    voted = {ballot.seat for ballot in ballots}
    absent = [seat for seat in inquiry.pool.seats if seat.number not in voted] if final else []
    transcripts = [turn.transcript for turn in inquiry.turns()]
    return Outcome(
        position=inquiry.position.snapshot(),
        limits=inquiry.limits,
        strategy=inquiry.settings[options.STRATEGY],
        seats=inquiry.pool.names,
        decision=decision,
        lines=ranked_lines(decision, ballots, inquiry.settings[options.MULTIPV], inquiry.position.board),
        ballots=tuple(ballots),
        absent=tuple(Absence(seat.number, _why_absent(inquiry, seat)) for seat in absent),
        faults=tuple(f"{seat.label} {seat.last_fault}" for seat in absent if seat.last_fault),
        nodes=sum(each.nodes for each in transcripts),
        tbhits=sum(each.tbhits for each in transcripts),
        seconds=seconds,
    )


def _why_absent(inquiry: Inquiry, seat: Seat) -> str:
    turn = next((turn for turn in reversed(inquiry.turns()) if turn.seat == seat.number), None)
    if turn and not turn.failed:
        outside = turn.ended and turn.answer and not turn.declined
        return "outside searchmoves" if outside else "gave no move" if turn.ended else "late"
    if turn or seat.state in (State.BACKING_OFF, State.DISABLED):
        return "failed"
    if seat.state is not State.READY:
        return "still starting" if seat.state is State.STARTING else "late"
    return seat.cannot_follow(inquiry.position) or "not asked"
