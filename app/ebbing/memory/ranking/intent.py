"""What a sentence wants of memory."""

from typing import Literal

from ebbing.memory.ranking.cues import shows
from ebbing.memory.ranking.words import clauses, content_words, normalise, sentences

Intent = Literal[
    "self",  # a question whose answer would be a memory
    "keyword",  # a word or two, as typed into a search box
    "open",  # a question that doesn't say whom it is about: "when is the dentist?"
    "advice",  # a choice or a form of the user's, on which a memory may bear
    "task",  # a piece of work that anyone might ask for
    "remark",
    "world",  # a question of general knowledge
]
LONGEST_KEYWORD = 3  # words
LONGEST_KEYWORD_IN_TERMS = 9  # five Chinese characters


def intent_of(normalised: str) -> Intent:
    if shows("past", normalised) or shows("recollection", normalised):
        return "self"
    mine = shows("mine", normalised)
    if shows("task", normalised):
        return "advice" if mine or shows("advice", normalised) else "task"
    if shows("how_to", normalised):
        return "task"
    if shows("advice", normalised):
        return "advice"
    if not mine and (shows("world", normalised) or shows("about_you", normalised)):
        return "world"
    if shows("question", normalised):
        return "self" if mine else "open"
    return "keyword" if _is_keyword(normalised) else "remark"


def _is_keyword(normalised: str) -> bool:
    words = list(content_words(normalised))
    is_short = len(words) <= LONGEST_KEYWORD and sum(map(len, words)) <= LONGEST_KEYWORD_IN_TERMS
    return is_short and not shows("statement", normalised)


def asks_about_past(text: str) -> bool:
    """Whether `text` asks what was said in an earlier chat."""
    return shows("past", normalise(text))


def asks_about_self(text: str) -> bool:
    """Whether `text` holds a question whose answer would be a memory."""
    parts = (clause for sentence in sentences(text) for clause in clauses(normalise(sentence)))
    return shows("everything", normalise(text)) or any(intent_of(part) == "self" for part in parts)
