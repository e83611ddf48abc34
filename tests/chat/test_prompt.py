"""How one turn's memories are worded."""

import pytest

from ebbing.chat import prompt
from ebbing.chat.prompt import ADVICE, HEED, NOTHING_KNOWN, Opening, word_prompt
from ebbing.memory.records import Event, Receipt
from tests.times import START


def last_turn(bank, receipt, text="what's for lunch?"):
    message = Event("message", "chat", "user", None, text, START)
    return word_prompt(bank, Opening("Be brief."), [message], receipt, START).messages[-1]["content"]


def test_only_advice_is_asked_to_open_with_a_fact(bank):
    recalled = (bank.remember("I am coeliac").id,)
    text = last_turn(bank, Receipt(recalled, notes=(ADVICE,)))
    assert text.index("coeliac") < text.index(HEED) < text.index("lunch")
    assert HEED not in last_turn(bank, Receipt(recalled))


def test_advice_is_not_asked_to_open_with_a_fact_when_there_is_none(bank):
    assert last_turn(bank, Receipt(notes=(ADVICE,))) == "what's for lunch?"


def test_for_advice_the_best_fact_stands_nearest_the_message(bank):
    recalled = (bank.remember("I am coeliac").id, bank.remember("I live in Dundee").id)
    text = last_turn(bank, Receipt(recalled, notes=(ADVICE,)))
    assert text.index("Dundee") < text.index("coeliac")


@pytest.mark.parametrize(
    "text", ["une idée de dessert ?", "was kann ich am Samstag so machen", "朝ごはん何がいい？", "что поесть"]
)
def test_no_english_opening_is_quoted_for_a_message_in_another_language(bank, text):
    recalled = (bank.remember("I am coeliac").id,)
    assert prompt.HEED_UNQUOTED in last_turn(bank, Receipt(recalled, notes=(ADVICE,)), text)
    assert prompt.NOTHING_UNQUOTED in last_turn(bank, Receipt(notes=(NOTHING_KNOWN,)), text)


def test_english_notes_before_another_language_are_followed_by_a_request_for_that_language(bank):
    receipt = Receipt((bank.remember("I live in Leeds").id,))
    assert last_turn(bank, receipt, "wo wohne ich").endswith(f"wo wohne ich\n\n{prompt.MY_LANGUAGE}")
    assert last_turn(bank, receipt, "where do I live").endswith("where do I live")
    assert last_turn(bank, Receipt(), "wo wohne ich") == "wo wohne ich"
