"""Attached documents, the agenda and the prompt's preview. The model is scripted; the rest is real."""

import pytest

from ebbing.chat import prompt
from ebbing.chat.assistant import Assistant
from ebbing.chat.attachments import uses
from ebbing.chat.conversation import Conversation
from ebbing.chat.files import MOST_CHARACTERS, Document, read_bytes
from ebbing.chat.steps import Accepted
from ebbing.errors import InputError
from tests.disk import places_holding
from tests.documents import NEEDLE, long_report, pdf
from tests.fakes import FakeModel

LETTER = Document("letter.txt", "My name is Zoltan Vex. I live in Tartu. The rent is 740 euros.")


def start(bank, *documents, context_size=1024):
    model = FakeModel(context_size=context_size)
    chat = Conversation(Assistant(bank, model))
    for document in documents:
        chat.attachments.add(document)
    return chat, model


def send(chat, text):
    (accepted,) = (step for step in chat.send(text) if isinstance(step, Accepted))
    return accepted.event


def test_a_document_stays_before_the_model_and_is_neither_stored_nor_learned_from(bank, home):
    chat, model = start(bank, LETTER)
    first = send(chat, "I play the cello. Summarise this.")
    send(chat, "what's my rent?")
    assert model.prompts[1][:2] == model.prompts[0] and model.prompt_text.count("Zoltan Vex") == 1
    assert prompt.NOTHING not in model.prompt_text and prompt.ABOVE not in model.prompt_text
    assert [memory.text for memory in bank.memories()] == ["I play the cello"]
    assert not places_holding(home, "Zoltan")
    assert [(use.name, use.note) for use in uses(bank.chats.event(first.id))] == [("letter.txt", "")]
    chat.attachments.clear()
    send(chat, "thanks")
    assert "Zoltan" not in model.prompt_text


def test_a_document_outlasts_the_turns_that_are_dropped_and_stays_out_of_their_summary(bank):
    chat, model = start(bank, LETTER, context_size=400)
    for number in range(6):
        send(chat, f"Explain point {number}, " + "and then more " * 20)
        assert model.prompt_text.count("Zoltan Vex") == 1
    dropped, summary = chat.transcript.dropped()
    assert dropped and "Zoltan" not in summary


def test_a_long_document_is_searched_for_each_message(bank):
    chat, model = start(bank, Document("report.md", long_report()), LETTER)
    whole, spread = uses(send(chat, "summarise"))
    assert not whole.note and "from all over it" in spread.note
    assert "Section 0 " in model.prompt_text and "Section 149 " in model.prompt_text
    assert NEEDLE not in model.prompt_text
    (searched,) = uses(send(chat, "where is the spare key?"))
    assert NEEDLE in model.prompts[-1][-1]["content"] and "fit best" in searched.note
    assert "Section 149 " not in model.prompt_text and "Zoltan" in model.prompt_text
    assert not uses(send(chat, "thanks")) and NEEDLE in model.prompt_text


def test_a_turn_that_is_sent_again_has_its_document(bank):
    chat, model = start(bank, LETTER)
    send(chat, "summarise")
    chat.transcript.remove(chat.transcript.events())
    assert uses(send(chat, "translate")) and "Zoltan" in model.prompt_text


def test_a_message_that_leaves_no_room_for_its_document_is_refused(bank):
    chat, _ = start(bank, Document("report.md", long_report(40)), context_size=400)
    with pytest.raises(InputError, match=r"no room for any of report\.md"):
        send(chat, "word " * 200)
    assert not bank.chats.all()


def test_text_and_pdf_are_read():
    assert (
        read_bytes("会議は明日です。\r\n資料を送ります。".encode("cp932"), "a").text
        == "会議は明日です。\n資料を送ります。"
    )
    assert read_bytes(pdf("First page", "Second page"), "a").text.split("\n\n") == [
        "First page",
        "Second page",
    ]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "holds no text"),
        (pdf(""), "run OCR"),
        (pdf("Secret", password="sesame"), "locked with a password"),
        (pdf("Cut short")[:200], "damaged PDF"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 9, "is not text"),
        (b"a" * (MOST_CHARACTERS + 1), "too long"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_used_is_named_with_the_cause(data, cause):
    with pytest.raises(InputError, match=f"^given.bin .*{cause}"):
        read_bytes(data, "given.bin")


def test_what_is_coming_up_is_answered_from_the_agenda(bank):
    for text in ("the recital is on 2090-05-04", "Ana's birthday is tomorrow", "I keep bees"):
        bank.remember(text)
    chat, model = start(bank)
    send(chat, "what's coming up?")
    assert (
        model.prompt_text.index("Ana") < model.prompt_text.index("recital")
        and "bees" not in model.prompt_text
    )


def test_any_turns_prompt_can_be_seen_but_not_what_was_forgotten_since(bank):
    dog = bank.remember("my dog is called Miso")
    chat, model = start(bank)
    previewed = chat.preview("what's my dog called?")
    first, second = send(chat, "what's my dog called?"), send(chat, "thanks")
    assert chat.prompt_of(first.id) == (previewed, True) == (model.prompts[0], True)
    resumed = Conversation(Assistant(bank, model), first.chat_id)
    assert [resumed.prompt_of(event.id) for event in (first, second)] == [
        (sent, False) for sent in model.prompts
    ]
    bank.forget(dog.id)
    assert "Miso" not in str(chat.prompt_of(first.id))
