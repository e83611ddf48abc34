"""What reaches the prompt and the store in a turn. The model is scripted; the rest is real."""

import re
import threading
from dataclasses import replace

import pytest

from ebbing import EbbingError, MemoryBank
from ebbing.chat import prompt
from ebbing.chat.assistant import Assistant
from ebbing.chat.conversation import Conversation
from ebbing.chat.reflection import reflect
from ebbing.chat.steps import ForgetOffer, Recalled, Replied, Saved
from ebbing.errors import ModelError
from ebbing.settings import save_settings
from tests.disk import places_holding
from tests.fakes import FakeModel
from tests.times import START, day


def start(bank, *replies, context_size=4096, **options):
    model = FakeModel(*replies, context_size=context_size)
    return Conversation(Assistant(bank, model), **options), model


def turn(conversation, text, **options):
    return {type(step): step for step in conversation.send(text, **options)}


def test_a_turn_recalls_reinforces_and_saves(bank):
    dog = bank.remember("my dog is called Miso")
    chat, model = start(bank)
    steps = turn(chat, "I play the cello. What's my dog called?")
    assert steps[Recalled].memories == [dog]
    assert [change.memory.text for change in steps[Saved].changes] == ["I play the cello"]
    assert steps[Replied].event.receipt.recalled == (dog.id,)
    assert "Miso" in model.prompts[0][-1]["content"]
    assert bank.cache.get(dog.id).strength == dog.strength + 1


def test_the_prompt_only_grows_at_its_end_and_repeats_no_memory(bank):
    bank.remember("my dog is called Miso")
    chat, model = start(bank)
    turn(chat, "what's my dog called?")
    bank.pin(bank.remember("I keep hens").id)
    for text in ("never use emoji with me", "what's my dog's name?", "thanks"):
        turn(chat, text)
    for before, after in zip(model.prompts, model.prompts[1:], strict=False):
        assert after[: len(before)] == before
    assert model.prompt_text.count("Miso") == model.prompt_text.count("I keep hens") == 1


def test_advice_is_to_open_with_a_fact_and_a_plain_answer_is_not(bank):
    bank.remember("I'm allergic to peanuts")
    for text, opens in (("what am I allergic to?", False), ("what snack should I buy?", True)):
        chat, model = start(bank)
        turn(chat, text)
        assert "peanuts" in model.prompt_text and (prompt.HEED in model.prompt_text) == opens


def test_advice_gets_only_the_best_memories_and_one_that_may_replace_them(bank, monkeypatch):
    best, second, third, newer = (
        bank.remember(f"I own a {thing}") for thing in ("wok", "kiln", "bike", "cat")
    )
    found = [best, second, replace(newer, review=(second.id,)), third]
    monkeypatch.setattr("ebbing.chat.conversation.recall_with_agenda", lambda *_: list(found))
    for text, count in (("what should I cook tonight?", 3), ("what do I own?", 4)):
        recalled = turn(start(bank)[0], text)[Recalled].memories
        assert [memory.id for memory in recalled] == [memory.id for memory in found[:count]]


def test_the_model_is_told_when_nothing_is_remembered(bank):
    chat, model = start(bank)
    turn(chat, "what is the capital of Peru?")
    assert prompt.NOTHING not in model.prompt_text
    turn(chat, "what's my cat called?")
    assert prompt.ABOVE in model.prompt_text  # an earlier turn may hold the answer
    chat, model = start(bank)
    turn(chat, "what's my cat called?")
    assert prompt.NOTHING in model.prompt_text


def test_a_statement_that_is_close_to_a_question_is_not_met_with_i_dont_know(bank):
    chat, model = start(bank)
    turn(chat, "うちの犬の名前はきなこだよ")
    assert prompt.NOTHING_UNQUOTED not in model.prompt_text


def test_hi_on_an_empty_store_saves_nothing(bank):
    assert turn(start(bank)[0], "hi")[Saved].changes == bank.memories() == []


def test_a_fact_repeated_in_twenty_replies_is_still_one_memory(bank):
    chat, _ = start(bank, "I live in Lyon, you said.")
    turn(chat, "I live in Lyon")
    for _ in range(20):
        turn(chat, "where do I live?")
    assert len(bank.memories()) == 1


def test_pins_are_in_every_prompt_and_gain_nothing_by_it(bank):
    hens = bank.remember("I keep hens")
    bank.pin(hens.id)
    chat, model = start(bank)
    turn(chat, "what is 2+2?")
    assert "I keep hens" in model.prompts[0][0]["content"]
    assert bank.cache.get(hens.id).strength == hens.strength


def test_a_plan_is_not_shown_as_upcoming_a_month_later(bank):
    bank.observe("dentist tomorrow at 3", at=START)
    chat, model = start(bank)
    turn(chat, "when did I have the dentist?", at=day(30))
    assert "2026-03-11" in model.prompt_text
    assert "now in the past" in model.prompt_text


def test_a_forget_by_another_process_reaches_the_prompt_and_the_cache(bank, home):
    chat, model = start(bank, "Zoltan Vex, noted.", "It is Zoltan.", "Fine.")
    turn(chat, "my landlord is Zoltan Vex")
    turn(chat, "who is my landlord?")
    with MemoryBank.open(home) as other:
        other.forget(other.memories()[0].id)
    turn(chat, "what did I tell you about my landlord?")
    assert "Zoltan" not in model.prompt_text
    assert (model.wipes, places_holding(home, "Zoltan")) == (1, [])


def test_a_forget_takes_the_name_from_a_chat_where_it_was_recalled(bank, home):
    landlord = bank.remember("my landlord is Zoltan Vex")
    assert turn(start(bank, "Yes.")[0], "did I mention Zoltan?")[Recalled].memories
    bank.forget(landlord.id)
    assert places_holding(home, "Zoltan") == []


def test_a_forget_during_a_reply_reaches_that_reply(bank, home):
    landlord = bank.remember("my landlord is Zoltan Vex")

    def pieces(_):
        yield "It is "
        bank.forget(landlord.id)
        yield "Zoltan Vex. Anything else?"

    reply = turn(start(bank, pieces)[0], "who is my landlord?")[Replied].event
    assert reply.text.endswith("Anything else?")
    assert places_holding(home, "Zoltan") == []


def test_an_update_reaches_the_context_already_built(bank):
    bank.observe("I live in Tartu", at=START)
    chat, model = start(bank)
    turn(chat, "where do I live?")
    assert "Tartu" in model.prompt_text
    turn(chat, "I've moved to Lyon")
    turn(chat, "thanks")
    assert "Tartu" not in model.prompt_text


def test_past_chats_join_the_prompt_without_superseded_facts(bank, tell):
    tell(
        "I live in Tartu. Which ferry goes to Helsinki?",
        "From Tartu, go by bus first. Take the Viking ferry.",
    )
    tell("I've moved to Lyon")
    chat, model = start(bank)
    assert turn(chat, "what did we talk about regarding the ferry to Helsinki?")[Recalled].passages
    assert "Viking" in model.prompt_text
    assert "Tartu" not in model.prompt_text


def test_a_forget_request_offers_the_match_and_stores_nothing(bank):
    landlord = bank.remember("my landlord is Zoltan Vex")
    steps = turn(start(bank)[0], "forget that my landlord is Zoltan Vex")
    assert (list(steps), steps[ForgetOffer].memories) == ([ForgetOffer], [landlord])
    assert (bank.chats.all(), bank.memories()) == ([], [landlord])


def test_three_hundred_turns_with_two_hundred_pins_go_on(bank):
    with bank.held():
        for number in range(200):
            bank.pin(bank.remember(f"I own a vintage radio numbered {number}").id)
    chat, model = start(bank, "Here is a fairly wordy answer to that.", context_size=1024)
    for number in range(300):
        steps = turn(chat, f"explain chapter {number} of the volcano handbook")
    left_out = steps[Recalled].left_out
    assert 0 < len(left_out) < 200
    assert not any(f"{memory.text} " in model.prompt_text for memory in left_out)
    assert "volcano" in model.prompts[-1][0]["content"]  # the running summary
    assert len({str(messages[0]) for messages in model.prompts}) < 40  # old turns drop in large steps

    resumed = Conversation(Assistant(bank, model), chat.transcript.chat_id)
    turn(resumed, "and the next?")
    assert "chapter 299" in model.prompt_text


def test_a_message_too_large_is_refused_with_its_size_and_not_stored(bank):
    chat, _ = start(bank, context_size=512)
    with pytest.raises(EbbingError, match="This message is 1,000 tokens long"):
        turn(chat, "word " * 1000)
    assert bank.chats.all() == []
    assert turn(chat, "word " * 300)[Replied].event


def test_a_model_that_fails_leaves_no_half_turn(bank):
    with pytest.raises(ModelError):
        turn(start(bank, ModelError("llama.cpp crashed"))[0], "I play the cello")
    assert bank.chats.all() == bank.memories() == []


def test_a_stopped_reply_keeps_its_words_and_the_facts(bank):
    stop = threading.Event()

    def pieces(_):
        yield "So far"
        stop.set()
        yield " and beyond"

    steps = turn(start(bank, pieces)[0], "I play the cello", stop=stop)
    assert (steps[Replied].event.text, len(bank.memories())) == ("So far", 1)


def test_thinking_is_never_stored(bank, home):
    steps = turn(start(bank, "<think>quixotic musing</think>Hello.")[0], "hi")
    assert (steps[Replied].event.text, places_holding(home, "quixotic")) == ("Hello.", [])


def test_taking_back_a_turn_takes_back_what_it_saved_and_reinforced(bank):
    dog = bank.remember("my dog is called Miso")
    chat, _ = start(bank)
    turn(chat, "hello")
    turn(chat, "I play the cello. What's my dog called?")
    chat.take_back(chat.transcript.events()[2].id, instead="hello again")
    assert bank.memories() == [dog]
    assert [event.text for event in chat.transcript.events()] == ["hello", "Noted."]


def test_taking_back_an_old_turn_leaves_it_in_no_summary_or_journal(bank):
    model = FakeModel(context_size=512)
    chat = Conversation(Assistant(bank, model))
    for number in range(8):
        turn(chat, f"Explain how quasar {number} shines. " + "Go slowly please. " * 20)
    reflect(bank, None)
    assert chat.transcript.dropped()[1] and bank.journal.entries()
    chat.take_back(chat.transcript.events()[2].id, instead="thanks")
    turn(chat, "thanks")
    assert re.findall(r"quasar \d", model.prompt_text) == ["quasar 0"]
    assert bank.cache.linked("derived") == []


def test_an_incognito_chat_recalls_but_writes_nothing(bank, home):
    dog = bank.remember("my dog is called Miso")
    files = {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    chat, model = start(bank, "Miso.", incognito=True)
    assert turn(chat, "I play the cello. What's my dog called?")[Recalled].memories == [dog]
    turn(chat, "thanks")
    assert "cello" in model.prompt_text
    assert files == {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}
    bank.forget(dog.id)
    turn(chat, "and now?")
    assert "Miso" not in model.prompt_text


def test_the_persona_is_an_editable_template(home):
    save_settings(persona="pirate")
    (home / "templates").mkdir()
    (home / "templates" / "persona-pirate.txt").write_text("Arr, $today. It costs $5 {x}.", encoding="utf-16")
    with MemoryBank.open(home) as bank:
        chat, model = start(bank)
        turn(chat, "hi", at=START)
    assert model.prompts[0][0]["content"] == "Arr, Tuesday 2026-03-10. It costs $5 {x}."
