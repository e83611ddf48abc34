"""Stored text as it is shown: never markup, with a mark where words were forgotten."""

import re

from textual.content import Content

from ebbing.memory.blanks import BLANK
from ebbing.memory.display import one_line, printable
from ebbing.memory.records import Scope

USUAL_PROFILE = Scope("ebbing", "default")
FORGOTTEN = "‹forgotten›"
FORGOTTEN_STYLE = "dim italic"
_BLANKS = re.compile(f"{BLANK}+(?: +{BLANK}+)*")


def marked(text: str) -> str:
    return _BLANKS.sub(FORGOTTEN, printable(text))


def shown(text: str) -> Content:
    return Content(marked(text)).highlight_regex(FORGOTTEN, style=FORGOTTEN_STYLE)


def shown_briefly(text: str, width: int = 140) -> Content:
    return shown(one_line(text)).truncate(width, ellipsis=True)


def profile_name(scope: Scope) -> str:
    return scope.user if scope.app == USUAL_PROFILE.app else f"{scope.user} ({scope.app})"


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
