import os
import time
from dataclasses import replace

import numpy as np
import pytest

from ebbing import MemoryBank
from ebbing.bank.verification import verify
from ebbing.memory.blanks import without_blanks
from tests.disk import places_holding
from tests.times import START


def transcript(bank, chat_id):
    return [without_blanks(event.text, "_") for event in bank.chats.events(chat_id)]


def test_forget_takes_the_words_and_their_echoes_and_spares_the_other_fact(bank, tell, home):
    _, dog = tell("I'm vegetarian and my dog is called Miso. What's 2+2?", "Miso is a fine name! It is 4.")
    tell("Should Miso eat carrots?", "Yes, Miso may. Cut them small.")
    bank.chats.rename(tell.chat_id, "All about Miso")
    bank.reinforce([dog.memory.id])
    assert bank.chats.search("Miso")
    assert places_holding(home, "Miso")

    bank.forget(dog.memory.id)

    assert places_holding(home, "Miso") == verify(bank, "miso") == []
    assert [memory.text for memory in bank.memories()] == ["I'm vegetarian"]
    assert [text.replace("_.", "_") for text in transcript(bank, tell.chat_id)] == [
        "I'm vegetarian and _ What's 2+2?",
        "_ It is 4.",
        "Should _ eat carrots?",
        "_ Cut them small.",
    ]
    assert not any("Miso" in passage.event.text for passage in bank.chats.search("Miso"))


@pytest.mark.parametrize(
    ("message", "reply", "word"),
    [
        ("猫の名前はこむぎです", "こむぎちゃん、かわいいですね。", "こむぎ"),
        ("고양이 이름은 두부야", "두부라니 귀엽네요!", "두부"),
        ("我对花生过敏", "好的，我会避开花生。", "花生"),
    ],
)
def test_forget_reaches_echoes_in_every_language(bank, tell, home, message, reply, word):
    (change,) = tell(message, reply)
    bank.forget(change.memory.id)
    assert places_holding(home, word) == []


def test_the_vectors_of_blanked_messages_go_too(bank, tell):
    (change,) = tell("my landlord is Zoltan Vex")
    bank.chats.passages.embed_waiting()
    bank.forget(change.memory.id)
    assert bank.store.database.execute("SELECT count(*) FROM event_vectors").fetchone() == (0,)


def test_forget_takes_the_superseded_chain_and_the_revisions(bank, tell, home):
    tell("I live in Tartu", at=START)
    (moved,) = tell("I've moved to Lyon")
    bank.curation.edit(moved.memory.id, "I live in Grenoble")
    bank.forget(moved.memory.id)
    assert [places_holding(home, city) for city in ("Tartu", "Lyon", "Grenoble")] == [[], [], []]


def test_a_preview_lists_what_will_go_and_changes_nothing(bank, tell):
    (change,) = tell("my landlord is Zoltan Vex", "Noted: Zoltan Vex. Anything else?")
    lines = bank.erasure.preview([change.memory.id]).lines
    assert [(line.where, line.words) for line in lines] == [
        (f"memory {change.memory.id[:8]}", "my landlord is Zoltan Vex"),
        ("your message", "my landlord is Zoltan Vex"),
        ("a reply", "Noted: Zoltan Vex."),
    ]
    assert len(verify(bank, "Zoltan")) == 3


def test_one_row_among_ten_thousand_is_erased(bank, home):
    secret = bank.remember("my landlord is Zoltan Vex")
    vectors = np.random.default_rng(0).normal(size=(10_000, 384)).astype(np.float32)
    with bank.held():
        for number, vector in enumerate(vectors):
            bank.cache.put(replace(secret, id=f"row-{number}", text=f"I own book number {number}"), vector)
    bank.pin(secret.id)
    bank.store.table.purge()
    bank.unpin(secret.id)
    assert places_holding(home, "Zoltan")
    bank.forget(secret.id)
    assert places_holding(home, "Zoltan") == []
    with MemoryBank.open(home) as reopened:
        assert len(reopened.memories()) == 10_000


def test_files_dated_in_the_future_are_erased_too(bank, home):
    memory = bank.remember("my landlord is Zoltan Vex")
    bank.remember("I like figs")
    for path in home.rglob("*"):
        os.utime(path, (time.time() + 10**7,) * 2)
    bank.forget(memory.id)
    assert places_holding(home, "Zoltan") == []


def test_the_same_message_cannot_teach_it_again_but_the_user_can(bank, tell):
    (change,) = tell("my landlord is Zoltan Vex")
    (event,) = bank.chats.events(tell.chat_id)
    bank.forget(change.memory.id)
    assert bank.observe(event.text, source=event) == []
    bank.erasure.delete_chat(tell.chat_id)
    (again,) = bank.chats.add_events([replace(event, chat_id=bank.chats.create().id)], extract=True)
    assert "Zoltan" not in again.text
    assert bank.learning.catch_up() == []
    assert bank.observe(event.text)


@pytest.mark.parametrize("forget_learned", [False, True])
def test_deleting_a_chat(bank, tell, home, forget_learned):
    tell("I play the theremin", "What a quixotic choice.")
    bank.erasure.delete_chat(tell.chat_id, forget_learned=forget_learned)
    assert bank.chats.all() == places_holding(home, "quixotic") == []
    assert bool(places_holding(home, "theremin")) != forget_learned


@pytest.mark.parametrize(
    ("stored", "asked", "is_found"),
    [
        ("José Núñez", "Jose Nunez", True),
        ("Jose\u0301\nNunez", "JOSÉ NÚÑEZ", True),
        ("Łukasz Sørensen", "lukasz sorensen", True),
        ("Иван Петров", "иван петров", True),
        ("a.b (c) [d]-#", "A.B (C) [D]-#", True),
        ("$85,000", "85000", True),
        ("5550142", "555 0142", True),
        ("Frau Weiß", "frau weiss", True),
        ("Strauss", "Strauß", True),
        ("O’Keefe", "O'Keefe", True),
        ("Anne-Marie", "anne marie", True),
        ("5 cats", "-5 cats", False),
        ("Josh Nunez", "Jose Nunez", False),
        ("김민수", "기", False),
    ],
)
def test_verify_ignores_case_and_accents(bank, stored, asked, is_found):
    bank.chats.append(bank.chats.create().id, "user", f"ask {stored} today")
    assert [found.where[:12] for found in verify(bank, asked)] == ["your message"] * is_found


def test_verify_finds_a_text_left_in_an_old_version(bank):
    memory = bank.remember("my landlord is Zoltán Vex (no. 7-b)")
    with bank.store.locked():
        bank.store.table.delete(bank.scope, [memory.id])
    in_table, in_bytes = verify(bank, "zoltan vex (no. 7-b)")
    assert (in_table.where, in_bytes.where[:12]) == ("an old version of the memory table", "the bytes of")


def test_verify_names_another_profile_without_showing_its_words(bank, home):
    with MemoryBank.open(home, user="ana") as other:
        other.remember("my landlord is Zoltan Vex")
    assert [(found.where, found.words) for found in verify(bank, "Zoltan")] == [
        ("the profile ana of ebbing", "")
    ]


def test_a_message_that_was_never_linked_loses_only_the_memorys_words(bank):
    chat = bank.chats.create()
    bank.chats.append(chat.id, "user", "I'm vegetarian and my dog is called Miso")
    bank.forget(bank.remember("my dog is called Miso").id)
    assert transcript(bank, chat.id) == ["I'm vegetarian and _"]


def test_a_message_that_comes_back_masked_otherwise_keeps_no_forgotten_word(bank, tell):
    (change,) = tell("my landlord is Zoltan Vex")
    (event,) = bank.chats.events(tell.chat_id)
    bank.forget(change.memory.id)
    moved = replace(event, text=f"4242 4242 4242 4242 {event.text}")
    assert without_blanks(bank.chats.cleaned(moved).text) == ""


def test_a_forgotten_name_goes_from_a_later_plan_of_that_chat_and_the_plan_stays(bank, tell, home):
    tell("My tutor is Mr Vasquez")
    tell("i have a mock exam with vasquez on friday")
    tutor, plan = sorted(bank.memories(), key=lambda memory: memory.said_at)
    bank.forget(tutor.id)
    [left] = bank.memories()
    assert left.id == plan.id and "mock exam" in left.text
    assert not places_holding(home, "vasquez")
    assert bank.recall("when is my mock exam?")[0].memory.id == plan.id
