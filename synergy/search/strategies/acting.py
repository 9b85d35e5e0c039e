"""The acting arbiter: the arbiter itself, or whoever stands in when it fails, is still starting or is too far away."""

from collections.abc import Callable, Sequence

from synergy.clock import now
from synergy.model import Ballot
from synergy.pacing import LONGEST_THOUGHT, lent_clock
from synergy.search.inquiry import Inquiry
from synergy.search.round import Round
from synergy.seats.seat import Seat, State

STOP_GRACE = 0.05


class ActingArbiter:
    """Unless it is `patient`, a seat that is still starting is passed over."""

    def __init__(self, inquiry: Inquiry) -> None:
        self.seat: Seat | None = None
        self.patient = True
        self._inquiry = inquiry
        self._searches: list[Round] = []

    def candidates(self, until: float | None = None) -> list[Seat]:
        """Best first. One that could not answer by `until` comes last."""

        def unfit(seat: Seat) -> bool:
            too_far = until is not None and 2 * seat.round_trip > max(until - now(), 0)
            return too_far or not (self.patient or seat.state is State.READY)

        return sorted(self._inquiry.present(self._inquiry.pool.stand_ins()), key=unfit)

    def own(self, ballots: Sequence[Ballot]) -> Ballot | None:
        number = (self.seat or self._inquiry.pool.arbiter).number
        return next((ballot for ballot in ballots if ballot.seat == number), None)

    async def search(
        self,
        until: float | None,
        end: float | None,
        *,
        nodes: int | None = None,
        pace: float | None = None,
        break_off: tuple[float, Callable[[], object]] | None = None,
    ) -> None:
        """If the seat fails, the next one takes over for as long as `end` allows.

        `break_off` is a moment, and the condition on which the search ends then.
        """
        inquiry, tried = self._inquiry, set()
        allowed = None if until is None else until - now()
        while seat := next((seat for seat in self.candidates(until) if seat not in tried), None):
            self.seat = seat
            clock = None if pace is None else lent_clock(inquiry.limits, inquiry.overhead + seat.round_trip, pace)
            if clock and until is not None and clock.left < seat.habits.shortest_clock:
                clock, until = None, now() + (until - now()) / LONGEST_THOUGHT
            search = inquiry.ask([seat], until, nodes=nodes, clock=clock)
            self._searches.append(search)
            if break_off and now() < break_off[0] and not await search.wait(break_off[0]) and break_off[1]():
                search.stop(STOP_GRACE)
            await search.wait()
            if any(turn.ballot() for turn in search.turns):
                return
            tried.add(seat)
            if end is not None and allowed is not None:
                if now() >= end:
                    return
                until = min(now() + allowed / (1 if pace is None else LONGEST_THOUGHT), end)

    def lost_line(self) -> Ballot | None:
        """An arbiter that fails or is late has often seen further than its stand-in has time to."""
        if not self._searches or not self._searches[-1].done:
            return None
        turns = [turn for turn in self._inquiry.turns() if turn.ballot()]
        lost = [
            turn
            for search in self._searches
            for turn in search.turns
            if not turn.answer or (turn.ballot() and self.seat and turn.seat != self.seat.number)
        ]
        longest = max([*reversed(turns), *lost], key=lambda turn: turn.transcript.nodes, default=None)
        return longest.leaning() if longest and longest in lost else None
