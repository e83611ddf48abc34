"""Renders Markdown as terminal lines. HTML and escape codes show as text, and no link opens."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.token import Token
from rich.segment import Segment
from textual.strip import Strip

from ebbing.tui.typesetter import Typesetter
from ebbing.tui.wording import marked

CODE = ("fence", "code_block")
UNSETTLED = 2  # last blocks, which more text can change: "2" after a list becomes an item with its "."
_LINE_END = re.compile(r"\r\n?|\n")


@dataclass(frozen=True)
class Block:
    row: int  # of the source
    tokens: list[Token]
    lines: list[Strip]


@dataclass(frozen=True)
class TypesetText:
    typesetter: Typesetter
    source: str = ""
    blocks: list[Block] = field(default_factory=list)

    @cached_property
    def lines(self) -> list[Strip]:
        gap = Strip([Segment(" ")])
        return [line for block in self.blocks if block.lines for line in (gap, *block.lines)][1:]

    def holding(self, source: str) -> "TypesetText":
        """Typeset `source`. If it only adds to the end, just the last blocks are redone."""
        may_define_links = "]:" in source  # which can change any block
        settled = self.blocks[:-UNSETTLED] if source.startswith(self.source) and not may_define_links else []
        old = self.blocks[len(settled) :]
        first_row = old[0].row if settled else 0
        blocks = []
        for row, tokens in _split("\n".join(_LINE_END.split(source)[first_row:])):
            kept = next((block.lines for block in old if block.tokens == tokens), None)
            blocks.append(Block(first_row + row, tokens, kept or self.typesetter.lines(tokens)))
        return replace(self, source=source, blocks=settled + blocks)


def code_blocks(text: str) -> list[str]:
    return [token.content for token in _PARSER.parse(text) if token.type in CODE]


def _split(source: str) -> list[tuple[int, list[Token]]]:
    """Each outermost block, with the row that it starts on."""
    tokens = _PARSER.parse(source)
    rows = {at: token.map[0] for at, token in enumerate(tokens) if token.map and token.level == 0}
    for token in tokens:
        token.map = None  # so that a block equals itself wherever parsing began
    return [(rows[start], tokens[start:end]) for start, end in pairwise([*rows, len(tokens)])]


def _make_parser() -> MarkdownIt:
    parser = MarkdownIt("gfm-like", {"html": False})
    parser.core.ruler.push("plain", _make_plain)
    parser.parse("www.example.org")  # compiles its rules now, and not in the middle of the first reply
    return parser


def _make_plain(state: StateCore) -> None:
    """Make the tokens safe to show. It runs after parsing, as an entity can spell an escape code."""
    for block in state.tokens:
        for token in (block, *(block.children or ())):
            token.content = marked(token.content)
            if token.type == "softbreak":
                token.type = "hardbreak"  # a poem or an address keeps its lines
            elif token.type == "image":
                token.type, token.tag, token.children = "text", "", None


_PARSER = _make_parser()
