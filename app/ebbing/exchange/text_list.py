"""Facts as plain text or Markdown: one to a line, a list item or a table's row."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from ebbing.exchange.fields import columns, fact_text
from ebbing.exchange.items import Broken, ListedFact, RecordError
from ebbing.exchange.markdown import END_OF_FACTS, NOTE, unescaped
from ebbing.exchange.spreadsheet import read_table
from ebbing.exchange.times import read_time

_MARKER = re.compile(r"\s*(?:>\s*)*(?:(?:[-*+–]|\d{1,3}[.)])(?:\s+|$)|[•・●◦▪]\s*|\d{1,3}[、．）](?!\d)\s*)")
_BOX = re.compile(r"^\[[ xX]\]\s+")
_DATED = re.compile(r"\[(\d{4}-\d\d-\d\d)\][.:]?\s*(?:[-–]\s+)?(?=\S)")  # as ChatGPT lists its memories
_HEADING = re.compile(r"\s{0,3}#{1,6}(\s|$)")
_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*")
_RULE = re.compile(r"[\s\-=*_|:~`#>]*")
_FENCE = re.compile(r"\s*(```|~~~)")
_BOLD_TITLE = re.compile(r"\s*\*\*[^*]{1,40}\*\*:?\s*")
_FRONT_MATTER = re.compile(r"\A\s*---\s*\n(?=[\w-]+:).*?\n---\s*?$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)", re.DOTALL | re.MULTILINE)
_CELL_EDGE = re.compile(r"(?<!\\)\|")

Line = tuple[int, str]


def read_list(text: str, name: str, *, is_markdown: bool) -> Iterator[ListedFact | Broken]:
    text = re.split(f"(?m)^{END_OF_FACTS}", text, maxsplit=1)[0]
    for pattern in (_FRONT_MATTER, _COMMENT):
        text = pattern.sub(lambda match: "\n" * match[0].count("\n"), text)
    lines = _content(text.split("\n"), is_markdown)
    for is_table, group in groupby(lines, key=lambda line: line[1].lstrip().startswith("|")):
        if is_table:
            yield from read_table([(n, _cells(line)) for n, line in group if not _RULE.fullmatch(line)], name)
        else:
            yield from _facts(_unwrapped(list(group)), is_markdown)


def _content(lines: list[str], is_markdown: bool) -> Iterator[Line]:
    """The lines, with headings and code emptied."""
    is_code, is_first = False, True
    for number, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True), start=1):
        is_fence = bool(_FENCE.match(line))
        is_code ^= is_fence and is_markdown
        is_title = bool(_HEADING.match(line) or _BOLD_TITLE.fullmatch(line))
        if not _MARKER.match(line):
            stands_alone = number == 1 or not lines[number - 2].strip()
            is_title |= stands_alone and _is_underlined(line, following, is_markdown)
            is_title |= line.rstrip().endswith((":", "：")) and (is_first or bool(_MARKER.match(following)))
            is_title |= is_first and "text" in columns([line])
        is_first &= not line.strip()
        yield number, "" if is_code or is_fence or is_title else line


def _is_underlined(line: str, following: str, is_markdown: bool) -> bool:
    """In plain text, a few dashes only part one fact from the next."""
    fits = is_markdown or "=" in following or abs(len(following) - len(line)) <= 2
    return fits and bool(_UNDERLINE.fullmatch(following))


def _unwrapped(lines: list[Line]) -> list[Line]:
    """An indented line goes on with the list item above it."""
    joined: list[Line] = []
    indent = None  # of the item that is open
    for number, line in lines:
        depth = len(line) - len(line.lstrip())
        if _RULE.fullmatch(line):
            indent = None
        elif indent is not None and depth > indent and not _MARKER.match(line):
            joined[-1] = (joined[-1][0], f"{joined[-1][1].rstrip()} {line.strip()}")
        else:
            joined.append((number, line))
            indent = depth if _MARKER.match(line) else None
    return joined


def _facts(lines: list[Line], is_markdown: bool) -> Iterator[ListedFact | Broken]:
    for number, line in lines:
        try:
            yield _fact(line, is_markdown)
        except RecordError as error:
            yield Broken(f"line {number}", str(error))


def _fact(line: str, is_markdown: bool) -> ListedFact:
    marker = _MARKER.match(line)
    text = _BOX.sub("", line[marker.end() :]) if marker else line.strip()
    if note := NOTE.search(text):
        fact = ListedFact(
            fact_text(unescaped(text[: note.start()])), read_time(note["at"]), origin=note["id"]
        )
        return replace(fact, pinned=bool(note["pinned"]))
    if is_markdown:
        text = unescaped(re.sub(r"(?<![\w*\\])\*\*(?=\S)([^*]+)\*\*", r"\1", text.removeprefix("> ")))
    if dated := _DATED.match(text):
        return ListedFact(fact_text(text[dated.end() :]), read_time(dated[1]))
    return ListedFact(fact_text(text))


def _cells(line: str) -> list[str]:
    return [unescaped(cell.strip()) for cell in _CELL_EDGE.split(line.strip())[1:]]
