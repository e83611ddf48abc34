import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebbing.memory.consolidation import Claim, Decision, Known, clear_cache, decide, slots
from ebbing.memory.consolidation.reading import read
from ebbing.memory.records import Memory
from ebbing.runtime.embedder import shared_embedder

START = datetime(2026, 3, 1, tzinfo=UTC)
LATER = START + timedelta(days=30)


def known(text, vector, at=START):
    return Known(Memory(text, text, at, at, at, at), vector)


def decision(*facts, at=LATER, message=""):
    """What the last fact does to the others."""
    *vectors, vector = shared_embedder().embed(facts)
    return decide(Claim(facts[-1], vector, at, message), list(map(known, facts, vectors)))


def texts(memories):
    return [memory.text for memory in memories]


def stories(heading):
    sections = (Path(__file__).parent / "consolidation_stories.txt").read_text("utf-8").split("\n== ")
    return next(section for section in sections if section.startswith(heading)).strip().splitlines()[1:]


def facts_of(story):
    *earlier, message = story.removeprefix("? ").split(" // ")
    marked = re.search(r"\[(.*)\]", message)
    return [*earlier, marked[1] if marked else message], re.sub(r"[\[\]]", "", message)


def outcome(story, vectors):
    (*earlier, fact), message = facts_of(story)
    memories = [known(text, vectors[text], START + timedelta(days=day)) for day, text in enumerate(earlier)]
    decided = decide(Claim(fact, vectors[fact], LATER, message), memories)
    if decided.replaces:
        return "replaces" if texts(decided.replaces) == earlier[:1] else "replaces another"
    return "repeats" if decided.repeats else "stands beside"


@pytest.mark.parametrize("expected", ["replaces", "stands beside", "repeats"])
def test_only_the_stories_marked_as_misses_go_wrong(expected):
    told = stories(expected)
    facts = sorted({fact for story in told for fact in facts_of(story)[0]})
    vectors = dict(zip(facts, shared_embedder().embed(facts), strict=True))
    wrong = [story for story in told if outcome(story, vectors) != expected]
    assert wrong == [story for story in told if story.startswith("? ")]


@pytest.mark.parametrize(
    ("old", "new"),
    [("I live in Tartu", "I've moved to Lyon"), ("I love running", "I don't like running any more")],
)
def test_a_contradiction_replaces(old, new):
    assert texts(decision(old, new).replaces) == [old]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I work at Norvale", "I volunteer at the library"),
        ("my locker is 318", "my flat is 381"),
        ("I'm allergic to shellfish", "my coworker Dana is allergic to shellfish"),
        ("my coworker Dana is allergic to shellfish", "I'm allergic to shellfish"),
        ("I'm allergic to peanut oil", "I'm allergic to peanuts"),
    ],
)
def test_look_alikes_both_stay(old, new):
    assert decision(old, new) == Decision()


def test_a_fact_said_again_is_a_repeat():
    assert decision("고양이 이름은 두부야", "고양이 이름은 두부야!").repeats.text == "고양이 이름은 두부야"


def test_more_detail_is_never_a_repeat():
    assert decision("I live in Lyon", "I live in Lyon, in the Croix-Rousse").repeats is None


@pytest.mark.parametrize("current", ["I live in Lyon", "I've moved to Lyon"])
def test_a_late_arrival_names_the_newer_fact_that_it_conflicts_with(current):
    late = decision(current, "I live in Oslo", at=datetime(2023, 5, 1, tzinfo=UTC))
    assert texts(late.replaces) == [current]


def test_a_late_arrival_is_judged_in_the_order_said():
    facts = ("I play squash", "I gave up squash")
    assert decision(*facts).replaces
    assert not decision(*facts, at=START - timedelta(days=400)).replaces


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("My dog is called Rolo", "My dog is called Fig"),
        ("I'm a nurse", "I'm a photographer"),
        ("I live in Ghent", "I'm moving to Leuven next month"),
    ],
)
def test_an_unsure_pair_is_kept_and_flagged(old, new):
    decided = decision(old, new)
    assert (texts(decided.doubts), decided.replaces) == ([old], ())


def test_a_memory_that_says_something_else_too_is_not_replaced():
    decided = decision("I live in Ghent and work at Quillon", "I moved to Leuven")
    assert decided.doubts and not decided.replaces


def test_facts_of_one_message_leave_each_other_alone():
    facts = ("I work at Quillon", "I work at the hospice")
    assert decision(*facts, at=START, message=" and ".join(facts)) == Decision()
    assert decision(*facts, at=START, message=facts[1]).replaces


def test_a_neighbouring_clause_lends_its_cue_only_if_it_says_nothing_else():
    facts = ("My dog is called Rolo", "my dog is called Rollo")
    assert decision(*facts, message=f"Oops, typo: {facts[1]}").replaces
    assert not decision(*facts, message=f"I moved to Porto, {facts[1]}").replaces


@pytest.mark.parametrize(
    "text", ["I live in Tartu", "we moved to Lyon", "札幌に住んでいます", "대전에 살아요", "我搬到苏州了"]
)
def test_slots_are_the_same_in_every_language(text):
    assert slots(text) == ("self:home",)


def test_slots_tell_whose_attribute_it_is_and_hold_none_of_the_users_words():
    assert slots("My sister Ilka lives in Bergen") == ("sister:home", "sister")


def test_an_ending_finds_the_slot_that_it_ends():
    assert set(slots("I quit my job")) & set(slots("I work at Quillon"))


def test_clearing_the_cache_leaves_no_text():
    slots("my landlord is Zoltan Vex")
    clear_cache()
    assert read.cache_info().currsize == 0


PIECES = """my |I |is |not |moved to |now|sister |1|2:30|(2026-03-11)|, |'s |İ|²
|は|やめた|은 |살아|我|换成|*|^|#|\0"""
TEXTS = st.text() | st.lists(st.sampled_from(PIECES.split("|"))).map("".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(TEXTS, TEXTS)
def test_any_text_gets_at_most_one_outcome(old, new):
    vector = np.ones(4, dtype=np.float32) / 2
    decided = decide(Claim(new, vector, LATER, f"{old} {new}"), [known(old, vector)])
    assert bool(decided.repeats) + len(decided.replaces) + len(decided.doubts) <= 1
    assert len(slots(new)) <= 6
