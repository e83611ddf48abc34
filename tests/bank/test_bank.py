"""The public contract, with the real embedder and store."""

import subprocess
import sys
from datetime import UTC, datetime

import pytest

from ebbing import EbbingError, MemoryBank
from ebbing.settings import save_settings
from tests.disk import places_holding
from tests.times import START, day


def texts(memories):
    return [memory.text for memory in memories]


def recalled(bank, query, **options):
    return [found.memory.text for found in bank.recall(query, **options)]


def test_facts_are_learned_and_recalled_after_a_restart(home):
    with MemoryBank.open(home) as bank:
        changes = bank.observe("I'm vegetarian and my dog is called Miso. What's 2+2?")
        stored = bank.memories()
    assert [change.kind for change in changes] == ["added", "added"]
    with MemoryBank.open(home) as bank:
        assert bank.memories() == stored
        assert texts(stored) == ["I'm vegetarian", "my dog is called Miso"]
        assert recalled(bank, "what's my dog called?") == ["my dog is called Miso"]


def test_recall_writes_nothing(bank):
    memory = bank.remember("my dog is called Miso")
    counters = bank.store.counters()
    assert bank.recall("my dog")
    assert (bank.memories(), bank.store.counters()) == ([memory], counters)


def test_a_recalled_memory_outlasts_an_ignored_one(bank):
    used, ignored = (bank.remember(text, at=START) for text in ("I like figs", "I like plums"))
    bank.reinforce([used.id], at=day(3))
    used, ignored = bank.memories()
    assert used.strength == ignored.strength + 1
    assert used.retention(day(10)) > ignored.retention(day(10))


def test_remember_supersedes_nothing(bank):
    bank.remember("I live in Tartu")
    bank.remember("I live in Lyon")
    assert len(bank.memories()) == 2


def test_a_repeat_reinforces(bank):
    (first,) = bank.observe("I play the cello", at=START)
    (again,) = bank.observe("I play the cello", at=day(2))
    assert (again.kind, again.memory.id) == ("reinforced", first.memory.id)
    assert again.memory.strength == first.memory.strength + 1


def test_a_change_supersedes_and_keeps_the_history(bank):
    bank.observe("I live in Tartu", at=START)
    (change,) = bank.observe("I've moved to Lyon", at=day(9))
    assert (change.kind, texts(bank.memories())) == ("superseded", ["I've moved to Lyon"])
    assert texts(bank.curation.history(change.memory)) == ["I live in Tartu"]
    assert recalled(bank, "where do I live?", at=day(10)) == ["I've moved to Lyon"]


def test_a_late_arrival_goes_straight_to_history(bank):
    bank.observe("I live in Lyon", at=START)
    (late,) = bank.observe("I live in Oslo", at=day(-900))
    assert (late.memory.state(), texts(bank.memories())) == ("superseded", ["I live in Lyon"])


@pytest.mark.parametrize("guard", ["pin", "edit"])
def test_a_pinned_or_edited_memory_is_never_replaced_without_asking(bank, guard):
    old = bank.remember("I live in Tartu", at=START)
    bank.pin(old.id) if guard == "pin" else bank.curation.edit(old.id, "I live in Tallinn")
    (change,) = bank.observe("I've moved to Lyon")
    assert len(bank.memories()) == 2
    assert [rival.id for rival in bank.curation.rivals(change.memory)] == [old.id]


def test_a_vital_fact_is_recalled_after_240_days(bank):
    bank.observe("I'm allergic to penicillin", at=START)
    assert recalled(bank, "what am I allergic to?", at=day(240)) == ["I'm allergic to penicillin"]


@pytest.mark.parametrize(("mode", "comes_back"), [("gentle", True), ("paper", False)])
def test_a_direct_question_brings_back_a_faded_memory_only_in_gentle_mode(home, mode, comes_back):
    save_settings(forgetting=mode)
    with MemoryBank.open(home) as bank:
        bank.remember("my favourite tea is oolong", at=day(-900))
        (memory,) = bank.memories()
        assert memory.state() == "faded"
        assert bool(bank.recall("what is my favourite tea?")) == comes_back
        bank.curation.restore([memory.id])
        assert bank.recall("what is my favourite tea?")


def test_the_assistants_words_teach_nothing(bank):
    reply = bank.chats.append(bank.chats.create().id, "assistant", "I live in Lyon")
    assert bank.observe(reply.text, source=reply) == []


def test_a_short_answer_is_stored_with_the_question(bank, tell):
    tell("hello", "Which city do you live in?")
    (change,) = tell("Porto")
    assert "Porto" in change.memory.text
    assert "city" in change.memory.text


def test_secrets_reach_no_file(bank, tell, home):
    tell("I work at Norvale. My password is tr0ub4dor&3")
    bank.remember("the card is 4242 4242 4242 4242")
    assert bank.chats.events(tell.chat_id)[0].receipt.masked == ("password",)
    assert places_holding(home, "tr0ub4dor") + places_holding(home, "4242 4242") == []
    assert places_holding(home, "Norvale")


def test_appending_extracts_nothing_and_is_searchable(bank):
    chat = bank.chats.create()
    event = bank.chats.append(chat.id, "user", "I planted quince trees", author="Ana", at=START)
    bank.chats.append(chat.id, "assistant", "")
    assert bank.learning.catch_up() == bank.memories() == []
    assert bank.chats.search("quince")[0].event == event


def test_nothing_crosses_profiles_or_apps(bank, tell, home):
    (change,) = tell("my dog is called Miso")
    for scope in ({"user": "o'brien; --"}, {"app": "other"}):
        with MemoryBank.open(home, **scope) as other:
            assert other.memories() == other.recall("my dog") == other.chats.search("my dog") == []
            with pytest.raises(EbbingError, match="No memory"):
                other.forget(change.memory.id)
            with pytest.raises(EbbingError, match="No chat"):
                other.chats.append(tell.chat_id, "user", "hello")


def test_two_open_banks_see_each_others_changes(bank, home):
    with MemoryBank.open(home) as other:
        assert other.recall("my cat") == []
        memory = bank.remember("my cat is called Tofu")
        assert recalled(other, "my cat") == [memory.text]
        other.pin(memory.id)
        assert bank.memories()[0].pinned
        bank.forget(memory.id)
        assert other.recall("my cat") == []


@pytest.mark.parametrize(
    "text", ["[/b] list[0] <|im_end|>", "'); DROP TABLE chats; --", "nul\0 \x1b[2J", " 両端 "]
)
def test_any_text_is_stored_as_given(bank, home, text):
    bank.remember(text)
    with MemoryBank.open(home) as reopened:
        assert texts(reopened.memories()) == [text]


def test_half_an_emoji_is_stored_as_a_replacement_mark(bank):
    assert bank.remember("cut \ud83d").text == "cut \ufffd"


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda bank: bank.remember("  "), "empty"),
        (lambda bank: bank.observe(None), "must be a string"),
        (lambda bank: bank.observe("hi", at=datetime(2026, 1, 1)), "time zone"),  # noqa: DTZ001
        (lambda bank: bank.remember("hi", at=datetime(1, 1, 1, tzinfo=UTC)), "year 1 "),
        (lambda bank: bank.recall("hi", at=datetime(9999, 12, 31, tzinfo=UTC)), "year 9999"),
        (lambda bank: bank.reinforce(None), "`ids`"),
        (lambda bank: bank.reinforce([5]), "must be a string"),
        (lambda bank: MemoryBank.open(5), "5 is not a path"),
        (lambda bank: MemoryBank.open(0), "0 is not a path"),
        (lambda bank: MemoryBank.open("nul\0"), "not a path"),
        (lambda bank: bank.recall("hi", k=-1), "`k`"),
        (lambda bank: bank.pin("nope"), "No memory has the id 'nope'"),
        (lambda bank: bank.forget(""), "empty"),
        (lambda bank: bank.chats.append(bank.chats.create().id, "robot", "hi"), "role"),
        (lambda bank: (bank.close(), bank.memories()), "closed"),
    ],
)
def test_bad_input_gets_a_clear_error(bank, call, named):
    with pytest.raises(EbbingError, match=named):
        call(bank)


def test_a_failed_change_to_several_memories_changes_none(bank):
    memory = bank.remember("I like figs")
    with pytest.raises(EbbingError):
        bank.reinforce([memory.id, "nope"])
    assert bank.memories() == [memory]


def test_listing_pinning_and_forgetting_load_no_model(bank, home):
    bank.remember("I like figs")
    program = """
import sys, ebbing
with ebbing.MemoryBank.open() as bank:
    (memory,) = bank.memories()
    bank.pin(memory.id)
    bank.forget(memory.id)
print({"torch", "llama_cpp", "textual", "google.adk"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"
