"""What a sentence wants of memory."""

from typing import Literal

from ebbing.memory.ranking.cues import shows
from ebbing.memory.ranking.words import content_words, normalise, sentences

Intent = Literal[
    "self",  # a question whose answer would be a memory
    "keyword",  # a word or two, as typed into a search box
    "open",  # a question that doesn't say whom it is about: "when is the dentist?"
    "request",  # for advice or a piece of work, on which a memory may bear
    "remark",
    "world",  # a question of general knowledge
]
LONGEST_KEYWORD = 40


def intent_of(normalised: str) -> Intent:
    if shows("past", normalised) or shows("recollection", normalised):
        return "self"
    if shows("request", normalised):
        return "request"
    mine = shows("mine", normalised)
    if not mine and shows("world", normalised):
        return "world"
    if shows("question", normalised):
        return "self" if mine else "open"
    is_short = len(normalised) <= LONGEST_KEYWORD and len(list(content_words(normalised))) <= 3
    return "keyword" if is_short and not shows("statement", normalised) else "remark"


def asks_about_past(text: str) -> bool:
    """Whether `text` asks what was said in an earlier chat."""
    return shows("past", normalise(text))


def asks_about_self(text: str) -> bool:
    """Whether `text` holds a question whose answer would be a memory."""
    parts = map(normalise, sentences(text))
    return any(intent_of(part) == "self" or shows("everything", part) for part in parts)
