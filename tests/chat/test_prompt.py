"""How one turn's memories are worded."""

from ebbing.chat.prompt import ADVICE, HEED, Opening, word_prompt
from ebbing.memory.records import Event, Receipt
from tests.times import START


def last_turn(bank, receipt):
    message = Event("message", "chat", "user", None, "what's for lunch?", START)
    return word_prompt(bank, Opening("Be brief."), [message], receipt, START).messages[-1]["content"]


def test_only_advice_is_asked_to_open_with_a_fact(bank):
    recalled = (bank.remember("I am coeliac").id,)
    text = last_turn(bank, Receipt(recalled, notes=(ADVICE,)))
    assert text.index("coeliac") < text.index(HEED) < text.index("lunch")
    assert HEED not in last_turn(bank, Receipt(recalled))


def test_advice_is_not_asked_to_open_with_a_fact_when_there_is_none(bank):
    assert last_turn(bank, Receipt(notes=(ADVICE,))) == "what's for lunch?"
