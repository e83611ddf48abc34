"""A reply, as Markdown that can only draw: no HTML, no escape codes, no link that opens."""

from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from textual import events
from textual.content import Content
from textual.widget import Widget
from textual.widgets import Markdown
from textual.widgets._markdown import MarkdownParagraph

from ebbing.memory.display import printable
from ebbing.tui.wording import dim_marks, marked
from ebbing.tui.work import tell

CODE = ("fence", "code_block")


class Paragraph(MarkdownParagraph):
    def set_content(self, content: Content) -> None:
        super().set_content(dim_marks(content))


class ReplyView(Markdown):
    DEFAULT_CSS = """
    ReplyView {
        padding: 0 0 0 2;
        & > MarkdownBlock { margin: 1 0 0 0; }
        MarkdownH1 { content-align: left middle; }
        MarkdownFence, MarkdownFence:light { background: $surface; }
        MarkdownFence > Label { padding: 0 1; }
    }
    """
    BLOCKS = Markdown.BLOCKS | {"paragraph_open": Paragraph}

    def __init__(self) -> None:
        super().__init__(parser_factory=_parser, open_links=False)

    async def write(self, text: str, *, adding: bool = False) -> None:
        with self.app.batch_update():
            await (self.append(text) if adding else self.update(text))
            for first in self.children[:1]:  # with `:first-child`, each new block would restyle the others
                first.styles.margin = 0

    def on_enter(self, event: events.Enter) -> None:
        if isinstance(event.node, Widget):
            event.node.tooltip = None  # a table's cell has its text for a tooltip, where it would be markup

    def on_markdown_link_clicked(self, event: Markdown.LinkClicked) -> None:
        self.app.copy_to_clipboard(printable(event.href))
        tell(self, f"Copied {event.href}")


def code_blocks(text: str) -> list[str]:
    return [token.content for token in _parser().parse(text) if token.type in CODE]


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("gfm-like", {"html": False})
    parser.core.ruler.push("plain", _make_plain)
    return parser


def _make_plain(state: StateCore) -> None:
    """After parsing, as an entity or an address can spell an escape code too."""
    for block in state.tokens:
        if block.type in CODE:
            block.info = block.info.strip() or "text"  # guessing the language takes longer than the reply
        for token in (block, *(block.children or ())):
            token.content = marked(token.content)
            if token.type == "softbreak":
                token.type = "hardbreak"  # a poem or an address keeps its lines
            elif token.type == "image":
                token.type, token.children = "text", None
