"""How recall reads a message: its words, its days and what it asks. No model is needed."""

from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebbing.memory.ranking import asks_about_past, asks_about_self, concepts, days_meant, pieces, terms
from ebbing.memory.ranking.cues import LANGUAGES
from ebbing.memory.ranking.lexicon import concepts_of, entries

THURSDAY = datetime(2026, 3, 12, 12).astimezone()


def test_terms_are_stemmed_content_words():
    assert terms("I've been RUNNING to the cafés") == terms("ran, cafe") == ["run", "cafe"]


def test_will_is_a_name_and_not_a_stop_word():
    assert terms("Who is Will?") == ["will"]


@pytest.mark.parametrize(
    ("word", "sentence"),
    [
        ("花生", "我对花生过敏"),
        ("고양이", "우리 고양이는 두부야"),
        ("ぶどう", "好きな果物はぶどうです"),
        ("ﾊﾞﾅﾅ", "バナナが好き"),
        ("ＭＩＳＯ", "Miso's bowl"),
    ],
)
def test_a_word_has_no_terms_that_its_sentence_lacks(word, sentence):
    assert terms(word)
    assert set(terms(word)) <= set(terms(sentence))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("what did I say yesterday?", "03-11", "03-11"),
        ("the day before yesterday", "03-10", "03-10"),
        ("last Tuesday", "03-10", "03-10"),
        ("last Thursday", "03-05", "03-05"),
        ("what did we discuss on Friday?", "03-06", "03-06"),
        ("what do I have on Friday?", "03-13", "03-13"),
        ("three days ago", "03-09", "03-09"),
        ("last weekend", "03-07", "03-08"),
        ("next week", "03-16", "03-22"),
        ("in March", "03-01", "03-31"),
        ("on the 3rd of February", "02-03", "02-03"),
        ("on 2026-01-05", "01-05", "01-05"),
        ("先週", "03-02", "03-08"),
        ("先週の火曜日", "03-03", "03-03"),
        ("２月３日に話したこと", "02-03", "02-03"),
        ("先月", "02-01", "02-28"),
        ("어제 뭐 얘기했지?", "03-11", "03-11"),
        ("지난주 금요일", "03-06", "03-06"),
        ("2월 3일에", "02-03", "02-03"),
        ("上周二", "03-03", "03-03"),
        ("两天前", "03-10", "03-10"),
        ("2月3号", "02-03", "02-03"),
    ],
)
def test_days_this_year(text, first, last):
    assert days_meant(text, THURSDAY) == tuple(date.fromisoformat(f"2026-{day}") for day in (first, last))


@pytest.mark.parametrize("text", ["in May", "May 2025", "去年の5月", "작년 5월", "去年五月"])
def test_a_month_that_is_not_yet_here_is_last_years(text):
    assert days_meant(text, THURSDAY) == (date(2025, 5, 1), date(2025, 5, 31))


@pytest.mark.parametrize(
    "text", ["may I ask something?", "every Tuesday", "February 31", "9999 years ago", ""]
)
def test_no_days(text):
    assert days_meant(text, THURSDAY) is None


@pytest.mark.parametrize(
    "text",
    [
        "What did we talk about last week?",
        "you told me about a good hotel",
        "昨日は何を話したっけ？",
        "지난번에 무슨 얘기 했지?",
        "我们上次聊了什么？",
    ],
)
def test_questions_about_earlier_chats(text):
    assert asks_about_past(text)


@pytest.mark.parametrize(
    "text", ["Let's talk about Rome", "what did Caesar say?", "話をしよう", "얘기 좀 하자", "我们聊聊电影吧"]
)
def test_other_talk_is_not_about_earlier_chats(text):
    assert not asks_about_past(text)


@pytest.mark.parametrize(
    "text",
    ["whats my cat called", "Hi. Where do I live?", "私の誕生日は？", "내 차 뭐였지", "我的猫叫什么？"],
)
def test_questions_that_only_a_memory_could_answer(text):
    assert asks_about_self(text)


@pytest.mark.parametrize(
    "text",
    [
        "I'm vegetarian and my dog is called Miso. What's 2+2?",
        "I'm curious, what's the capital of Peru?",
        "How do I sort a list?",
        "Why is my code slow?",
        "What should I cook?",
        "日本の首都は？",
        "저녁 메뉴 추천해줘",
        "我该吃什么？",
    ],
)
def test_questions_that_need_no_memory(text):
    assert not asks_about_self(text)


def test_pieces_hold_every_word_of_a_long_message():
    text = " ".join(f"Sentence number {number} is here." for number in range(100)) + " " + "語" * 500
    found = pieces(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert max(map(len, found)) <= 400
    assert max(piece.count("語") for piece in found) <= 135


def test_forgotten_words_make_no_piece():
    assert pieces("░░░░░░. ░░") == pieces("") == []
    assert "░" not in pieces("░░░░ and I like tea")[0]


@pytest.mark.parametrize("text", ["our beagle", "柴犬を飼っている", "개를 키워", "我家有只柯基"])
def test_a_concept_is_the_same_in_every_language(text):
    assert {"dog", "pet"} <= concepts_of(text)


@pytest.mark.parametrize("text", ["a hot dog", "개발자", "电脑"])
def test_part_of_a_longer_word_is_not_a_concept(text):
    assert "dog" not in concepts_of(text)


def test_every_related_concept_is_in_a_lexicon():
    known = {concept for language in LANGUAGES for concept, _, _ in entries(language)}
    tables = (concepts.NARROWER, concepts.HINTS, concepts.CAUTIONS, concepts.BEARS_ON)
    related = {name for table in tables for concept, others in table.items() for name in (concept, *others)}
    assert related.union(*concepts.RIVALS) - known == {"food_allergy", "drug_allergy", "vital"}


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.text() | st.text("내개는 私犬はの我月日前周上3?.░iam'\n"))
def test_any_text_can_be_read(text):
    days = days_meant(text, THURSDAY)
    assert days is None or days[0] <= days[1]
    assert all(terms(text)) and all(pieces(text)) and all(concepts_of(text))
    assert {asks_about_past(text), asks_about_self(text)} <= {True, False}
