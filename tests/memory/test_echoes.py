import pytest

from ebbing.memory.blanks import blank, without_blanks
from ebbing.memory.echoes import Closeness, Echoes


def left(memory, text, closeness, kept=()):
    return without_blanks(blank(text, Echoes([memory]).beside(kept).find(text, closeness))).strip()


@pytest.mark.parametrize(
    ("memory", "reply", "rest"),
    [
        ("my landlord is Zoltan Vex", "Say hi to Zoltan. Rent is due.", "Rent is due."),
        ("my landlord is zoltan vex", "Say hi to Zoltan. Rent is due.", "Rent is due."),
        ("I'm vegetarian", "As a vegetarian, try dal! It is quick.", "It is quick."),
        ("my locker is 318", "Try 318 first.\nGood luck.", "Good luck."),
        ("I live in Malmö", "MALMÖ is windy. Dress well.", "Dress well."),
        ("猫の名前はミケランです", "ミケランは元気ですか？散歩しましょう。", "散歩しましょう。"),
        ("我对花生过敏", "你对花生过敏。多喝水。", "多喝水。"),
        ("고양이 이름은 두부야", "고양이 두부가 귀엽네요. 좋은 하루!", "좋은 하루!"),
    ],
)
def test_a_sentence_that_repeats_the_memory_goes(memory, reply, rest):
    assert left(memory, reply, Closeness.IN_CONTEXT) == rest


def test_one_common_word_is_an_echo_only_in_the_direct_reply():
    memory, reply = "I'm in debt to my brother", "Most debt can wait."
    assert left(memory, reply, Closeness.IN_CONTEXT) == reply
    assert left(memory, reply, Closeness.DIRECT) == ""


def test_beside_a_name_one_common_word_is_no_echo():
    assert left("I work at Norvale", "That will work.", Closeness.DIRECT) == "That will work."


def test_an_unrelated_chat_has_look_alikes_by_a_name_or_most_of_the_words():
    text = "Lyon is in France. Owls live long. So you keep bees?"
    assert left("I live in Lyon", text, Closeness.ANYWHERE) == "Owls live long. So you keep bees?"
    assert left("I keep bees", text, Closeness.ANYWHERE) == "Lyon is in France. Owls live long."


def test_overlapping_spans_are_blanked_once():
    assert blank("abcdefgh", [(5, 99), (1, 3), (0, 0), (2, 4)], "_") == "a___e___"


def test_a_word_that_a_kept_memory_shares_proves_nothing():
    reply = "Your sister lives in Cork."
    assert left("my sister is a pilot", reply, Closeness.DIRECT, kept=["my sister lives in Cork"]) == reply
