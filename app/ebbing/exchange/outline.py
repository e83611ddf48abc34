"""Text or Markdown as a row of entries: headings, tables, and lines with their wrapping undone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, islice, pairwise

from markdown_it import MarkdownIt

from ebbing.exchange.context import is_label, is_own_words
from ebbing.exchange.markdown import WITH_HTML, unescaped

# Indentation shows nesting here, not code, and "[2024-01-02]: …" is a fact, not a link's address.
_MARKDOWN = MarkdownIt("js-default", {"html": True}).disable(["code", "reference", "html_block", "inline"])
_TEXT = MarkdownIt("zero").enable(["heading", "table"]).disable("inline")
_TEXT_INLINE = MarkdownIt("zero").enable("strikethrough")

# People also write bullets that Markdown doesn't know, and indent by less than it asks.
_MARKER = re.compile(r"\s*(?:>\s*)*(?:(?:[-*+–]|\d{1,3}[.)])(?:\s+|$)|[•・●◦▪]\s*|\d{1,3}[、．）](?!\d)\s*)")
_BOX = re.compile(r"^\[[ xX]\]\s+")
_RULE = re.compile(r"[\s\-=*_|:~`#>]*|\s*```\w*\s*")
_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*")
_TAG = re.compile(r"<!--.*|</?(b|i|u|em|strong|span|p|div|details|summary)\b[^>]*>", re.DOTALL)
_BOLD = re.compile(r"(?<![\w*\\])\*\*(?=\S)([^*]+)\*\*")
_CELL_EDGE = re.compile(r"(?<!\\)\|")
_ENDED = re.compile(r"(?<!\bDr)(?<!\bMr)(?<!\bMs)(?<!\bMrs)[.!?:。！？：][\"”’)」*_~]*$")
_DANGLING = re.compile(
    r"(\b(a|an|the|my|and|or|but|not|never|no longer|am|is|are|was|of|to|in|with|for|from|when|that|because)"
    r"|[,、，はがをにの])$"
)
_FRESH_START = re.compile(r"(?i:i|my)\b")
_LABELLED = re.compile(r"[*_]*\w[\w ]{0,24}[*_]*[:：](?!\d|//)|\[\d{4}-|\[[ xX]\] ")
_BRACKETED = re.compile(r"\[[^\d\]]+\]|【[^】]+】")
_UNSPACED = re.compile("(?<=[\u3000-\u9fff\uff00-\uffef]) (?=[\u3000-\u9fff\uff00-\uffef])")
WRAPPED_AT = 60  # bytes; a line this long may have been broken by an editor


@dataclass
class TextTable:
    lines: dict[int, str]  # by number

    @property
    def is_headed(self) -> bool:
        return [bool(_RULE.fullmatch(line)) for line in islice(self.lines.values(), 2)] == [False, True]

    def rows(self) -> list[tuple[int, list[str]]]:
        numbers = (number for number, line in self.lines.items() if not _RULE.fullmatch(line))
        return [(number, [_shown(cell, True) for cell in self._cells(number)]) for number in numbers]

    def bare(self, number: int, text: str) -> str:
        """As `Entry.bare`, for the cell that shows `text`."""
        if not (line := self.lines[number].strip()).startswith("|"):
            return line
        return next((unescaped(cell) for cell in self._cells(number) if _shown(cell, True) == text), text)

    def _cells(self, number: int) -> list[str]:
        return [cell.strip() for cell in _CELL_EDGE.split(self.lines[number].strip().removeprefix("|"))]


@dataclass
class Entry:
    number: int  # of its first line
    lines: list[str]  # as they are in the file
    is_markdown: bool
    heading: int = 0  # its level
    after_gap: bool = False
    is_title: bool = False  # of what follows it, though it is no heading

    @property
    def indent(self) -> int:
        return _indent(self.lines[0])

    @property
    def marker(self) -> str:
        return match[0].strip() if not self.heading and (match := _MARKER.match(self.lines[0])) else ""

    @property
    def source(self) -> str:
        """Its text on one line, without its bullet."""
        first = self.lines[0] if self.heading else _unmarked(self.lines[0])
        if len(self.lines) == 1:
            return first.strip()
        return _UNSPACED.sub("", " ".join([first.strip(), *(line.strip("> \t") for line in self.lines[1:])]))

    @cached_property
    def words(self) -> str:
        return _shown(self.source, self.is_markdown)

    def bare(self) -> list[str]:
        """Its facts as the first release cut and spelled them. Stored keys hash these: keep as is."""
        lines = self.lines[:1]
        for line in self.lines[1:]:
            if _MARKER.match(lines[-1]) and _indent(line) > _indent(lines[-1]):
                lines[-1] = f"{lines[-1].rstrip()} {line.strip()}"
            else:
                lines.append(line)
        texts = [_BOX.sub("", _unmarked(line)) if _MARKER.match(line) else line.strip() for line in lines]
        if self.is_markdown:
            return [unescaped(_BOLD.sub(r"\1", text.removeprefix("> "))) for text in texts]
        return texts


def entries(text: str, is_markdown: bool) -> list[Entry | TextTable]:
    found = list(_blocks(text, is_markdown))
    pairs = [(entry, after) for entry, after in pairwise(found) if isinstance(entry, Entry)]
    # "Allergies" over "latex" could be two facts, unless several paragraphs all start that way.
    openers = [is_label(entry.words) for entry, after in pairs if _opens_paragraph(entry, after)]
    for entry, after in pairs:
        is_opener = len(openers) > 1 and all(openers) and _opens_paragraph(entry, after)
        entry.is_title = is_opener or _is_title(entry, after)
    return found


def _opens_paragraph(entry: Entry, after: Entry | TextTable) -> bool:
    is_plain = isinstance(after, Entry) and not (
        after.after_gap or after.heading or after.marker or entry.marker
    )
    return is_plain and entry.after_gap and entry.words[:1].isupper() and not _LABELLED.match(entry.words)


def _is_title(entry: Entry, after: Entry | TextTable) -> bool:
    """Such as "Allergies:", "ALLERGIES", a question over its answer, or any half sentence over a list."""
    words = entry.words
    if words.endswith((":", "：")):
        return True
    if entry.marker or isinstance(after, TextTable) or after.heading:
        return False
    is_whole = _ENDED.search(words[-12:]) or (is_own_words(words) and words.split()[-1].istitle())
    if after.marker and not is_whole and not is_own_words(after.words):
        return True
    is_marked = _BRACKETED.fullmatch(words) or (words.isupper() and not after.words.isupper())
    is_answered = words.endswith(("?", "？")) and not after.words.endswith(("?", "？"))
    return not after.after_gap and bool(is_answered or (is_marked and entry.after_gap))


def _blocks(text: str, is_markdown: bool) -> Iterator[Entry | TextTable]:
    lines = text.split("\n")
    tokens = (_MARKDOWN if is_markdown else _TEXT).parse(text)
    found: list[Entry | TextTable]
    done = 0
    for place, token in enumerate(tokens):
        start, end = token.map or (0, 0)
        if token.type == "heading_open" and end - start <= 2:  # a rule below many lines is only a rule
            found = [Entry(start + 1, [tokens[place + 1].content], is_markdown, heading=int(token.tag[1]))]
        elif token.type == "table_open":
            end = next((n for n in range(start, end) if "|" not in lines[n]), end)
            found = [TextTable(dict(enumerate(lines[start:end], start + 1)))]
        elif token.type == "fence":
            found = []
        else:
            continue
        yield from _prose(lines, done, start, is_markdown)
        yield from found
        done = end
    yield from _prose(lines, done, len(lines), is_markdown)


def _shown(source: str, is_markdown: bool) -> str:
    """The words that a reader sees, without those that are struck out."""
    (inline,) = (WITH_HTML if is_markdown else _TEXT_INLINE).parseInline(source)
    words, struck = [], 0
    for token in inline.children or ():
        tag = token.content.lower() if token.type == "html_inline" else ""
        if token.type == "s_open" or tag in ("<s>", "<del>", "<strike>"):
            struck += 1
        elif token.type == "s_close" or tag in ("</s>", "</del>", "</strike>"):
            struck -= 1
        elif struck <= 0 and token.type != "image" and not _TAG.fullmatch(tag):
            words.append("\n" if tag.startswith("<br") else token.content)
    text = "".join(words)
    return (text if text == source else re.sub("  +", " ", text)).strip()


def _prose(lines: Sequence[str], start: int, end: int, is_markdown: bool) -> Iterator[Entry | TextTable]:
    def kind(line: tuple[int, str]) -> str:
        return {"": "gap", "|": "table"}.get(line[1].lstrip()[:1], "text")

    for name, group in groupby(enumerate(lines[start:end], start + 1), key=kind):
        block = list(group)
        if name == "table":
            yield TextTable(dict(block))  # people often leave out the rule that Markdown asks for
        elif name == "text":
            yield from _unwrapped(block, is_markdown)


def _unwrapped(block: Sequence[tuple[int, str]], is_markdown: bool) -> list[Entry]:
    """The entries in lines with no blank one between them."""
    found: list[Entry] = []
    is_prose, after_gap = bool(_ENDED.search(block[-1][1].rstrip())), True
    for number, line in block:
        last = None if after_gap else found[-1]
        if _RULE.fullmatch(line):
            # In plain text, a few dashes only part one fact from the next.
            is_alone = last and last.after_gap and len(last.lines) == 1 and not last.marker
            fits = last and ("=" in line or abs(len(line) - len(last.lines[0])) <= 2)
            if last and is_alone and fits and _UNDERLINE.fullmatch(line):
                last.heading = 1 if "=" in line else 2
        elif last and not _MARKER.match(line) and _goes_on(last, line, is_prose):
            last.lines.append(line)
        else:
            found.append(Entry(number, [line], is_markdown, after_gap=after_gap))
        after_gap = bool(_RULE.fullmatch(line))
    return found


def _goes_on(entry: Entry, line: str, is_prose: bool) -> bool:
    """Whether `line` is the rest of the entry's sentence, and not the next fact."""
    before, words = entry.lines[-1].rstrip(), line.strip("> \t")
    if entry.marker and _indent(line) > entry.indent:
        return True
    if _ENDED.search(before[-12:]) or _LABELLED.match(words):
        return False
    is_long = len(before.encode()) >= WRAPPED_AT
    if _FRESH_START.match(words):
        return is_prose and (is_long or bool(_DANGLING.search(before[-12:])))
    if _DANGLING.search(before[-12:]) or (is_prose and is_long):
        return True
    starts_sentence = is_long and _unmarked(entry.lines[0]).lstrip()[:1].isupper()
    return words.split(" ")[0].islower() and _indent(line) <= entry.indent and (is_prose or starts_sentence)


def _unmarked(line: str) -> str:
    return line[match.end() :] if (match := _MARKER.match(line)) else line.lstrip().removeprefix("> ")


def _indent(line: str) -> int:
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip())
