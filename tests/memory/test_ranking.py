"""The two indexes, with the real embedder."""

import pickle
import zlib
from dataclasses import replace
from datetime import date, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ebbing.memory.ranking import MemoryIndex, PassageIndex, make_query, pieces
from ebbing.memory.records import Event, Memory
from ebbing.runtime.embedder import shared_reader

NOW = datetime(2026, 3, 10, 12).astimezone()
LIFE = ("I work at Norvale", "I play the viola", "I get up at six", "My sister Ruth lives in Cork")


def embed(texts):
    return shared_reader().embed(texts)


def plain(texts):
    return shared_reader().plain.embed(texts)


def narrow(texts):
    """Another embedder, of another width, to which all texts are unrelated."""
    rows = [np.random.default_rng(zlib.crc32(text.encode())).standard_normal(200) for text in texts]
    return np.array([row / np.linalg.norm(row) for row in rows], dtype=np.float32)


def later(days):
    return NOW + timedelta(days=days)


def memory(text, at=NOW, **fields):
    return Memory(text, text, at, at, at, at, **fields)


def index_of(*memories, embed=embed):
    memories = [memory(item) if isinstance(item, str) else item for item in memories]
    index = MemoryIndex()
    index.put(memories, embed([item.text for item in memories]))
    return index


def query_of(text, at=NOW, previous="", other=None):
    return make_query(text, embed, shared_reader().heads, at=at, previous=previous, embed=other)


def recalled(index, text, at=NOW, k=5, previous="", embed=embed):
    query = query_of(text, at, previous, narrow if embed is narrow else None)
    return [found.memory.text for found in index.rank(query, at, k)]


def reasons(index, text, at=NOW, k=5):
    query = query_of(text, at)
    return {v.memory.text: v.reason for v in index.explain(query, at, k)}


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        (
            "私が一番好きな果物はぶどうです。その中でもシャインマスカットが一番好きです",
            "私が一番好きな果物は？",
        ),
        ("ところで私はバナナが好きなんだ。", "私の好きなもの"),
        ("私のパソコンが壊れてしまいました。ウイルスに感染したかもしれないです。", "私の困っていることは？"),
        ("私が最後に映画館に行ったのは2024年です", "when did I last go to the cinema?"),
        ("고양이 이름은 두부야", "고양이"),
        ("我对花生过敏", "花生"),
        ("my dog is called Miso", "Miso"),
        ("my dog is called Miso", "what's my dog called?"),
        ("my friend Will repairs clocks", "Will"),
        ("I'm vegetarian", "Give me a recipe for tonight"),
    ],
)
def test_the_memory_that_is_meant_comes_first(said, asked):
    assert recalled(index_of(*LIFE, said), asked)[0] == said


def test_no_weak_tail_rides_along():
    index = index_of(*LIFE, "I'm vegetarian", "my dog is called Miso", "my cat is called Bean")
    assert recalled(index, "what's my dog called?") == ["my dog is called Miso"]


@pytest.mark.parametrize(
    "asked", ["hi", "", "░░░", "what's 2+2?", "what is the population of Cork?", "고마워"]
)
def test_nothing_when_nothing_fits(asked):
    assert recalled(index_of(*LIFE), asked) == []
    assert recalled(MemoryIndex(), asked) == []


def test_another_persons_allergy_is_not_the_users():
    dana = "my coworker Dana is allergic to shellfish"
    index = index_of(dana, "I'm allergic to walnuts")
    assert recalled(index, "what am I allergic to?")[0] == "I'm allergic to walnuts"
    assert recalled(index, "what is Dana allergic to?")[0] == dana


def test_a_recipe_recalls_a_food_allergy_before_a_drug_allergy():
    index = index_of("I'm allergic to penicillin", "I'm allergic to walnuts")
    assert recalled(index, "suggest something for dinner")[0] == "I'm allergic to walnuts"


@pytest.mark.parametrize(
    "said", ["allergic to cats", "猫アレルギーです", "고양이 알레르기 있어", "对猫毛过敏"]
)
def test_an_allergy_to_cats_is_not_the_cats(said):
    assert recalled(index_of(*LIFE, said), "what am I allergic to?") == [said]


def test_a_lasting_memory_in_unknown_words_still_reaches_the_doctor():
    index = index_of(*LIFE, memory("been on Xolair since 2020", lasting=True))
    assert recalled(index, "anything I should tell the doctor?", later(300)) == ["been on Xolair since 2020"]


@pytest.mark.parametrize(
    ("said", "asked"),
    [
        ("閉所が怖い", "カプセルホテルに泊まれるかな"),
        ("i get seasick really easily", "ferry or tunnel to get to france?"),
    ],
)
def test_the_reader_links_what_shares_no_word(said, asked):
    index = index_of(*LIFE, said)
    assert recalled(index, asked)[0] == said


def test_a_reused_row_keeps_nothing_of_its_last_memory():
    index, said = index_of("I'm allergic to walnuts", *LIFE), "my locker is 318"
    index.remove(["I'm allergic to walnuts"])
    index.put([memory(said)], embed([said]))
    assert recalled(index, "what am I allergic to?") == []


@pytest.mark.parametrize(
    "asked",
    [
        "Write a joke about bananas",
        "Write a story in which a thief hides stolen diamonds at a royal dinner in medieval Prague",
    ],
)
def test_a_passing_mention_of_food_or_medicine_recalls_no_allergy(asked):
    assert recalled(index_of("I'm allergic to walnuts", "Aspirin gives me hives"), asked) == []


def test_a_follow_up_borrows_whom_it_is_about():
    index = index_of("My sister's birthday is 4 May", "My birthday is 9 June", "My dad's birthday is 1 July")
    found = recalled(index, "and her birthday?", previous="Where does my sister live?")
    assert found == ["My sister's birthday is 4 May"]


def test_a_new_question_ignores_the_previous_message():
    found = recalled(index_of(*LIFE), "Where do I work?", previous="Where does my sister live?")
    assert found == ["I work at Norvale"]


def test_a_question_is_found_in_the_middle_of_a_long_message():
    padding = "The quarterly figures were reviewed by the committee. " * 200
    assert recalled(index_of(*LIFE), f"{padding}Which instrument do I play? {padding}") == [
        "I play the viola"
    ]


def test_the_newer_of_two_equal_matches_wins():
    old, new = memory("my locker is 318", later(-60), mode="off"), memory("my locker is 319", mode="off")
    assert recalled(index_of(new, old), "what's my locker number?") == [new.text, old.text]


@pytest.mark.parametrize(
    "asked",
    ["What do you know about me?", "私について何を知ってる？", "나에 대해 뭐 알아?", "你了解我多少？"],
)
def test_what_do_you_know_about_me_gives_the_weightiest(asked):
    index = index_of(*LIFE, memory("My name is Ada", lasting=True), memory("I cycle", pinned=True))
    assert recalled(index, asked, k=2) == ["I cycle", "My name is Ada"]


def test_a_vital_fact_is_recalled_after_240_days():
    index = index_of(*LIFE, memory("I'm allergic to penicillin", lasting=True))
    for asked in ("what am I allergic to?", "The doctor prescribed some tablets. Is it safe to take them?"):
        assert recalled(index, asked, later(240)) == ["I'm allergic to penicillin"]


def test_gentle_a_faded_memory_needs_a_strong_cue_or_a_direct_question(monkeypatch):
    index = index_of("I love ramen")
    assert recalled(index, "what should I have for dinner?", later(90)) == ["I love ramen"]
    monkeypatch.setattr("ebbing.memory.ranking.verdicts.STRONG_CUE", 1.0)
    assert recalled(index, "what should I have for dinner?") == ["I love ramen"]
    assert reasons(index, "what should I have for dinner?", later(90)) == {"I love ramen": "faded"}
    assert recalled(index, "what food do I love?", later(90)) == ["I love ramen"]


def test_paper_a_faded_memory_is_never_recalled():
    index = index_of(memory("I love ramen", mode="paper"))
    assert recalled(index, "what food do I love?", later(1)) == ["I love ramen"]
    assert reasons(index, "what food do I love?", later(9)) == {"I love ramen": "faded"}


def test_hidden_memories_are_explained_and_crowd_out_nothing():
    gone = [memory(f"I live in flat {number}", superseded_by="x") for number in range(60)]
    index = index_of(*gone, "I've moved to Lyon")
    found = reasons(index, "where do I live?")
    assert found.pop("I've moved to Lyon") == "recalled"
    assert set(found.values()) == {"superseded"}
    assert [near.text for near in index.nearest(index.vector(gone[0].id), 3)] == ["I've moved to Lyon"]


def test_an_expired_memory_is_not_recalled():
    index = index_of(memory("I live in a hostel", expires_at=later(2)))
    assert reasons(index, "where do I live?", later(1)) == {"I live in a hostel": "recalled"}
    assert reasons(index, "where do I live?", later(2)) == {"I live in a hostel": "expired"}


def test_a_plan_gone_by_is_not_upcoming():
    plan = memory("dentist tomorrow (2026-03-11) at 3", due=date(2026, 3, 11))
    index = index_of(*LIFE, plan)
    assert (
        recalled(index, "what do I have coming up?") == recalled(index, "what's on tomorrow?") == [plan.text]
    )
    assert reasons(index, "what do I have coming up?", later(30))[plan.text] == "past"
    assert recalled(index, "when did I go to the dentist?", later(30)) == [plan.text]


def test_a_journal_entry_is_found_by_its_day():
    days = [memory(f"Talked over plan {day}", kind="journal", due=date(2026, 3, day)) for day in (2, 3, 4)]
    assert recalled(index_of(*days), "what did we talk about last Tuesday?") == ["Talked over plan 3"]


def test_explain_starts_with_what_rank_gives():
    index = index_of(*LIFE, "my dog is called Miso", "my dog is called Bean", "my dog is called Pip")
    query = query_of("what are my dogs called?")
    verdicts = index.explain(query, NOW, 2)
    assert [(v.memory, v.score) for v in verdicts[:2]] == [
        (r.memory, r.score) for r in index.rank(query, NOW, 2)
    ]
    assert [verdict.reason for verdict in verdicts[:3]] == ["recalled", "recalled", "no room"]


def test_words_alone_carry_another_embedder():
    index = index_of(*LIFE, "my dog is called Miso", embed=narrow)
    assert recalled(index, "what's my dog called?", embed=narrow) == ["my dog is called Miso"]


def test_removal_leaves_no_word_and_no_vector():
    secret = "my landlord is Zoltan Vex"
    index, traces = index_of(secret, *LIFE, embed=narrow), (b"zoltan", narrow([secret]).tobytes().lower())
    assert all(trace in pickle.dumps(index).lower() for trace in traces)
    index.remove([secret, "unknown"])
    assert not any(trace in pickle.dumps(index).lower() for trace in traces)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from([None, "quince", "fig jam", "fig sloe"]))))
def test_both_indexes_follow_any_run_of_changes(changes):
    memories, passages, held = MemoryIndex(), PassageIndex(), {}
    for id, text in changes:
        held[id] = text or ""
        if text:
            memories.put([replace(memory(text), id=id)], narrow([text]))
            passages.put([Event(id, "chat", "user", None, text, NOW)], [narrow([text])])
        else:
            memories.remove([id])
            passages.put([Event(id, "chat", "user", None, "", NOW)], [np.zeros((0, 0), np.float32)])
    query, figs = query_of("fig", other=narrow), {id for id, text in held.items() if "fig" in text}
    assert {found.memory.id for found in memories.rank(query, NOW, 9)} == figs
    assert (
        figs
        <= {found.event.id for found in passages.search(query, narrow(["fig"])[0], 9)}
        <= set(filter(held.get, held))
    )


def chats_of(*chats, embed=plain, authors=(None, None)):
    """Each chat is a day after the one before, the last of them yesterday."""
    index = PassageIndex()
    for number, texts in enumerate(chats):
        at = later(number - len(chats))
        for turn, text in enumerate(texts):
            event = Event(f"{number}.{turn}", str(number), "user", authors[turn % 2], text, at)
            index.put([event], [embed(pieces(text)) if pieces(text) else np.zeros((0, 0), np.float32)])
    return index


def searched(index, text, k=3):
    return [found.event.text for found in index.search(query_of(text), plain([text])[0], k)]


CHATS = (
    ["Which hotel did you book in Split?", "The Marmont, right by the harbour.", "Lovely."],
    ["My sourdough keeps coming out flat.", "Try a longer proof.", "░░░░░"],
    ["我对花生过敏", "知道了"],
)


def test_a_passage_is_found_by_meaning_and_by_cjk_words():
    index = chats_of(*CHATS)
    assert searched(index, "bread baking problems")[0] == "My sourdough keeps coming out flat."
    assert searched(index, "花生")[0] == "我对花生过敏"


def test_an_answer_is_found_by_the_question_before_it():
    assert "The Marmont, right by the harbour." in searched(chats_of(*CHATS), "hotel in Split", k=2)


def test_no_passage_when_nothing_fits():
    assert searched(chats_of(*CHATS), "quantum chromodynamics") == searched(PassageIndex(), "hotel") == []


def test_a_day_alone_gives_that_days_passages():
    assert set(searched(chats_of(*CHATS), "what did we talk about two days ago?")) == set(CHATS[1][:2])


def test_a_named_speaker_comes_first():
    index = chats_of(["I adopted a kitten", "I adopted a puppy"], authors=("Ana", "Will"))
    assert searched(index, "What did Will adopt?")[0] == "I adopted a puppy"
    assert searched(index, "What did Ana adopt?")[0] == "I adopted a kitten"


def test_the_end_of_a_long_message_is_searchable():
    long = "The committee reviewed the figures. " * 60 + "Afterwards a hedgehog crossed the lawn."
    assert searched(chats_of(*CHATS, [long]), "small spiky animal in the garden")[0] == long


def test_a_memory_is_found_through_those_that_it_replaced():
    now = "got the keys, what a view"
    old = memory("I live in Leeds", superseded_by="I live in Hull")
    index = index_of(old, memory("I live in Hull", superseded_by=now), now, *LIFE, embed=narrow)
    assert recalled(index, "Leeds", embed=narrow) == [now]
    index.remove([now])
    assert recalled(index, "Leeds", embed=narrow) == []
