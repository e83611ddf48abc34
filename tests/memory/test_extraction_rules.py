"""The steps of extraction that need no model."""

from datetime import UTC, datetime
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebbing.memory.extraction import Message, forget_request
from ebbing.memory.extraction.clauses import split
from ebbing.memory.extraction.reading import read

PIECES = [
    *["I live in Lyon", "my dog", "what is it", "remember that", "translate this", "btw", "just kidding"],
    *["私は猫が好き", "ところで", "나 간호사인데", "알려줘", "我是老师", "对了", "[hidden PIN]", "░░░", "🎉"],
    *[
        " ",
        " and ",
        ", ",
        ". ",
        "? ",
        ": ",
        "。",
        "、",
        "\n",
        "\n\n",
        '"',
        "「",
        "」",
        "(",
        ")",
        "```",
        "\ud800",
    ],
]


@pytest.mark.parametrize(
    ("text", "what"),
    [
        ("forget that I live in Lyon", "I live in Lyon"),
        ("Please forget what I said about my landlord.", "my landlord"),
        ("btw can you forget my address?", "my address"),
        ("私が京都に住んでいることは忘れて", "私が京都に住んでいる"),
        ("元カレの話は忘れてください。", "元カレ"),
        ("내 전 직장 얘기는 잊어줘", "내 전 직장"),
        ("请忘掉我住在杭州这件事", "我住在杭州"),
        ("把我的地址忘了吧", "我的地址"),
    ],
)
def test_a_request_to_forget_names_what(text, what):
    assert forget_request(text) == what


@pytest.mark.parametrize(
    "text",
    [
        "don't forget that I'm vegan",
        "I always forget my keys",
        "forget it",
        "forget about it, tell me a joke",
        "Forget that. What is a fugue?",
        "forget what I just said",
        "私が卵アレルギーなのを忘れないで",
        "傘を忘れてしまった",
        "今のは忘れて",
        "내 생일 잊지 마",
        "别忘了我对花生过敏",
        "我忘了带钥匙",
        "忘记我的密码了怎么办",
        "",
    ],
)
def test_other_talk_of_forgetting_is_no_request(text):
    assert forget_request(text) is None


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("Dr. Okoye is my GP. I pay $1,200.50 a year", ["Dr. Okoye is my GP", "I pay $1,200.50 a year"]),
        ("When I was ten, I lived in Quito", ["When I was ten, I lived in Quito"]),
        ("I like apples, pears and plums", ["I like apples, pears and plums"]),
        ("Last week my wife and I got a dog", ["Last week my wife and I got a dog"]),
        ("oh btw, I have a twin lol", ["I have a twin"]),
        ("- I row\n- my cat is Mabel", ["I row", "my cat is Mabel"]),
        ("猫を飼ってるんだけどおすすめの餌を教えて", ["猫を飼ってるんだ", "おすすめの餌を教えて"]),
        ("나는 채식주의자고 우리 강아지는 초코야", ["나는 채식주의자고", "우리 강아지는 초코야"]),
        ("我是老师，我老婆是医生，在北京上班", ["我是老师", "我老婆是医生，在北京上班"]),
    ],
)
def test_a_message_splits_only_where_a_clause_can_stand_alone(text, clauses):
    assert [clause.text for clause in split(text)] == clauses


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join))
def test_clauses_are_the_messages_own_words_and_never_overlap(text):
    reading = read(Message(text, datetime(2026, 3, 10, tzinfo=UTC)))
    assert all(text[c.start : c.end] == c.text and "░" not in c.text for c in reading.clauses)
    assert all("[hidden" not in clause.text for clause in reading.candidates)
    spans = sorted((part.start, part.end) for part in [*reading.clauses, *reading.asides])
    assert all(first[1] <= second[0] for first, second in pairwise(spans))
