import pytest

from ebbing.memory.support import supported
from ebbing.runtime.embedder import shared_embedder

DAY = ["I'm vegetarian", "My dog Miso had surgery today and I can't stop crying", "I passed my driving test"]


def kept(written, sources=DAY, **options):
    return supported(written, sources, shared_embedder().embed, **options)


def test_a_faithful_retelling_stands():
    written = "1. The user passed their driving test and is vegetarian.\n- The user said they passed."
    assert kept(written) == [
        "The user passed their driving test and is vegetarian.",
        "The user said they passed.",
    ]


@pytest.mark.parametrize(
    "written",
    [
        "The user went skiing.",
        "The user passed their driving test in Paris.",
        "The user passed 3 driving tests.",
        "The user has a vegetarian dog.",
        "The user did not pass the driving test.",
        "The user passed their driving test and bought a car.",
        "The user passed their",
        '{"summary": "The user passed their driving',
        "The user said today.",
    ],
)
def test_an_unsupported_sentence_is_dropped(written):
    assert kept(written) == []


def test_a_mood_may_be_inferred_only_from_something_said():
    assert kept("The user is sad about the dog's surgery.", ["my dog had surgery, awful"], impressions=True)
    assert not kept("The user is lonely.", ["How do I sort a list in Python"], impressions=True)


@pytest.mark.parametrize(
    ("said", "true", "false"),
    [
        (
            "今日は京都で陶芸教室に行った",
            "ユーザーは京都で陶芸教室に行った。",
            "ユーザーは大阪で映画を見た。",
        ),
        ("我今天去杭州参加了面试", "用户去杭州参加了面试。", "用户在北京买了房子。"),
        ("오늘 부산에서 면접을 봤어", "사용자는 부산에서 면접을 봤다.", "사용자는 서울에서 영화를 봤다."),
    ],
)
def test_other_languages(said, true, false):
    assert kept(f"{true}\n{false}", [said]) == [true]
