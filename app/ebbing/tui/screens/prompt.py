"""What the model was given for one turn."""

import json
from collections.abc import Sequence

from textual.binding import Binding
from textual.content import Content
from textual.widgets import Static

from ebbing.memory.display import printable
from ebbing.runtime.chat_model import ChatMessage
from ebbing.tui.dialogs import Dialog
from ebbing.tui.memories.scroll_box import ScrollBox
from ebbing.tui.work import tell

AS_SENT, REWORDED = "The prompt, as it was sent", "The prompt, worded again with the memories as they are now"


class PromptScreen(Dialog[None]):
    DEFAULT_CSS = """
    PromptScreen .dialog { width: 110; height: 96%; }
    PromptScreen ScrollBox { height: 1fr; }
    """
    BINDINGS = [
        Binding("escape,q", "dismiss", "Close"),
        Binding("y", "copy", "Copy"),
    ]

    def __init__(self, prompt: Sequence[ChatMessage], is_as_sent: bool) -> None:
        parts = (
            Content.assemble((f"{message['role']}\n", "bold $text-primary"), printable(message["content"]))
            for message in prompt
        )
        page, title = ScrollBox(Static(Content("\n\n").join(parts))), AS_SENT if is_as_sent else REWORDED
        super().__init__(page, title=title, hint="↑ ↓ scroll · y copy as JSON · esc close")
        self._prompt = prompt

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(json.dumps({"prompt": self._prompt}, indent=2))
        tell(self, "Copied.")
