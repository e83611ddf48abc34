"""Sets aside the words that are not the user's own or not meant: code, pastes, role-play, sums."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ebbing.memory.extraction.cues import cue
from ebbing.memory.records import Span

CODE = "code"
PASTED = "pasted or quoted text"
ROLE_PLAY = "role-play or make-believe"
PUZZLE = "part of a sum or puzzle"

LONGEST_TYPED = 8_000  # characters; of a longer message only the first and last lines are read
LONGEST_LINE = 1_000
LONGEST_INTRODUCTION = 200
SHORTEST_BRIEF = 60  # bytes, as Japanese says in fewer characters what English does

QUOTATION = re.compile(
    r"""["“][^"“”]{1,2000}["”]|「[^」]{1,2000}」|『[^』]{1,2000}』|《[^》]{1,200}》|`[^`\n]{1,200}`
    |(?<![A-Za-z\d])['‘](?=\S)(?:[^'‘’\n]|(?<=[A-Za-z])['’](?=[a-z])){1,600}['’](?![A-Za-z])""",
    re.VERBOSE,
)
_FENCED = re.compile(r'(```|~~~|""").*?(?:\1|\Z)', re.DOTALL)
_QUOTED_LINE = re.compile(r"^[ \t]*[>＞].*", re.MULTILINE)
_CODE_LINE = re.compile(
    r"""^[ \t]{0,40}(?:
        (?:def|class|function|fn|func)\ \w+[(:] | (?:const|let|var)\ \w+\ = | [\w.\[\]]+=\S | [\w.]+\(.*\)$
        | import\ [\w.]+$ | from\ [\w.]+\ import\b | \#include | SELECT\b | </?\w+[^>\n]*>
        | // | \$[ ] | [{}|]
        | Traceback\b | File\ " | [\w.]*(?:Error|Exception): | \[?\d{4}-\d\d-\d\d[T\ ]\d\d:
    ).* | ^.*(?:[{}]|\);)[ \t]*$""",
    re.MULTILINE | re.VERBOSE,
)
_TRANSCRIPT = re.compile(
    r"(?:^(?:\[[^\]\n]{1,24}\] ?)?(\w{1,16}) ?[:：].+\n)(?:.+\n){1,3}?(?:\[[^\]\n]{1,24}\] ?)?\1 ?[:：]", re.M
)
_STOP = re.compile(r"[:：](?![\d/)(DP])|[.!?](?=\s|$)|[。！？\n]|\Z")
_NUMBER = re.compile(r"\d+|\b(?:two|three|four|five|six|ten|twice|half)\b|[两三四五][个只本]")


class Aside(NamedTuple):
    start: int
    end: int
    reason: str


def set_aside(text: str, previous: str = "") -> list[Aside]:
    """The stretches of `text` that can hold no fact, in order and without overlap."""
    if reason := _announced(previous[:LONGEST_LINE], text[:LONGEST_LINE]):
        return [Aside(0, len(text), reason)]
    asides = list(_bulk(text))
    is_to_remember = cue(r"\W*(?:<SHIFT>\W*|<FILLER>\W*)?<REMEMBER>").match(text[:LONGEST_LINE])
    for find in (_code,) if is_to_remember else (_code, _pasted, _make_believe):
        asides += find(blank(text, asides))
    return _merged(asides)


def blank(text: str, asides: list[Aside]) -> str:
    """`text` with line breaks in place of what is set aside, so that every offset still holds."""
    parts, done = [], 0
    for start, end, _ in _merged(asides):
        parts += [text[done:start], "\n" * (end - start)]
        done = end
    return ("".join(parts) + text[done:]).rstrip()


def without_quotations(text: str) -> str:
    """`text` at the same length, with nothing inside its quotation marks that a cue could match."""
    return QUOTATION.sub(lambda quote: quote[0][0] + "_" * (len(quote[0]) - 2) + quote[0][-1], text)


def _merged(asides: list[Aside]) -> list[Aside]:
    merged: list[Aside] = []
    for aside in sorted(asides):
        if merged and aside.start <= merged[-1].end + (aside.reason == merged[-1].reason):
            merged[-1] = merged[-1]._replace(end=max(aside.end, merged[-1].end))
        else:
            merged.append(aside)
    return merged


def _announced(previous: str, text: str) -> str:
    """Why the previous message makes all of this one somebody else's words, if it does."""
    if not previous or cue(r"^\W*(?:<SHIFT>|<REMEMBER>)|<ROLE_PLAY_OVER>").search(text):
        return ""
    if cue("<ROLE_PLAY>").search(previous) and not cue("<ROLE_PLAY_OVER>|<SUPPOSING>").search(previous):
        return ROLE_PLAY
    is_bare = not any(_pasted(previous)) and not QUOTATION.search(previous) and "\n" not in previous.strip()
    awaits_text = cue("<PASTE_COMING>").search(previous) or (
        cue("<TEXT_TASK>").search(previous) and previous.rstrip().endswith((":", "："))
    )
    return PASTED if is_bare and awaits_text else ""


def _bulk(text: str) -> Iterator[Aside]:
    """Nobody types this much: all is pasted but the opening, and a last paragraph after a code block."""
    if len(text) > LONGEST_TYPED:
        opening = text[:LONGEST_LINE]
        start = opening.find("\n") + 1 or next(_STOP.finditer(opening)).end()
        gap = text.rfind("```\n\n", len(text) - LONGEST_LINE)
        fence = text.find("```", 0, start)
        yield Aside(start if fence < 0 else fence, gap + 3 if gap > 0 else len(text), PASTED)


def _code(text: str) -> Iterator[Aside]:
    for pattern, reason in ((_FENCED, CODE), (_QUOTED_LINE, PASTED)):
        for found in pattern.finditer(text):
            yield Aside(*found.span(), reason)
    for found in _CODE_LINE.finditer(text):
        yield Aside(*found.span(), CODE)


def _pasted(text: str) -> Iterator[Aside]:
    plain = without_quotations(text)
    if header := cue(r"(?m:^)<HEADER>").search(plain) or _TRANSCRIPT.search(plain):
        yield Aside(header.start(), len(text), PASTED)
    first_line, _, below = plain.partition("\n")
    if below.strip() and not below.startswith("\n" * 4) and _is_brief(first_line):
        yield Aside(len(first_line), _end_of_paste(plain, len(first_line)), PASTED)
    for start, end in _sentences(plain):
        sentence, rest = plain[start:end].strip(), plain[end:].lstrip(" \t")
        if len(sentence) > LONGEST_INTRODUCTION or cue("<REMEMBER>|<STANDING>").search(sentence):
            continue
        if rest.strip() and _introduces(sentence, rest):
            if not QUOTATION.match(rest.lstrip()) and not rest.startswith(
                "\n" * 5
            ):  # these end by themselves
                yield Aside(end, _end_of_paste(plain, end), PASTED)
                return
        elif start and not rest.strip() and _points_at_text(sentence) and "\n" * 5 not in plain:
            if not QUOTATION.search(plain):
                yield Aside(0, start, PASTED)
        elif cue("<TEXT_PRECEDES>").search(sentence):
            yield Aside(start, end, PASTED)
        elif task := cue("<TEXT_FOLLOWS>").search(sentence):
            yield Aside(plain.index(sentence, start) + task.end(), end, PASTED)


def _sentences(plain: str) -> Iterator[Span]:
    start = 0
    for stop in _STOP.finditer(plain):
        if plain[start : stop.start()].strip():
            yield start, stop.end()
        start = stop.end()


def _is_brief(line: str) -> bool:
    """Whether a message's first line sets an impersonal task, whose material is in the lines below."""
    if cue("<OWN>|<REMEMBER>|<STANDING>").search(line):
        return False
    sentences = [line[start:end].strip(" .。") for start, end in _sentences(line)]
    if cue("<TEXT_TASK>|<DEICTIC>|<CITATION>").search(line):
        return any(map(_asks, sentences))
    is_long = len(line.encode(errors="replace")) > SHORTEST_BRIEF and not cue("<SELF>").search(line)
    return is_long and any(map(cue("<REQUEST>").search, sentences))


def _introduces(sentence: str, rest: str) -> bool:
    """Whether `sentence` hands over a text to work on."""
    is_task = bool(cue("<TEXT_TASK>").search(sentence))
    if sentence.endswith((":", "：")):
        before = sentence[:-1].rstrip()
        hands_over = _asks(before) or cue("<DEICTIC>|<CITATION>$").search(before)
        return is_task or bool(hands_over and not cue("<ADVICE>").search(before))
    return _points_at_text(sentence) or (is_task and not cue("<OWN>").search(sentence) and _asks(sentence))


def _points_at_text(sentence: str) -> bool:
    return bool(cue("<TEXT_TASK>").search(sentence) and cue("<DEICTIC>").search(sentence)) and _asks(sentence)


def _asks(sentence: str) -> bool:
    return bool(
        cue(r"<REQUEST>|<QUESTION>|[?？]$|(?:, |\byou (?:should|must|need to) )<TASK_VERB>").search(sentence)
    )


def _end_of_paste(plain: str, start: int) -> int:
    own_words = cue(r"(?:\n|[.!?。！？] ?)(?=<SHIFT>)").search(plain, start)
    return own_words.end() if own_words else len(plain)


def _make_believe(text: str) -> Iterator[Aside]:
    plain = without_quotations(text)
    play = cue("<ROLE_PLAY>").search(plain)
    if play and not cue("<ROLE_PLAY_OVER>").search(plain):
        start = max(start for start, _ in _sentences(plain) if start <= play.end())
        yield Aside(start, len(text), ROLE_PLAY)
    yield from _jokes(plain)
    if (puzzle := cue("<SUM>").search(plain)) and len(_NUMBER.findall(plain)) >= 2:
        shift = cue("<SHIFT>").search(plain)
        is_afterthought = shift and shift.start() > puzzle.start()
        start, end = (
            (0, shift.start()) if shift and is_afterthought else (shift.start() if shift else 0, len(text))
        )
        yield Aside(start, end, PUZZLE)


def _jokes(plain: str) -> Iterator[Aside]:
    before = 0
    for start, end in _sentences(plain):
        sentence = plain[start:end].strip()
        if cue("<SARCASM>").search(sentence):
            yield Aside(start, end, ROLE_PLAY)
        elif retraction := cue("<KIDDING>").search(plain, start, end):
            stands_first = cue("<KIDDING>").match(sentence)
            yield Aside(before if stands_first else start, retraction.end(), ROLE_PLAY)
        before = start
