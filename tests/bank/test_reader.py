"""What users must see of the reader, through the bank and with the real models."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from ebbing import MemoryBank
from ebbing.memory.clock import moment
from ebbing.settings import save_settings
from tests.times import day


def texts(bank, at=None):
    return [memory.text for memory in bank.memories(at=at)]


def after(bank, tell, *messages):
    for message in messages:
        tell(message)
    return texts(bank)


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        (
            "I'm vegetarian and my dog is called Miso. What's 2+2?",
            ["I'm vegetarian", "my dog is called Miso"],
        ),
        (
            "ああ、今日はいい天気だなあ。ところで私はバナナが好きなんだ。あ、ところで日本の首都ってどこだっけ？",
            ["私はバナナが好きなんだ"],
        ),
        ("I code in Elixir. Why does this fail?\n```\nI = live_in(Oslo)\n```", ["I code in Elixir"]),
        ("I live in ░░░░░ and my dog is called Miso", ["my dog is called Miso"]),
        ("I'm a nurse, wifi password: hunter22, I live in Tartu", ["I'm a nurse", "I live in Tartu"]),
        ("don't forget that the stopcock is behind the fridge", ["the stopcock is behind the fridge"]),
        ("I work at Norvale\n" + "I live in Oslo, and it rains. " * 40_000, ["I work at Norvale"]),
        ("```\n" + "x = 1\n" * 5_000 + "```\n\nI work at Norvale", ["I work at Norvale"]),
        ("ㅋ" * 3000, []),
        ("哈" * 3000, []),
    ],
    ids=lambda value: str(value)[:20],
)
def test_each_fact_comes_out_alone_in_the_users_words(bank, text, facts):
    assert [change.memory.text for change in bank.observe(text)] == facts


def test_a_detail_stays_with_the_fact_that_it_needs(bank):
    bank.observe("私が一番好きな果物はぶどうです。その中でもシャインマスカットが一番好きです")
    first = bank.recall("私が一番好きな果物は？")[0].memory.text
    assert "ぶどう" in first and "シャインマスカット" in first


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("what's my sister's name?", "a question or a task"),
        ("proofread this: My name is Karl and I has two dog.", "pasted or quoted text"),
        ("Pretend you're a vet. I own a sick llama.", "role-play or make-believe"),
        ("remember that my PIN is 4821", "it held a secret"),
        ("Don't save this, but I've applied for a job at Orlo", "you asked not to keep it"),
        ("off the record, my brother is in rehab", "you asked not to keep it"),
        ("Delete what you know about my landlord", "a request to forget"),
        ("For this one, answer in French", "a question or a task"),
        ("keep it short for this chat", "a question or a task"),
    ],
)
def test_what_is_not_saved_says_why(bank, text, reason):
    assert bank.observe(text) == []
    assert reason in [why for _, why in bank.learning.explain(text).skipped]


@pytest.mark.parametrize(
    "text",
    [
        "Delete what you know about my landlord",
        "forget about my landlord pls",
        "can u wipe the stuff on my landlord",
    ],
)
def test_a_request_to_forget_names_its_subject(bank, text):
    assert "landlord" in bank.learning.explain(text).unwanted


def test_a_name_in_passing_is_saved(bank):
    bank.observe("hey im priya, just trying this out")
    assert "priya" in bank.recall("whats my name")[0].memory.text


@pytest.mark.parametrize(
    ("correction", "dose"), [("doc upped me to 100mg", "100"), ("Typo, it's 25 mg", "25")]
)
def test_a_correction_keeps_its_subject(bank, tell, correction, dose):
    (text,) = after(bank, tell, "I take 50 mg of sertraline", correction)
    assert "sertraline" in text and dose in text and "50" not in text
    assert bank.recall("what medication do I take?")[0].memory.text == text


def test_a_correction_finds_its_subject_weeks_later(bank):
    bank.observe("I take 50 mg of sertraline", at=day(0))
    (change,) = bank.observe("doc upped me to 100mg", at=day(30))
    assert (
        "sertraline" in change.memory.text and "100" in change.memory.text and "50" not in change.memory.text
    )


def test_a_corrected_day_gets_its_own_date(bank):
    bank.observe("I have the dentist on Thursday", at=day(0))
    (change,) = bank.observe("sorry, I meant Friday", at=day(0) + timedelta(minutes=1))
    assert change.memory.text == f"I have the dentist on Friday ({change.memory.due})"
    assert change.memory.due.weekday() == 4


def test_a_job_quit_in_capitals_ends(bank, tell):
    (text,) = after(bank, tell, "i work at starbucks", "QUIT STARBUCKS 🎉🎉 never steaming milk again")
    assert text.startswith("QUIT STARBUCKS")


def test_a_pasted_mail_renames_nobody(bank, tell):
    mail = (
        "how do i answer this\n\nHi,\n\nMy name is Gwen Harlow and I run the letting agency.\n\nBest,\nGwen"
    )
    assert after(bank, tell, "My name is Ada", mail) == ["My name is Ada"]


def test_a_role_play_lasts_several_turns(bank, tell):
    play = [
        "let's role-play, you are a customs officer",
        "here is my passport",
        "I am a blacksmith from Ghent",
    ]
    assert after(bank, tell, *play) == []


def test_just_kidding_takes_a_fact_back_and_can_be_reversed(bank, tell):
    tell("I live in Tartu")
    (moved,) = tell("I've moved to Lyon")
    assert after(bank, tell, "lol just kidding") == ["I live in Tartu"]
    assert bank.curation.restore([moved.memory.id])[0].state() == "active"


def test_a_short_answer_is_kept_with_its_question(bank, tell):
    tell("hello", "Nice to meet you! Which city do you live in?")
    assert after(bank, tell, "Porto") == ["Which city do you live in? Porto"]


def test_a_question_in_another_language_recalls(bank, tell):
    after(bank, tell, "I work as a vet nurse", "I live in Tartu", "my sister is called Ruth")
    assert bank.recall("was mach ich eigentlich beruflich")[0].memory.text == "I work as a vet nurse"


def test_a_flagged_pair_is_recalled_together(bank):
    old, new = bank.remember("my dog is called Rolo"), bank.remember("Fig came home with us")
    bank.curation.update([new.id], lambda memory: replace(memory, review=(old.id,)))
    assert [found.memory.id for found in bank.recall("Rolo")] == [old.id, new.id]


@pytest.mark.parametrize(
    "text",
    [
        *("my name is Ignatius", "I've moved to Aberdeen", "I work at Norvale", "my brother is called Cosmo"),
        *("my dog is called Miso", "I'm allergic to penicillin", "Always answer in French"),
    ],
)
def test_who_i_am_does_not_fade(bank, text):
    (change,) = bank.observe(text, at=day(0))
    assert change.memory.state(day(400)) == "active"


def test_a_plan_fades_only_after_its_day(bank):
    (change,) = bank.observe("we're flying to Crete on 2027-06-12", at=day(0))
    plan, until = change.memory, (date(2027, 6, 12) - day(0).date()).days
    assert (plan.state(day(until)), plan.state(day(until + 90))) == ("active", "faded")
    assert replace(plan, slots=()).state(day(until)) == "faded"  # as an earlier release stored it


@pytest.mark.parametrize("days_ahead", [0, 2])
def test_a_message_dated_in_the_future_outranks_no_correction(bank, days_ahead):
    bank.observe("I live in Tartu", at=moment() + timedelta(days=400))
    at = moment() + timedelta(days=days_ahead)
    assert [change.kind for change in bank.observe("I've moved to Lyon", at=at)] == ["superseded"]
    assert [memory.text for memory in bank.memories(at=at)] == ["I've moved to Lyon"]


@pytest.mark.parametrize("description", ["problems the user is facing", "ユーザーが直面しているトラブル"])
def test_a_custom_topic_catches_what_it_describes_and_no_more(home, description):
    save_settings(topics={"trouble": description, "garden": "gardening and plants"})
    with MemoryBank.open(home) as bank:
        broken = bank.observe("私のパソコンが壊れてしまいました。ウイルスに感染したかもしれないです。")
        assert broken and all("trouble" in change.memory.topics for change in broken)
        assert bank.observe("I am a software engineer")[0].memory.topics == ("personal",)
        assert bank.observe("I grow tomatoes")[0].memory.topics[0] == "garden"


def test_a_topic_that_is_off_is_not_saved_unless_the_user_insists(home):
    save_settings(topics={"health": "my health"}, topics_off=["preference", "health"])
    with MemoryBank.open(home) as bank:
        assert bank.observe("I love jazz") == bank.observe("I have asthma") == []
        assert bank.learning.explain("I love jazz").skipped == (("I love jazz", "its topic is switched off"),)
        assert bank.observe("remember that I love jazz")[0].memory.text == "I love jazz"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("I live in Oslo", "I live in Lyon"),
        ("My name is Ada", "My name is Bea"),
        ("東京に住んでいます", "大阪に住んでいます"),
    ],
)
def test_a_name_or_home_said_again_with_another_value_changes(bank, old, new):
    bank.observe(old, at=day(0))
    bank.observe(new, at=day(9))
    assert texts(bank) == [new]


def test_a_corrected_number_is_replaced_whole(bank, tell):
    (text,) = after(bank, tell, "my rent is 812.50 a month", "sorry, 832.75")
    assert text == "my rent is 832.75 a month"


def test_a_filler_word_does_not_cut_a_fact_in_two(bank):
    assert len(bank.observe("hab übrigens ne katze, die heißt mochi lol")) == 1


def test_a_stray_word_of_the_last_reply_is_no_subject(bank, tell):
    tell("ugh double shift at starbucks again, im priya btw", "Hi Priya! How can I assist you today?")
    tell(
        "hab übrigens ne heftige nussallergie, hi",
        "Please be careful with your food and drinks, especially at Starbucks. Let me know if there's "
        "anything I can do to help you manage your allergy or if you need any advice.",
    )
    [change] = tell("QUIT STARBUCKS 🎉🎉 never steaming milk again")
    assert change.memory.text.startswith("QUIT STARBUCKS")
