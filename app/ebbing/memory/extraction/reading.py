"""Everything about a message that can be decided before the classifier is asked."""

import re
from dataclasses import dataclass

from ebbing.memory.extraction.clauses import Clause, split
from ebbing.memory.extraction.cues import cue
from ebbing.memory.extraction.facts import Message
from ebbing.memory.extraction.framing import ROLE_PLAY, Aside, blank, set_aside
from ebbing.memory.extraction.marks import FORGOTTEN, HIDDEN
from ebbing.memory.extraction.requests import forget_request

QUESTION = "a question"
SECRET = "it held a secret"
FORGET = "a request to forget"
REMNANT = "part of something forgotten"
TOO_MANY = "too far into a long message"

MOST_CLAUSES = 100
LONGEST_ANSWER = 7  # words; two characters of Japanese or Chinese count as one
LONGEST_QUESTION = 160  # characters


@dataclass(frozen=True, slots=True)
class Reading:
    message: Message
    asides: list[Aside]
    clauses: list[Clause]
    barred: dict[Clause, str]  # the clauses that can't be facts, and why
    question: str = ""  # the assistant's, when the message is a short answer to it

    @property
    def candidates(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause not in self.barred]

    @property
    def answer(self) -> str:
        """A short answer together with its question, or nothing."""
        if not self.question:
            return ""
        return f"{self.question} {self.message.text[self.clauses[0].start : self.clauses[-1].end]}"


def read(message: Message) -> Reading:
    if forget_request(message.text):
        return Reading(message, [Aside(0, len(message.text), FORGET)], [], {})
    asides = set_aside(message.text, message.previous)
    clauses = split(blank(message.text, asides))
    barred = {clause: reason for clause in clauses if (reason := _bar(clause, message.text))}
    barred |= dict.fromkeys(clauses[MOST_CLAUSES:], TOO_MANY)
    is_answer = bool(clauses) and not asides and not barred and _is_short_answer(message.text, clauses)
    return Reading(message, asides, clauses, barred, _last_question(message.question) if is_answer else "")


def _bar(clause: Clause, text: str) -> str:
    words = clause.own_words
    if HIDDEN.search(clause.text):
        return SECRET
    if _is_remnant(clause, text):
        return REMNANT
    if clause.to_remember:
        return ""
    if cue("<UNREAL>").search(words):
        return ROLE_PLAY
    may_tell = cue("<OWN>|<KIN>|<STANDING>|<VITAL>").search(words) and not cue("<RECALLING>").search(words)
    return QUESTION if clause.question and not may_tell else ""


def _is_remnant(clause: Clause, text: str) -> bool:
    """Whether forgotten words were cut out of the middle of this clause."""
    follows = text[max(clause.start - 2, 0) : clause.start].rstrip(" ").endswith(FORGOTTEN)
    precedes = text[clause.end : clause.end + 2].lstrip(" ").startswith(FORGOTTEN)
    return precedes or (follows and not cue("<SUBJECT>").match(clause.text))


def _is_short_answer(text: str, clauses: list[Clause]) -> bool:
    length = len(re.findall(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+", text))
    if length > LONGEST_ANSWER or any(clause.asks or clause.to_remember for clause in clauses):
        return False
    first = clauses[0].text
    is_whole_sentence = cue("<SUBJECT>").match(first) and length > 3
    return not is_whole_sentence and not cue("<NO_ANSWER>").match(first)


def _last_question(reply: str) -> str:
    ending = reply[-4 * LONGEST_QUESTION :].replace("**", "")
    questions = re.findall(r"[^.!?。！？\n]+(?:[?？]|(?<=[すかの]か)。)", ending)
    question: str = questions[-1].strip(" -*#>") if questions else ""
    return question if len(question) <= LONGEST_QUESTION else ""
