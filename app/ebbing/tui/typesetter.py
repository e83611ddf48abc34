"""How each kind of Markdown block looks."""

from copy import copy
from dataclasses import dataclass
from functools import cache

from markdown_it.token import Token
from pygments.token import Comment, Keyword, Name, Number, String
from rich import box, markdown
from rich.console import Console, ConsoleOptions, RenderResult
from rich.rule import Rule
from rich.segment import Segment
from rich.style import Style
from rich.syntax import ANSISyntaxTheme, Syntax
from rich.table import Table
from rich.theme import Theme
from textual.strip import Strip

from ebbing.tui.themes import THEMES
from ebbing.tui.wording import FORGOTTEN, FORGOTTEN_STYLE

ADDRESS = "address"  # the key in a style's meta under which a link keeps it
CODE_PARTS = {
    "keyword": [Keyword],
    "name": [Name.Function, Name.Class, Name.Builtin, Name.Tag],
    "string": [String],
    "number": [Number],
    "comment": [Comment],
}


@dataclass(frozen=True)
class Typesetter:
    width: int
    is_dark: bool

    def lines(self, tokens: list[Token]) -> list[Strip]:
        console, block = _console(self.is_dark), copy(_EMPTY)
        block.parsed = tokens
        rows = console.render_lines(block, console.options.update(width=self.width), pad=False)
        lines = [Strip(map(_without_link, row)) for row in rows]
        inked = [at for at, line in enumerate(lines) if line.text.strip()]
        return lines[inked[0] : inked[-1] + 1] if inked else []


class _Paragraph(markdown.Paragraph):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        self.text.highlight_words([FORGOTTEN], FORGOTTEN_STYLE)
        yield self.text


class _Heading(markdown.Heading):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield self.text


class _Code(markdown.CodeBlock):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        styles = {
            kind: console.get_style(f"code.{part}") for part, kinds in CODE_PARTS.items() for kind in kinds
        }
        background = console.get_style("markdown.code_block").bgcolor
        yield Syntax(
            self.text.plain.rstrip(),
            self.lexer_name,
            theme=ANSISyntaxTheme(styles),
            background_color=background.name if background else None,
            word_wrap=True,
        )


class _Item(markdown.ListItem):
    is_empty = True

    def on_child_close(self, context: markdown.MarkdownContext, child: markdown.MarkdownElement) -> bool:
        self.is_empty = False
        return super().on_child_close(context, child)

    def on_leave(self, context: markdown.MarkdownContext) -> None:
        super().on_leave(context)
        if self.is_empty:
            self.elements.append("")  # or the reply "42." would be a list with nothing to show

    def render_number(
        self, console: Console, options: ConsoleOptions, number: int, last_number: int
    ) -> RenderResult:
        parts = iter(super().render_number(console, options, number, last_number))
        if isinstance(numeral := next(parts, None), Segment):
            yield Segment(f"{numeral.text[1:-1]}. ", numeral.style)
        yield from parts


class _Table(markdown.TableElement):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for table in super().__rich_console__(console, options):
            if isinstance(table, Table):
                table.box, table.show_edge = box.SIMPLE_HEAD, False
                for column in table.columns:
                    column.overflow = "fold"  # or a narrow column would lose the end of a word
            yield table


class _Rule(markdown.HorizontalRule):
    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        yield Rule(style="dim")


class _Markdown(markdown.Markdown):
    elements = markdown.Markdown.elements | {
        "paragraph_open": _Paragraph,
        "heading_open": _Heading,
        "fence": _Code,
        "code_block": _Code,
        "list_item_open": _Item,
        "table_open": _Table,
        "hr": _Rule,
    }


_EMPTY = _Markdown("")  # copied, as each new one builds a parser


def _without_link(segment: Segment) -> Segment:
    """Turn a link into a style that copies its address, so that the terminal can't open it."""
    text, style, _ = segment
    if style and style.link:
        return Segment(text, style.update_link(None) + Style.from_meta({ADDRESS: style.link}))
    return segment


@cache
def _console(is_dark: bool) -> Console:
    colours = THEMES["dark" if is_dark else "light"]
    styles = {
        **dict.fromkeys(("markdown.h1", "markdown.h2", "markdown.h3"), f"bold {colours.primary}"),
        **dict.fromkeys(("markdown.h4", "markdown.h5", "markdown.h6"), "bold"),
        "markdown.block_quote": f"{colours.secondary}",
        "markdown.code": f"{colours.warning} on {colours.surface}",
        "markdown.code_block": f"on {colours.surface}",
        "markdown.item.bullet": colours.primary,
        "markdown.item.number": colours.primary,
        "markdown.link_url": "underline",
        "markdown.table.border": "dim",
        "markdown.table.header": f"bold {colours.primary}",
        "code.keyword": f"{colours.accent}",
        "code.name": f"{colours.secondary}",
        "code.string": f"{colours.success}",
        "code.number": f"{colours.warning}",
        "code.comment": "dim italic",
    }
    return Console(theme=Theme(styles), width=80, height=24, markup=False, emoji=False, highlight=False)
