"""Where the user sees and curates memories: the side pane, the full-screen browser and their dialogs."""

from ebbing.tui.memories.browser import BrowserScreen
from ebbing.tui.memories.forget import ForgetScreen
from ebbing.tui.memories.messages import JumpToEvent, MemoriesChanged
from ebbing.tui.memories.pane import MemoryPane
from ebbing.tui.memories.verify import VerifyScreen
from ebbing.tui.memories.why import WhyScreen

__all__ = [
    "BrowserScreen",
    "ForgetScreen",
    "JumpToEvent",
    "MemoriesChanged",
    "MemoryPane",
    "VerifyScreen",
    "WhyScreen",
]
