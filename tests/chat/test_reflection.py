import threading
from datetime import timedelta

import pytest

from ebbing.chat.assistant import Assistant
from ebbing.chat.conversation import Conversation
from ebbing.chat.reflection import reflect
from ebbing.memory.clock import local_day
from ebbing.settings import save_settings
from tests.disk import places_holding
from tests.fakes import FakeModel
from tests.times import START, day


def journal(bank):
    return [entry.text for entry in bank.journal.entries()]


def prompt_for(bank, text, at):
    model = FakeModel()
    list(Conversation(Assistant(bank, model)).send(text, at=at))
    return model.prompt_text


def test_the_starter_writes_each_missed_day_once(ebbing, bank, tell):
    save_settings(model="starter")
    tell("I passed my driving test! I'm so happy.", at=START)
    tell("I adopted a cat called Pickle.", at=day(2))
    assert "Days written: 2" in ebbing("reflect").out
    latest, first = bank.journal.entries()
    assert (first.due, latest.due) == (local_day(START), local_day(day(2)))
    assert ("driving test" in first.text, "Pickle" in latest.text) == (True, True)
    assert bank.journal.overview().text and bank.journal.portrait().text
    assert "up to date" in ebbing("reflect").out
    assert len(bank.memories()) == 2


def test_an_unsupported_sentence_is_dropped(bank, tell):
    tell("I passed my driving test", at=START)
    reflect(
        bank,
        FakeModel(
            "The user passed their driving test. The user flew to Paris.", "The user is proud of the test."
        ),
    )
    assert journal(bank) == ["The user passed their driving test.\nMood: The user is proud of the test."]


@pytest.mark.parametrize("answer", ["", '{"summary": "The user pass', "As an AI, I cannot help with that."])
def test_key_sentences_stand_when_the_model_gives_nothing_usable(bank, tell, answer):
    tell("Hi! I passed my driving test.", at=START)
    facts = bank.memories()
    reflect(bank, FakeModel(answer))
    assert (journal(bank), bank.memories()) == (["I passed my driving test."], facts)


def test_a_day_that_grew_is_rewritten_unless_the_user_edited_or_erased_it(bank, tell):
    for number in range(3):
        tell("I watered the tomatoes", at=day(number))
    reflect(bank, None)
    _, edited, erased = bank.journal.entries()
    bank.curation.edit(edited.id, "My own words.")
    bank.forget(erased.id)
    for number in range(3):
        tell("I painted the fence", at=day(number) + timedelta(minutes=1))
    assert reflect(bank, None) == 1
    assert journal(bank) == ["I watered the tomatoes\nI painted the fence", "My own words."]


def test_an_erased_portrait_waits_for_news(bank, tell):
    tell("I love hiking in the mountains")
    reflect(bank, None)
    bank.forget(bank.journal.portrait().id)
    reflect(bank, None)
    assert bank.journal.portrait() is None


def test_it_gives_way_and_lets_a_chat_under_way_settle(bank, tell):
    tell("I passed my driving test", at=day(9999))
    stop = threading.Event()
    stop.set()
    assert (reflect(bank, FakeModel(), stop=stop), journal(bank)) == (0, [])
    assert reflect(bank, None, quiet_for=timedelta(minutes=5)) == 1
    tell("I painted the fence", at=day(9999))
    assert reflect(bank, None, quiet_for=timedelta(minutes=5)) == 0


def test_a_forget_reaches_the_journal_and_the_portrait(bank, tell, home):
    (landlord,) = tell("My landlord is Zoltan Vex.")
    tell("I love hiking in the mountains.")
    reflect(bank, FakeModel("The user's landlord is Zoltan Vex. The user loves hiking."))
    assert "Zoltan" in bank.journal.portrait().text
    bank.forget(landlord.memory.id)
    assert places_holding(home, "Zoltan") == []
    assert "loves hiking" in journal(bank)[0]


def test_work_in_flight_cannot_bring_back_a_forgotten_fact(bank, tell, home):
    (landlord,) = tell("My landlord is Zoltan Vex.")

    def forget_meanwhile(_):
        bank.forget(landlord.memory.id)
        return "The user's landlord is Zoltan Vex."

    assert reflect(bank, FakeModel(forget_meanwhile, "")) == 0
    assert places_holding(home, "Zoltan") == []


def test_deleting_a_chat_takes_what_was_written_about_it(bank, tell, home):
    tell("Which quixotic novels are worth reading?")
    reflect(bank, None)
    bank.erasure.delete_chat(tell.chat_id)
    assert places_holding(home, "quixotic") == []


def test_an_entry_is_recalled_by_its_day_and_fades(bank, tell):
    tell("How do I prune quince trees?", at=START)
    tell("How do I tune a theremin?", at=day(1))
    reflect(bank, None)
    assert "Your journal for 2026-03-10: How do I prune" in prompt_for(
        bank, "what did we talk about last Tuesday?", day(4)
    )
    ignored, recalled = bank.journal.entries()
    assert (recalled.strength, ignored.state(day(400))) == (ignored.strength + 1, "faded")


def test_the_portrait_joins_the_prompt_without_superseded_facts(bank, tell):
    tell("I live in Tartu. I love hiking in the mountains.", at=START)
    reflect(bank, FakeModel("The user lives in Tartu. The user loves hiking."))
    assert "The user lives in Tartu" in prompt_for(bank, "hello", day(1))
    tell("I've moved to Lyon", at=day(2))
    prompt = prompt_for(bank, "hello", day(3))
    assert ("loves hiking" in prompt, "Tartu" in prompt) == (True, False)
