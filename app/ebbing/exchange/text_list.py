"""Facts as plain text or Markdown: each line, item or row, with the titles and parents above it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from ebbing.exchange import context
from ebbing.exchange.fields import columns, fact_text
from ebbing.exchange.items import Broken, Listed, ListedFact, RecordError
from ebbing.exchange.markdown import END_OF_FACTS, NOTE, unescaped
from ebbing.exchange.outline import Entry, TextTable, entries
from ebbing.exchange.spreadsheet import read_table
from ebbing.exchange.times import read_time

_FRONT_MATTER = re.compile(r"\A\s*---\s*\n(?=[\w-]+:).*?\n---\s*?$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)
_TICKED = re.compile(r"^\[[xX]\]\s+")
_DATED = re.compile(r"\[(\d{4}-\d\d-\d\d)\][.:]?\s*(?:[-–]\s+)?(?=\S)")  # as ChatGPT lists its memories
_STRESSED = re.compile(r"(\*\*?)[^*]{1,40}\1:?")
_SPEAKER = re.compile(r"(?:\[[^\]]*\] *)?(\w+)(?: said| \([^)]*\))?(?:[:：]\s*|, [\d :-]+$|$)")
_ONLY_A_QUESTION = re.compile(r"[^.,!;。、，]*[?？]")
_STRIKE = re.compile("~~|<(s|del|strike)>")

Depth = tuple[int, int]  # the indent, or -1 for a heading; then the rank among those at that indent


class _Parent(NamedTuple):
    depth: Depth
    text: str
    bare: tuple[str, ...] = ()
    why_not: str = ""  # why nothing under it is a fact


def read_list(text: str, name: str, *, is_markdown: bool, title: str = "") -> Iterator[Listed]:
    text = re.split(f"(?m)^{END_OF_FACTS}", text, maxsplit=1)[0]
    for pattern in (_FRONT_MATTER, _COMMENT):
        text = pattern.sub(lambda match: "\n" * match[0].count("\n"), text)
    found = entries(text, is_markdown)
    if speakers := _speakers(lines := [entry for entry in found if isinstance(entry, Entry)]):
        yield from _transcript(lines, speakers)
        return
    parents = [_Parent((-1, 0), title)]
    for before, entry, after in zip([None, *found], found, [*found[1:], None], strict=False):
        depth = _reach(before, entry)
        while parents[-1].depth >= depth:
            parents.pop()
        if isinstance(entry, TextTable):
            yield from _rows(entry, name, parents)
        elif before or "text" not in columns([entry.words]) or entry.heading:  # or it is a column's name
            yield from _line(entry, after, parents)


def _reach(before: Entry | TextTable | None, entry: Entry | TextTable) -> Depth:
    """The depth at which this entry closes open parents. A title ends at a gap, or after one list."""
    is_first_below = isinstance(before, Entry) and before.is_title
    if isinstance(entry, TextTable):
        return 0, 4 if is_first_below else 0
    goes_on = isinstance(before, Entry) and not before.marker
    if isinstance(before, Entry) and entry.after_gap:  # only in a list with a gap after each item
        goes_on &= before.after_gap and context.is_fragment(before.words) and context.is_fragment(entry.words)
    return (
        _depth(entry) if entry.marker or is_first_below or goes_on else min(_depth(entry), (entry.indent, 0))
    )


def _line(entry: Entry, after: Entry | TextTable | None, parents: list[_Parent]) -> Iterator[Listed]:
    """The entry's fact, unless it is only a label. If it holds what comes next, it joins `parents`."""
    above, words = list(parents), _TICKED.sub("", entry.words)
    why_not = "its box is not ticked" if entry.source.startswith(("[ ] ", "☐")) else ""
    if _STRIKE.search(entry.source) and not re.match(r"[^\w(]*\w", words):
        why_not = "it is struck out"
    is_label = _depth(entry)[0] < 0 or words.endswith((":", "：")) or context.is_label(words)
    if _holds(entry, after, is_label) and not NOTE.search(entry.source):
        parents.append(_Parent(_depth(entry), words, () if is_label else _bare(entry), why_not))
        if is_label or entry.is_title:
            return
    if why_not:
        yield Broken(f"line {entry.number}", why_not)
    elif words:
        yield _or_broken(entry.number, lambda: _exported(entry.source) or _under(above, _fact(entry, words)))


def _or_broken(number: int, read: Callable[[], ListedFact]) -> Listed:
    try:
        return read()
    except RecordError as error:
        return Broken(f"line {number}", str(error))


def _depth(entry: Entry) -> Depth:
    if entry.heading:
        return -1, entry.heading
    if entry.marker:
        return entry.indent, 2 if entry.marker[0].isdigit() else 3
    if (stressed := _STRESSED.fullmatch(entry.source)) and not re.match(r"\**I\b", entry.words):
        return -1, 9 - len(stressed[1])
    return entry.indent, 0 if entry.is_title else 1


def _holds(entry: Entry, after: Entry | TextTable | None, is_label: bool) -> bool:
    """Whether what comes after the entry is under it."""
    is_title = _depth(entry)[0] < 0 or entry.is_title
    if entry.heading or not isinstance(after, Entry):
        return bool(entry.heading or (is_title and after))
    if _depth(after) <= _depth(entry):
        return False
    is_indented = after.indent > entry.indent
    return is_title or (is_label and is_indented) or (bool(after.marker) and (is_label or is_indented))


def _rows(table: TextTable, name: str, parents: list[_Parent]) -> Iterator[Listed]:
    for number, item in read_table(table.rows(), name, is_headed=table.is_headed):
        if isinstance(item, ListedFact):
            bare = tuple(table.bare(number, text) for text in item.bare or (item.text,))
            item = _or_broken(number, partial(_under, parents, replace(item, bare=bare)))
        yield item


def _under(parents: Sequence[_Parent], fact: ListedFact) -> ListedFact:
    if why_not := next((parent.why_not for parent in parents if parent.why_not), ""):
        raise RecordError(why_not)
    text = fact_text(context.under((parent.text.strip("*") for parent in parents), fact.text))
    return replace(fact, text=text, parents=tuple(line for parent in parents for line in parent.bare))


def _exported(source: str) -> ListedFact | None:
    """A line of ebbing's own export, whose headings are only topics."""
    if note := NOTE.search(source):
        text = fact_text(unescaped(source[: note.start()]))
        return ListedFact(text, read_time(note["at"]), pinned=bool(note["pinned"]), origin=note["id"])
    return None


def _fact(entry: Entry, words: str, *, is_spoken: bool = False) -> ListedFact:
    at = read_time((dated := _DATED.match(words)) and dated[1])
    return ListedFact(fact_text(_undated(words)), at, bare=_bare(entry), is_spoken=is_spoken)


def _bare(entry: Entry) -> tuple[str, ...]:
    return tuple(map(_undated, entry.bare()))


def _undated(line: str) -> str:
    return line[dated.end() :] if (dated := _DATED.match(line)) else line


def _speaker(entry: Entry) -> tuple[str, str]:
    """The word before a colon, which may name who starts to speak, and the rest of the line."""
    match = _SPEAKER.match(entry.words.replace("**", ""))
    return (context.plain(match[1]), match.string[match.end() :]) if match else ("", entry.words)


def _speakers(lines: Sequence[Entry]) -> Set[str]:
    """Those who speak, if the lines are a chat. A lone "Me: vegan" or "Model: X1" can be a fact in a list."""
    turns = Counter(who for who, _ in map(_speaker, lines) if who)
    users = {who for who in context.USER if turns[who] > (who == "me" and not turns["assistant"])}
    if not users and (turns["assistant"] or turns["chatgpt"]):  # the user may go by their name
        users = {who for who in islice(turns, 1) if turns[who] > 1} - context.ASSISTANT
    is_chat = users and any(turns[who] for who in context.ASSISTANT - {"model", "system"})
    return users | context.USER | context.ASSISTANT if is_chat else set()


def _transcript(lines: Sequence[Entry], speakers: Set[str]) -> Iterator[Listed]:
    """Only the user's lines count, and they are messages, in which there may be no fact."""
    speaker = ""
    for entry in lines:
        who, words = said if (said := _speaker(entry))[0] in speakers else ("", entry.words)
        speaker = who or speaker
        if who in context.ASSISTANT:
            yield Broken(f"line {entry.number}", "it starts the assistant's reply")
        elif speaker in context.ASSISTANT or not words or (entry.heading and not who):
            continue
        elif _ONLY_A_QUESTION.fullmatch(words):
            yield Broken(f"line {entry.number}", "it is a question")
        else:
            yield _or_broken(entry.number, partial(_fact, entry, words, is_spoken=True))
