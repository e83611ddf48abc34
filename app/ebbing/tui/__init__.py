"""The Textual app.

`app`, `chat_screen` and the widgets that they import make the first paint, and load nothing heavy.
`actions` and `controller` are imported after it, in a thread, and bring the bank and the models.
"""

import os
import sys

from ebbing.errors import InputError
from ebbing.tui.launch import Launch


def run_app(launch: Launch) -> Launch | None:
    """Run until the user quits. After /lock, returns how to start again at the same place."""
    if os.environ.get("TERM_PROGRAM") == "iTerm.app" or os.environ.get("LC_TERMINAL") == "iTerm2":
        os.environ.setdefault("TEXTUAL_DISABLE_KITTY_KEY", "1")  # there, that protocol breaks IME input
    # A high frame limit shows typed keys sooner. An idle app draws nothing.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    sys.setswitchinterval(0.0005)  # a key press must not queue behind a thread that is importing

    from ebbing.tui.app import EbbingApp

    running = EbbingApp(launch)
    if not os.isatty(0):
        raise InputError("The app needs a terminal. In a script or a pipe, use: ebbing ask TEXT")
    running.run()
    if running.failure:
        raise running.failure
    return running.return_value
