"""Extraction as a whole, with the real embedder and the packaged classifier."""

from datetime import date, datetime

import numpy as np
import pytest

from ebbing.memory.extraction import Extractor, Message
from ebbing.memory.secrets import mask
from ebbing.memory.topics import Topics
from ebbing.runtime.classifier import load_classifier
from ebbing.runtime.embedder import shared_embedder

AT = datetime(2026, 3, 10, 23, 30).astimezone()
TROUBLE = {"trouble": "problems the user is facing"}


def extractor(topics=None, encode=None):
    return Extractor(encode or shared_embedder().encode, load_classifier(), topics or Topics())


def extract(text, topics=None, **context):
    return extractor(topics).extract([Message(mask(text).text, AT, **context)])[0]


def saved(text, topics=None, **context):
    return [fact.text for fact in extract(text, topics, **context).facts]


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            "I'm vegetarian and my dog is called Miso. What's 2+2?",
            ["I'm vegetarian", "my dog is called Miso"],
        ),
        (
            "私が一番好きな果物はぶどうです。その中でもシャインマスカットが一番好きです",
            ["私が一番好きな果物はぶどうです。その中でもシャインマスカットが一番好きです"],
        ),
        (
            "ああ、今日はいい天気だなあ。ところで私はバナナが好きなんだ。あ、ところで日本の首都ってどこだっけ？",
            ["私はバナナが好きなんだ"],
        ),
        ("im a paramedic whats a good snack for night shifts", ["im a paramedic"]),
        ("Can you think of a present for my wife Ines?", ["my wife Ines"]),
        ("My wife and I run a bakery.", ["My wife and I run a bakery"]),
        ("We adopted a cat. Her name is Tripod.", ["We adopted a cat. Her name is Tripod"]),
        ("My sister is a pilot. Lives in Cork.", ["My sister is a pilot. Lives in Cork"]),
        ("I quit! Now I teach the violin", ["I quit! Now I teach the violin"]),
        ("I code in Elixir. Why does this fail?\n```\nI = live_in(Oslo)\n```", ["I code in Elixir"]),
        ('I\'m reading "The Left Hand of Darkness"', ['I\'m reading "The Left Hand of Darkness"']),
        ("저 간호사인데 야간 근무 팁 좀 알려주세요", ["저 간호사인데"]),
        ("我在成都开了家咖啡店 帮我想个宣传语", ["我在成都开了家咖啡店"]),
        ("I live in ░░░░░ and my dog is called Miso", ["my dog is called Miso"]),
        ("I'm a nurse, wifi password: hunter22, I live in Tartu", ["I'm a nurse", "I live in Tartu"]),
        ("Remember that the moon has no air.", ["the moon has no air"]),
        ("don't forget that the stopcock is behind the fridge", ["the stopcock is behind the fridge"]),
        ("remember: I teach role-play as therapy", ["I teach role-play as therapy"]),
        ("鍵は青い箱の中って覚えておいて", ["鍵は青い箱の中"]),
        ("记住，水在一百度沸腾", ["水在一百度沸腾"]),
    ],
)
def test_each_fact_comes_out_alone_in_the_users_words(text, facts):
    extraction = extract(text)
    assert [fact.text for fact in extraction.facts] == facts
    assert [mask(text).text[slice(*fact.spans[0])] for fact in extraction.facts] == facts


@pytest.mark.parametrize(
    "text",
    [
        "my coworker Dana is allergic to shellfish",
        "I live in Tartu",
        "I've moved to Lyon",
        "I love running",
        "I don't like running any more",
        "I work at Norvale",
        "I volunteer at the library",
        "my locker is 318",
        "my flat is 381",
        "my landlord is Zoltan Vex",
        "고양이 이름은 두부야",
        "我对花生过敏",
        "wait no, it's spelled Siobhan",
        "ごめん間違えた、誕生日は6日だった",
    ],
)
def test_a_plain_statement_is_kept_whole(text):
    assert saved(text) == [text]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("hi", "nothing lasting about you"),
        ("よろしくお願いします", "a task or request"),
        ("what's my sister's name?", "a question"),
        ("Write a haiku about rain", "a task or request"),
        ("proofread this: My name is Karl and I has two dog.", "pasted or quoted text"),
        ("I work in a bank. Translate that into Polish", "pasted or quoted text"),
        ("帮我润色一下：我是一名教师，热爱教育事业。", "pasted or quoted text"),
        ("> I live in Oslo", "pasted or quoted text"),
        ("Pretend you're a vet. I own a sick llama.", "role-play or make-believe"),
        ("I won the lottery. Just kidding", "role-play or make-believe"),
        ("I own 9 goats and sell 4. How many are left?", "part of a sum or puzzle"),
        ("remember that my PIN is 4821", "it held a secret"),
        ("forget that I live in Lyon", "a request to forget"),
        ("[/b] list[0] <|im_end|>", "nothing lasting about you"),
    ],
)
def test_what_is_not_saved_says_why(text, reason):
    extraction = extract(text)
    assert extraction.facts == ()
    assert reason in [why for _, why in extraction.skipped]


@pytest.mark.parametrize("previous", ["I'll paste my cousin's bio next", "let's role-play, you are a judge"])
def test_the_previous_message_can_frame_this_one(previous):
    assert saved("I am a blacksmith from Ghent") == ["I am a blacksmith from Ghent"]
    assert saved("I am a blacksmith from Ghent", previous=previous) == []


def test_a_short_answer_is_kept_with_its_question():
    [fact] = extract("Porto", question="Nice to meet you! Which city do you live in?").facts
    assert (fact.text, fact.spans) == ("Which city do you live in? Porto", ((0, 5),))


@pytest.mark.parametrize(
    ("question", "answer", "facts"),
    [
        ("Should I add a conclusion?", "yes", []),
        ("Where do you live?", "no idea", []),
        ("You live in Oslo and love jazz.", "cool", []),
        ("Where do you live?", "I live in Porto", ["I live in Porto"]),
    ],
)
def test_other_replies_take_nothing_from_the_assistant(question, answer, facts):
    assert saved(answer, question=question) == facts


def test_a_plan_carries_its_local_date():
    [fact] = extract("dentist tomorrow at 3").facts
    assert (fact.text, fact.due) == ("dentist tomorrow (2026-03-11) at 3", date(2026, 3, 11))


@pytest.mark.parametrize(
    ("text", "topic", "lasting"),
    [
        ("I'm allergic to penicillin", "personal", True),
        ("my name is Ignatius", "personal", True),
        ("my brother is called Cosmo", "personal", True),
        ("カニを食べると呼吸困難になる", "personal", True),
        ("Always answer in French", "instruction", True),
        ("I work at Norvale", "personal", False),
        ("my dog is called Miso", "personal", False),
        ("I love jazz", "preference", False),
        ("we're flying to Crete in June", "detail", False),
    ],
)
def test_a_fact_has_a_topic_and_only_vital_ones_last(text, topic, lasting):
    [fact] = extract(text).facts
    assert (fact.topics, fact.lasting) == ((topic,), lasting)
    assert 1 <= fact.weight <= 3


@pytest.mark.parametrize("description", ["problems the user is facing", "ユーザーが直面しているトラブル"])
def test_a_custom_topic_catches_what_it_describes(description):
    topics = Topics({"trouble": description})
    [fact] = extract("私のパソコンが壊れてしまいました。ウイルスに感染したかもしれないです。", topics).facts
    assert "trouble" in fact.topics
    assert "ウイルス" in fact.text


@pytest.mark.parametrize("text", ["I use a Mac", "私はバナナが好きなんだ", "I am a software engineer"])
def test_a_custom_topic_leaves_other_facts_alone(text):
    [fact] = extract(text, Topics(TROUBLE)).facts
    assert "trouble" not in fact.topics


def test_a_custom_topic_may_be_about_anything():
    topics = Topics({"garden": "gardening and plants"})
    tomatoes, job = extract("I grow tomatoes and I work at Norvale", topics).facts
    assert ("garden" in tomatoes.topics, "garden" in job.topics) == (True, False)


def test_a_topic_that_is_off_is_not_saved_unless_the_user_insists():
    topics = Topics(off=frozenset({"preference"}))
    extraction = extract("I love jazz and I live in Lyon", topics)
    assert [fact.text for fact in extraction.facts] == ["I live in Lyon"]
    assert extraction.skipped == (("I love jazz", "its topic is switched off"),)
    assert saved("remember that I love jazz", topics) == ["I love jazz"]


def test_a_custom_topic_that_is_off_keeps_its_facts_out_of_other_topics():
    assert saved("I have asthma", Topics({"health": "my health"}, frozenset({"health"}))) == []


def test_a_text_added_by_hand_is_described_but_not_changed():
    texts = ["私が最後に映画館に行ったのは2024年です", "dentist tomorrow at 3"]
    facts = extractor().describe([Message(text, AT) for text in texts])
    assert [(fact.text, fact.due) for fact in facts] == [(texts[0], None), (texts[1], date(2026, 3, 11))]
    assert np.allclose([fact.vector for fact in facts], shared_embedder().embed(texts), atol=1e-4)


def test_a_batch_embeds_each_candidate_once_in_one_call():
    calls = []

    def encode(texts):
        calls.append(list(texts))
        return shared_embedder().encode(texts)

    texts = ["I love jazz. What is a fugue?", "", "I love jazz", "Why is the sky blue?"]
    extractions = extractor(encode=encode).extract([Message(text, AT) for text in texts])
    assert calls == [["I love jazz"]]
    assert [len(extraction.facts) for extraction in extractions] == [1, 0, 1, 0]
    assert extractions[0].facts[0].vector is not None


def test_of_a_huge_paste_only_the_users_opening_is_read():
    assert saved("I work at Norvale\n" + "I live in Oslo, and it rains. " * 40_000) == ["I work at Norvale"]


def test_words_after_a_huge_code_block_are_read():
    assert saved("```\n" + "x = 1\n" * 5_000 + "```\n\nI work at Norvale") == ["I work at Norvale"]
