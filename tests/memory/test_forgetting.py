import math
from dataclasses import replace
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebbing.memory.records import Memory
from ebbing.memory.reinforcement import reinforced, unreinforced
from tests.times import START, day

MEMORY = Memory("id", "I row on Sundays", START, START, START, START)
draws = st.floats(1e-6, 1.0)


def test_retention_follows_the_papers_curve():
    assert replace(MEMORY, strength=5).retention(day(7)) == pytest.approx(0.756, abs=1e-3)
    assert MEMORY.retention(day(5)) == pytest.approx(1 / math.e)


def test_a_clock_that_went_backwards_counts_as_no_time():
    assert MEMORY.retention(day(-30)) == 1


@settings(derandomize=True, database=None)
@given(draws)
def test_nothing_fades_in_its_first_week_in_gentle_mode(draw):
    assert replace(MEMORY, draw=draw).state(day(7)) != "faded"


@settings(derandomize=True, database=None)
@given(draws, st.sampled_from(["gentle", "paper"]), st.floats(1, 50))
def test_a_memory_fades_on_the_day_it_says(draw, mode, strength):
    memory = replace(MEMORY, draw=min(draw, 0.99), mode=mode, strength=strength)
    assert memory.state(memory.fades_at - timedelta(minutes=1)) != "faded"
    assert memory.state(memory.fades_at + timedelta(minutes=1)) == "faded"


@pytest.mark.parametrize("change", [{"pinned": True}, {"mode": "off"}, {"lasting": True}])
def test_what_never_fades(change):
    memory = replace(MEMORY, **change)
    assert (memory.retention(day(9999)), memory.state(day(9999)), memory.fades_at) == (1, "active", None)


def test_in_paper_mode_even_a_name_fades():
    assert replace(MEMORY, lasting=True, mode="paper").state(day(99)) == "faded"


@pytest.mark.parametrize(("mode", "strength"), [("gentle", 3), ("paper", 4)])
def test_gentle_mode_gains_once_a_day_and_paper_mode_every_time(mode, strength):
    memory = replace(MEMORY, mode=mode)
    for at in (day(0), day(0), day(1)):
        memory = reinforced(memory, at)
    assert (memory.strength, memory.last_recalled_at) == (strength, day(1))


def test_a_recall_can_be_taken_back():
    assert unreinforced(reinforced(MEMORY, day(3)), day(3)) == MEMORY
