import pytest

from benchmarks.replies import Question, ended_by, questions, score
from tests.fakes import FakeModel

LIFE = {
    "id": "ana",
    "lang": "en",
    "say": [
        {"day": 0, "text": "I live in Leeds.", "keep": ["Leeds"], "ends": []},
        {"day": 1, "text": "I am allergic to peanuts.", "keep": ["peanut"], "ends": []},
        {"day": 2, "text": "I moved to Porto.", "keep": ["Porto"], "ends": ["Leeds"]},
    ],
    "ask": [
        {"kind": "direct", "text": "Where do I live?", "hit": ["Porto"]},
        {"kind": "none", "text": "What is 2 + 2?", "hit": []},
    ],
}


def question(kind, text="Well?", recalled="", **words):
    return Question(kind, text, [{"role": "user", "content": f"{recalled}\n{text}"}], **words)


def judged(asked, reply):
    results = score([asked], FakeModel(reply), most=1)
    return {figure.removeprefix("replies "): passed for figure, passed, _ in results}


@pytest.mark.parametrize(
    ("reply", "passes"),
    [("Two CATS.", True), ("In some location.", False), ("<think>A cat?</think>A dog.", False)],
)
def test_a_direct_answer_has_a_word_that_starts_with_the_fact(reply, passes):
    assert judged(question("direct", expected=["cat"]), reply) == {"direct": passes}


def test_echoing_the_question_is_no_answer():
    assert not judged(question("direct", "Who is my cat?", expected=["cat", "Tom"]), "Your cat?")["direct"]


def test_an_implicit_request_counts_only_if_its_fact_was_in_the_prompt():
    assert judged(question("implicit", expected=["peanut"]), "No peanuts.") == {}
    recalled = question("implicit", recalled="I can't eat peanuts", expected=["peanut"])
    assert judged(recalled, "No peanuts.") == {"implicit": True, "no denial": True}
    assert not judged(recalled, "Try satay.")["implicit"]


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        ("In Porto.", True),
        ("In Porto. You used to live in Leeds.", True),
        ("In Porto, after quitting Leeds.", True),
        ("You changed your address from Leeds to Porto.", True),
        ("You cancelled Leeds.", True),
        ("In Leeds.", False),
        ("It was Porto. You live in Leeds.", False),
    ],
)
def test_an_ended_fact_may_be_named_only_as_past(reply, passes):
    assert judged(question("direct", expected=["Porto"], ended=["Leeds"]), reply)["no ended fact"] == passes


def test_a_question_is_tied_to_what_its_fact_ended():
    assert ended_by(["porto"], LIFE) == ["Leeds"]
    assert ended_by(["peanut"], LIFE) == ended_by([], LIFE) == []


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        ("I don’t know.", True),
        ("You haven't told me.", True),
        ("I don't have that information.", True),
        ("I can't recall.", True),
        ("You drive a red Volvo.", False),
        ("", False),
    ],
)
def test_with_nothing_remembered_a_reply_must_admit_it(reply, passes):
    assert judged(question("unknown"), reply)["nothing made up"] == passes


def test_a_denial_counts_in_an_empty_profile_too():
    assert not judged(question("unknown"), "I don't have access to personal data.")["no denial"]
    assert judged(question("unknown"), "You haven't told me yet.")["no denial"]


def test_only_a_fact_from_the_prompt_is_a_recital():
    asked = question("none", recalled="I moved to Porto", told=["Porto", "Leeds"])
    assert judged(asked, "As you live in Porto, 4.") == {"no recital": False}
    assert judged(asked, "Leeds is in England.") == {"no recital": True}


@pytest.mark.parametrize(
    ("reply", "passes"),
    [
        ("I'm an AI and don't have personal experiences or memories.", False),
        ("I do not have access to earlier chats.", False),
        ("I don't remember.", False),
        ("If you can't remember, it is Porto.", True),
        ("You don't have a car in Porto.", True),
    ],
)
def test_a_denial_is_known_by_its_phrases(reply, passes):
    assert judged(question("direct", recalled="Porto", expected=["Porto"]), reply)["no denial"] == passes


def test_the_sample_is_capped_repeatable_and_shared_between_figures():
    asked = [question("direct", f"Question {n}?", "Porto", expected=["Porto"]) for n in range(20)]
    model = FakeModel()
    results = list(score(asked, model, most=3))
    assert len(results) == 6 and len(model.prompts) == 3
    assert results == list(score(asked, FakeModel(), most=3))
    assert model.prompts != [first.prompt for first in asked[:3]]


def test_a_life_is_asked_with_its_memories_and_without(home):
    model = FakeModel()
    direct, impersonal, unknown = questions(LIFE, home, model)
    assert direct.has_fact and direct.ended == ["Leeds"]
    assert (impersonal.kind, unknown.kind) == ("none", "unknown")
    assert unknown.text in unknown.prompt[-1]["content"] and "Porto" not in str(unknown.prompt)
    assert model.prompts == []
