"""The top line: which chat, whose memories, which model, and what is going on."""

from textual.content import Content
from textual.reactive import reactive
from textual.widget import Widget

from ebbing.memory.display import one_line


class StatusBar(Widget):
    DEFAULT_CSS = "StatusBar { height: 1; padding: 0 1; background: $surface; }"
    ALLOW_SELECT = False

    chat_title = reactive("")
    profile = reactive("")
    model = reactive("")
    activity = reactive("starting")
    is_incognito = reactive(False)

    def __init__(self, *, is_sample: bool) -> None:
        super().__init__()
        self._is_sample = is_sample

    def render(self) -> Content:
        badges = [("ebbing", "bold $text-primary")]
        if self._is_sample:
            badges.append((" sample data ", "bold $background on $warning"))
        if self.is_incognito:
            badges.append((" incognito ", "bold $background on $accent"))
        left = Content(" ").join(Content.styled(*badge) for badge in badges)
        facts = [(self.activity and f"{self.activity}…", "$text-warning")]
        facts += [(self.profile, "$text-secondary"), (self.model, "dim")]
        right = Content(" · ").join(Content.styled(one_line(text), style) for text, style in facts if text)
        room = self.size.width - left.cell_length
        right = right.truncate(max(room - 4, 1), ellipsis=True)
        title = Content(f"  {one_line(self.chat_title)}")
        middle = title.truncate(max(room - right.cell_length - 2, 1), ellipsis=True, pad=True)
        return Content.assemble(left, middle, "  ", right)
