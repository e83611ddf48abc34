"""Splits a message into clauses that can each stand alone, with or without punctuation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ebbing.memory.extraction.cues import cue
from ebbing.memory.extraction.framing import QUOTATION, without_quotations
from ebbing.memory.extraction.marks import FORGOTTEN, HIDDEN
from ebbing.memory.records import Span

LONGEST_TITLE = 60  # characters; a longer quotation is somebody's speech
LONGEST_LEAD = 200
LONGEST_CLAUSE = 500

_SENTENCE_END = re.compile(
    rf"(?<![.!?…])[.!?…]+[\"”')]*(?=\s|$)|[.!?](?=[^\x00-\u2fff])|[。！？]+|\n+|{FORGOTTEN}+|\Z"
)
_BRACKETS = re.compile(r"\([^()\n]{1,200}\)|（[^（）\n]{1,200}）")
_JOINT = r"""(?:,(?!\d{3})|[，、;；]|[:：](?!\d)(?= |[^!-~])| [-–—]+ |—|…+|[\U0001f300-\U0001faff]+ ) *
    |<JOINT>|<RUN_ON>|(?<=\]) (?=<SUBJECT>)"""
_LEAD = r"(?:[\s\u3000,，、;；:：.。!！…~〜*•・–—-]|\d{1,2}[.)] |<SHIFT>|<FILLER>)*"
_TAIL = r"(?:[\s\u3000,，、;；:：.。…~〜–—-]|<TRAILER>)$"


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    end: int
    text: str
    sentence: int  # which sentence of the message it is in
    shifts: bool = False  # it opens with a change of subject: "by the way"
    question: bool = False
    request: bool = False
    to_remember: bool = False

    @property
    def asks(self) -> bool:
        return self.question or self.request

    @property
    def own_words(self) -> str:
        """The clause without the speech that it quotes. Names and titles stay."""
        return QUOTATION.sub(lambda quote: '"…"' if _is_speech(quote[0]) else quote[0], self.text)


def split(text: str) -> list[Clause]:
    plain = _BRACKETS.sub(lambda aside: re.sub(r"[,.，、;:]", "_", aside[0]), without_quotations(text))
    clauses: list[Clause] = []
    remember_next = False
    for number, (start, end) in enumerate(_sentences(plain)):
        start, end, told = _without_remember(plain, start, end)
        found = [_clause(text, plain, span, number) for span in _grouped(plain, start, end)]
        worded = [clause for clause in found if re.search(r"[^\W_]", clause.text)]
        if told and not worded and clauses and not plain[end:].strip(" \n.!。！"):
            clauses[-1] = replace(clauses[-1], to_remember=True)
        clauses += [replace(c, to_remember=not c.question) if told or remember_next else c for c in worded]
        remember_next = told and not worded
    return clauses


def _is_speech(quotation: str) -> bool:
    is_sentence = len(quotation) > 12 and cue("<SELF>|[.。].$").search(quotation)
    return len(quotation) > LONGEST_TITLE or bool(is_sentence)


def _sentences(plain: str) -> Iterator[Span]:
    start = 0
    for stop in _SENTENCE_END.finditer(plain):
        if stop[0] == "." and cue("<ABBREVIATION>$").search(plain, max(stop.start() - 8, 0), stop.start()):
            continue
        end = stop.start() if stop[0].startswith((FORGOTTEN, "\n")) else stop.end()
        if plain[start:end].strip():
            yield start, end
        start = stop.end()


def _without_remember(plain: str, start: int, end: int) -> tuple[int, int, bool]:
    """The sentence without its "remember that", and whether it had one."""
    sentence = plain[start:end]
    is_question = sentence.rstrip().endswith(("?", "？"))
    before = cue(_LEAD + r"(?P<ask><REMEMBER>)").match(sentence)
    if before and (not is_question or cue("<QUESTION>").search(before["ask"]) or "," in sentence):
        has_only_one_question = is_question and cue("<QUESTION>").search(before["ask"])
        if not has_only_one_question or before["ask"].endswith("that"):
            return start + before.end(), end - bool(has_only_one_question), True
    after = None if is_question else cue(r"<REMEMBER_AFTER>\W*$").search(sentence)
    if after and not cue(r"\b(?:i|t|to|never|always) $").search(sentence[: after.start()]):
        return start, start + after.start(), True
    return start, end, False


def _grouped(plain: str, start: int, end: int) -> Iterator[Span]:
    """Cut the sentence at each joint where what follows is a clause of its own."""
    joints = (joint.end() for joint in cue(_JOINT).finditer(plain, start, end))
    cuts = [cut for cut in joints if start < cut < end and not HIDDEN.match(plain, cut)]
    for cut, following in zip(cuts, [*cuts[1:], end], strict=False):
        if cut - start > LONGEST_CLAUSE or _begins_clause(
            plain[start:cut], plain[cut:following], is_last=following == end
        ):
            yield start, cut
            start = cut
    yield start, end


def _begins_clause(before: str, piece: str, *, is_last: bool) -> bool:
    if cue(r"\W*(?:<FILLER>\W*)?<SHIFT>").match(piece):
        return not is_last or bool(piece[slice(*_trimmed(piece))])
    left, right = before[slice(*_trimmed(before))], piece[slice(*_trimmed(piece))]
    if not left or not right:
        return False
    if HIDDEN.search(left) or HIDDEN.search(right):
        return True
    if cue("<RELATIVE>").match(right):
        return False
    if cue("<QUESTION>|<REQUEST>").search(left):
        return bool(cue(r"(?:<REASON> )?<SUBJECT>|<KIN>|<ANAPHOR>").match(right)) and not _is_unfinished(left)
    if _asks(right):
        return not cue("<STANDING>").search(right) and _stands_before_asking(left)
    return (
        bool(cue("<SUBJECT>").match(right)) and not cue("<REASON>").match(piece) and not _is_unfinished(left)
    )


def _is_unfinished(left: str) -> bool:
    return bool(cue("<UNFINISHED>").search(left[-LONGEST_LEAD:]))


def _asks(text: str) -> bool:
    return bool(cue(r"<QUESTION>|<REQUEST>|[^\x00-\u2fff][?？]$").search(text))


def _stands_before_asking(left: str) -> bool:
    if cue("<CONDITION>").match(left) or (cue("<STANDING>").match(left) and len(left) < 30):
        return False
    return not "\u3040" <= left[-1] <= "\ud7a3" or bool(cue("<STANDS_BEFORE_ASKING>").search(left))


def _trimmed(text: str) -> Span:
    """Where `text` starts and ends without filler and loose punctuation."""
    lead = cue(_LEAD).match(text)
    start, end = lead.end() if lead else 0, len(text)
    while tail := cue(_TAIL).search(text, max(start, end - 20), end):
        end = tail.start()
    return start, end


def _clause(text: str, plain: str, span: Span, sentence: int) -> Clause:
    whole = plain[slice(*span)]
    first, last = _trimmed(whole)
    is_led_in = first > 1 or plain[max(span[0] - 3, 0) : span[0]].rstrip().endswith(",")
    if is_led_in and cue(r"(?:<REASON> )?<SUBJECT>[ -~]*\?$").match(whole, first, last):
        last -= 1  # in "did I mention I run cold?" the mark belongs to the words before
    words = whole[first:last]
    return Clause(
        start=span[0] + first,
        end=span[0] + last,
        text=text[span[0] + first : span[0] + last],
        sentence=sentence,
        shifts=bool(cue("<SHIFT>").search(whole[:first])),
        question=bool(cue(r"<QUESTION>|[?？]\W*$").search(words)),
        request=bool(cue("<REQUEST>").search(words)),
    )
