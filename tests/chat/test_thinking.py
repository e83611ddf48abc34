import pytest

from ebbing.chat.steps import Thought, Words
from ebbing.chat.thinking import ThinkingFilter


@pytest.mark.parametrize("size", [1, 3, 100])
@pytest.mark.parametrize(
    ("raw", "thought", "words"),
    [
        ("\n<think>\nhmm, 1 < 2</think>\n\nYes.", "hmm, 1 < 2", "Yes."),
        ("<think>cut off", "cut off", ""),
        ("Write <think> and </think> tags <", "", "Write <think> and </think> tags <"),
    ],
)
def test_thought_and_words_part_however_the_pieces_fall(raw, thought, words, size):
    thinking = ThinkingFilter()
    steps = [step for start in range(0, len(raw), size) for step in thinking.feed(raw[start : start + size])]
    steps += thinking.finish()
    said = {kind: "".join(step.text for step in steps if isinstance(step, kind)) for kind in (Thought, Words)}
    assert (said[Thought], said[Words], thinking.reply) == (thought, words, words)
