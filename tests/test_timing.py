"""Whole games of clock use, with no engines."""

import random

import pytest

from synergy.model import Limits
from synergy.pacing import TimeUse, even_time, highest_pace, lent_clock
from synergy.timing import Budget, budget_for

OVERHEAD = 0.03
CONTROLS = [(60, 0, None), (10, 0.1, None), (2, 0.02, None), (300, 3, None), (5400, 30, None), (60, 0, 40), (5, 0, 10)]


def simulate(base, increment, period, moves, spend, lag):
    """The lowest that the clock fell, and the share of all the time that was used."""
    clock, lowest, given = base, base, base
    for move in range(moves):
        to_go = period and period - move % period
        clock -= spend(budget_for(Limits(clock, increment, to_go), OVERHEAD)) + lag
        lowest = min(lowest, clock)
        added = (increment + (base if to_go == 1 else 0)) * (move < moves - 1)
        clock, given = clock + added, given + added
    return lowest, 1 - clock / given


def typical(seed=1):
    dice = random.Random(seed)
    return lambda budget: budget.thinking_time(dice.choice([1, 1, 1, 7 / 8, 6 / 8, 5 / 8, 4 / 8, 3 / 8]))


@pytest.mark.parametrize("control", CONTROLS)
def test_a_game_of_60_moves_uses_most_of_its_time(control):
    lowest, used = simulate(*control, 60, typical(), lag=0.002)
    assert lowest > 0 and used > (0.7 if control[2] != 40 else 0.6)


@pytest.mark.parametrize("control", CONTROLS)
def test_the_flag_never_falls_in_a_long_game_of_disputes(control):
    assert simulate(*control, 200, lambda budget: budget.thinking_time(1 / 8), lag=0.005)[0] > 0


@pytest.mark.parametrize("control", [control for control in CONTROLS if control[1]])
def test_the_flag_never_falls_when_every_move_takes_its_hard_limit(control):
    assert simulate(*control, 300, lambda budget: budget.hard, lag=0.005)[0] > 0


def test_disagreement_buys_time_within_the_hard_limit():
    budget = budget_for(Limits(60, 1), OVERHEAD)
    assert budget.thinking_time(1) < budget.soft < budget.thinking_time(0.5) <= budget.cutoff < budget.hard < 30


@pytest.mark.parametrize("movetime", [0.01, 0.1, 1, 60])
def test_movetime_includes_the_vote(movetime):
    budget = budget_for(Limits(movetime=movetime), OVERHEAD)
    assert 0 < budget.cutoff < budget.last_call < budget.hard < movetime


def test_a_lent_clock_keeps_the_overhead_back():
    assert lent_clock(Limits(10, 0.1), OVERHEAD, 1).left == pytest.approx(9.97)
    assert lent_clock(Limits(-1), OVERHEAD, 1).left > 0


def paced_game(base, increment, greed, moves=200):
    """Each move's pace and seconds, for a seat that takes `greed` soft limits of a whole clock."""
    clock, time_use, played = base, TimeUse(), []
    for number in range(1, moves + 1):
        limits = Limits(clock, increment)
        budget = budget_for(limits, OVERHEAD)
        pace = time_use.pace_for(even_time(budget, limits, OVERHEAD, number), budget, highest_pace(limits, OVERHEAD))
        seconds = min(pace * greed * budget.soft, budget.hard)
        time_use.observe(seconds, pace, budget)
        played.append((pace, seconds))
        clock -= seconds + 0.005
        assert clock > 0
        clock += increment
    return played


@pytest.mark.parametrize(("greed", "share"), [(1.5, 0.75), (2, 0.75), (3, 0.7)])
@pytest.mark.parametrize(("base", "increment"), [(4, 0.04), (60, 0.6), (300, 3)])
def test_a_greedy_seat_keeps_time_for_the_middlegame(base, increment, greed, share):
    seconds = [taken for _, taken in paced_game(base, increment, greed)]
    assert sum(seconds[25:35]) > share * sum(seconds[5:15])
    assert sum(seconds[:60]) > 0.85 * (base + 60 * increment)


@pytest.mark.parametrize(("base", "increment"), [(60, 0), (60, 0.001), (0.5, 10)])
def test_pacing_never_hurries_a_seat_into_losing_on_time(base, increment):
    assert all(0 < pace <= 1 for pace, _ in paced_game(base, increment, 2))


@pytest.mark.parametrize("limits", [Limits(60), Limits(60, 0.001), Limits(5, 0.6), Limits(60, 0.6, 40)])
def test_no_seat_is_urged_on_without_an_increment_and_a_reserve(limits):
    assert highest_pace(limits, OVERHEAD) == 1


def test_a_thrifty_seat_is_urged_on():
    paces = [pace for pace, _ in paced_game(60, 0.6, greed=0.8)]
    assert max(paces) == pytest.approx(1.3) == paces[40]


def test_one_stalled_move_does_not_starve_the_rest():
    time_use, budget = TimeUse(), Budget(1, 5)
    for seconds in (1, 1000):
        time_use.observe(seconds, 1, budget)
    assert time_use.pace_for(1, budget) == pytest.approx(2 / 3) and not time_use.ignores_clock


def test_the_first_move_of_a_game_sets_no_pace():
    time_use, budget = TimeUse(), Budget(1, 5)
    time_use.observe(3, 1, budget)
    assert time_use.pace_for(1, budget) == 1


def test_a_seat_that_once_stopped_by_itself_does_not_ignore_the_clock():
    time_use, budget = TimeUse(), Budget(1, 5)
    for seconds in [4, 4, 4, 4, 1] + [4] * 10:
        time_use.observe(seconds, 1, budget)
    assert not time_use.ignores_clock


@pytest.mark.parametrize("limits", [Limits(60, 0.6), Limits(8, 2), Limits(60, 0, 5)])
def test_a_seat_that_must_always_be_stopped_is_found_out_on_any_clock(limits):
    time_use, budget = TimeUse(), budget_for(limits, OVERHEAD)
    for _ in range(5):
        assert not time_use.ignores_clock
        time_use.observe(min(4 * budget.soft, budget.cutoff), 1, budget)
    assert time_use.ignores_clock


def test_a_tiny_increment_is_no_refill_even_with_no_overhead():
    assert highest_pace(Limits(60, 0.01), 0) == 1 < highest_pace(Limits(4, 0.04), 0)


def test_pondering_adds_to_an_even_time_too():
    limits = Limits(60, 1)
    alone, pondering = (even_time(budget_for(limits, OVERHEAD, on), limits, OVERHEAD, 9, on) for on in (False, True))
    assert pondering == pytest.approx(1.2 * alone)
