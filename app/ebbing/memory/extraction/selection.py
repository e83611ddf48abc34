"""Turns the tagger's chances into the wordings to save from one message, and reasons for the rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ebbing.memory.blanks import blank
from ebbing.memory.clock import local_day
from ebbing.memory.extraction.facts import Message
from ebbing.memory.reader.tagging import Stretch, Tagged, Talk, trimmed
from ebbing.memory.reader.thresholds import (
    ASKS_TO_FORGET,
    DOUBTFUL,
    FLAGGED,
    IN_FACT,
    LEAST_FACT,
    TAKES_BACK,
    TELLS,
)
from ebbing.memory.reader.turns import with_roles
from ebbing.memory.records import Span
from ebbing.memory.text.asides import set_aside
from ebbing.memory.text.dates import is_reminder
from ebbing.memory.text.languages import cue
from ebbing.memory.text.sentences import clause_spans, piece_spans, sentence_spans
from ebbing.memory.text.words import terms

REASONS = {
    "task": "a question or a task",
    "quoted": "pasted or quoted text",
    "pretend": "role-play or make-believe",
    "passing": "nothing lasting about you",
    "private": "you asked not to keep it",
    "forget": "a request to forget",
}
WINDOW = 700  # letters of a message that the tagger reads at once
LONGEST_TURN = 600  # characters of an earlier turn; the tagger reads less
LONGEST_SHOWN = 200  # characters of a skipped stretch


class Wording(NamedTuple):
    text: str
    spans: tuple[Span, ...]
    insisted: bool = False  # after "remember that"
    doubtful: bool = False  # saved only if one of the user's own topics asks for it


@dataclass
class Selection:
    """One message on its way through the tagger: `talks` go in, and `take` gets what came out."""

    message: Message
    wordings: list[Wording] = field(default_factory=list)
    corrects: bool = False
    takes_back: bool = False
    unwanted: str = ""

    def __post_init__(self) -> None:
        self.text, self._asides = set_aside(self.message.text)
        self._windows = piece_spans(self.text, WINDOW)
        self._reasons: list[str] = []

    @property
    def talks(self) -> list[Talk]:
        """The tagger's inputs. Each later window of a long message gets the first as its context."""
        before = [
            (turn.mine, set_aside(turn.text[:LONGEST_TURN])[0] if turn.mine else turn.text[-LONGEST_TURN:])
            for turn in self.message.before
        ]
        texts = [(True, self.text[start:end]) for start, end in self._windows]
        return [with_roles([*(texts[:1] if row else before), text]) for row, text in enumerate(texts)]

    def take(self, windows: Sequence[Tagged]) -> None:
        if not windows:
            return
        flags = windows[0].flags
        if flags["forget"] >= ASKS_TO_FORGET and (subject := windows[0].message.likeliest("forget")):
            self.unwanted = windows[0].message.text[subject.start : subject.end]
            self._reasons = ["forget"] * len(windows)
        elif any(window.flags["private"] >= FLAGGED for window in windows):
            self._reasons = ["private"] * len(windows)
        else:
            self.corrects = flags["fix"] >= FLAGGED and any(turn.mine for turn in self.message.before)
            self.takes_back = flags["undo"] >= TAKES_BACK and not self.corrects
            self._reasons = [window.manner for window in windows]
            for (start, _), window in zip(self._windows, windows, strict=True):
                self.wordings += self._wordings(window, start)
            if len(windows) == 1 and windows[0].manner != "quoted":
                self._take_reminders()

    def _take_reminders(self) -> None:
        """Save "remind me on Friday to…" as a fact, though the tagger reads it as a task."""
        for start, end in sentence_spans(self.text):
            asked = cue("<REMINDER>").search(self.text[start:end])
            if asked and is_reminder(words := asked.string[asked.start() :], local_day(self.message.at)):
                span = (end - len(words), end)
                others = (w for w in self.wordings if not any(a < end and b > span[0] for a, b in w.spans))
                self.wordings = [*others, Wording(words, (span,), insisted=True)]
                self.corrects = False  # its day is no new value for the plan said just before

    def skipped(self, saved: Sequence[Span]) -> Iterator[tuple[int, str, str]]:
        """The place, words and reason of each stretch outside `saved`."""
        for start, end, reason in self._asides:
            yield start, self.message.text[start:end].strip()[:LONGEST_SHOWN], reason
        rest = blank(self.text, [*saved, *(aside[:2] for aside in self._asides)], "\n")
        for (first, last), reason in zip(self._windows, self._reasons, strict=True):
            for start, end in sentence_spans(rest[first:last]):
                words = rest[first + start : first + end].strip(" ,;.、。，")
                if words and (not saved or len(words.encode(errors="replace")) > len(" because ")):
                    yield first + start, words[:LONGEST_SHOWN], REASONS[reason]

    def _wordings(self, window: Tagged, offset: int) -> Iterator[Wording]:
        flags, turn = window.flags, window.message
        insisted = flags["keep"] >= FLAGGED
        borrowed = window.earlier_words("subject") if flags["refers"] >= FLAGGED and not offset else None
        subject = borrowed[0].text[borrowed[1].start : borrowed[1].end] if borrowed else ""
        if insisted and borrowed:
            yield Wording(_whole_clauses(borrowed[0].text, borrowed[1]), (), insisted)
            return
        tells = insisted or flags["tells"] >= TELLS
        if not tells and flags["tells"] < DOUBTFUL:
            return
        peak = turn.likeliest("fact")
        found = turn.facts(min(IN_FACT, peak.chance / 3)) if peak else []
        least = min(LEAST_FACT, max((stretch.chance for stretch in found), default=0))
        found = [stretch for stretch in found if stretch.chance >= least]
        for first, last in _joined(turn.text, found):
            for start, end in self._outside_asides(offset + first, offset + last):
                words = self.text[start:end]
                if borrowed and subject and subject.casefold() not in words.casefold():
                    is_question = borrowed[0].text.startswith(("?", "？"), borrowed[1].end)
                    if is_question or terms(subject):  # a stray "your" names no one
                        words = f"{subject}{'?' if is_question else ':'} {words}"
                yield Wording(words, ((start, end),), insisted, doubtful=not tells)

    def _outside_asides(self, start: int, end: int) -> list[Span]:
        inside = [aside for aside in self._asides if start < aside.start < end]
        parts = zip([start, *(a.end for a in inside)], [*(a.start for a in inside), end], strict=True)
        spans = (_without_joiners(self.text, *trimmed(self.text, *part)) for part in parts)
        return [span for span in spans if any(map(str.isalnum, self.text[slice(*span)]))]


def _whole_clauses(text: str, stretch: Stretch) -> str:
    touched = [span for span in clause_spans(text) if span[0] < stretch.end and span[1] > stretch.start]
    start, end = (touched[0][0], touched[-1][1]) if touched else stretch[:2]
    return text[slice(*trimmed(text, start, end))]


def _joined(text: str, stretches: Sequence[Stretch]) -> list[Span]:
    """Join a stretch such as "Her name is Tripod" to the one before it, which it refers to."""
    spans: list[Span] = []
    for start, end, _ in stretches:
        leans = cue("<REFERS_BACK>").match(text, *_without_joiners(text, start, end))
        if leans and spans and start - spans[-1][1] <= len(", and "):
            start = spans.pop()[0]
        spans.append((start, end))
    return spans


def _without_joiners(text: str, start: int, end: int) -> Span:
    if opening := cue("<JOINER>").match(text, start, end):
        start = opening.end()
    closing = cue("<JOINER>$").search(text, start, end)
    return trimmed(text, start, closing.start() if closing else end)
