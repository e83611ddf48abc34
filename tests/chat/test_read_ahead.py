"""What the model is given of a draft, and what is kept of it. The model is scripted; the rest is real."""

import pytest

from ebbing.chat.files import Document
from ebbing.chat.prompt import NOTHING
from tests.chat.test_conversation import start, turn


def files_of(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


def roles(prompt):
    return [message["role"] for message in prompt]


def test_a_draft_is_read_as_it_would_be_sent_and_changes_nothing(bank, home):
    dog, text = bank.remember("my dog is called Miso"), "I play the cello. What's my dog called?"
    chat, model = start(bank)
    files = files_of(home)
    chat.read_ahead(text)
    assert (files_of(home), bank.memories()) == (files, [dog])
    turn(chat, text)
    assert model.read_ahead == model.prompts and "Miso" in model.prompt_text


def test_a_draft_that_was_tagged_is_not_tagged_again_before_the_reply(bank, monkeypatch):
    chat, _ = start(bank)
    chat.read_ahead(text := "what is my cat called")
    monkeypatch.setattr(bank.learning, "explain", None)
    assert NOTHING in chat.preview(text)[-1]["content"]


def test_a_secret_in_a_draft_is_masked(bank):
    chat, model = start(bank)
    chat.read_ahead("my wifi password is hunter2x9, is it safe")
    assert "[hidden password]" in str(model.read_ahead) and "hunter2" not in str(model.read_ahead)


def test_an_erasure_just_before_the_reading_is_followed_by_another_wipe(bank):
    dog = bank.remember("my dog is called Miso")
    chat, model = start(bank)

    def erased_meanwhile(messages, stop):
        bank.forget(dog.id)
        chat._assistant.follow_erasures()
        model.wipes = 0

    model.warm = erased_meanwhile
    chat.read_ahead("what's my dog called?")
    assert model.wipes == 1


@pytest.mark.parametrize("words", [200, 1000])
def test_a_draft_that_would_drop_old_turns_or_is_too_large_is_not_read(bank, words):
    chat, model = start(bank, context_size=512)
    turn(chat, "word " * 200)
    chat.read_ahead("draft " * words)
    assert roles(model.read_ahead[-1]) == ["system", "user", "assistant"]
    assert chat.transcript.dropped() == (0, "")


def test_a_short_file_is_read_ahead_and_a_long_one_is_not_searched(bank):
    chat, model = start(bank, context_size=512)
    chat.attachments.add(Document("short.txt", "The ferry leaves at nine."))
    chat.read_ahead("when does")
    chat.read_ahead("when does it leave?")
    turn(chat, "when does it leave?")
    assert model.read_ahead[-1] == model.prompts[-1] and "nine" in model.prompt_text
    chat.attachments.add(Document("long.txt", "The tide comes in. " * 500))
    chat.read_ahead("and the tide?")
    assert "tide" not in str(model.read_ahead[-1])


def test_a_draft_does_not_start_indexing_a_backlog_of_chats(bank):
    old = bank.chats.create()
    for number in range(20):
        bank.chats.append(old.id, "user", f"Which ferry goes to Helsinki on day {number}?")
    chat, model = start(bank)
    chat.read_ahead(draft := "what did we talk about regarding the ferry to Helsinki?")
    assert roles(model.read_ahead[-1]) == ["system"]
    bank.chats.passages.embed_waiting()
    chat.read_ahead(draft)
    assert "Which ferry" in model.read_ahead[-1][-1]["content"]
