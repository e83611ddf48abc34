"""Stored text as it is shown: never markup, with a mark where words were forgotten."""

import re
from collections.abc import Iterable
from datetime import datetime, timedelta

from textual.content import Content

from ebbing.memory.agenda import agenda
from ebbing.memory.blanks import BLANK
from ebbing.memory.clock import local_day
from ebbing.memory.display import one_line, printable
from ebbing.memory.records import Memory, Scope

USUAL_PROFILE = Scope("ebbing", "default")
FORGOTTEN = "‹forgotten›"
FORGOTTEN_STYLE = "dim italic"
WEEK, LONGEST_TITLE = timedelta(days=7), 40
_BLANKS = re.compile(f"{BLANK}+(?: +{BLANK}+)*")


def marked(text: str) -> str:
    return _BLANKS.sub(FORGOTTEN, printable(text))


def shown(text: str) -> Content:
    return Content(marked(text)).highlight_regex(FORGOTTEN, style=FORGOTTEN_STYLE)


def shown_briefly(text: str, width: int = 140) -> Content:
    return shown(one_line(text)).truncate(width, ellipsis=True)


def this_week(memories: Iterable[Memory], now: datetime) -> str:
    today = local_day(now)
    soon = [one for one in agenda(memories, now) if one.first <= today + WEEK and not one.is_vague]
    return " · ".join(f"{shown_briefly(one.title, LONGEST_TITLE).plain}, {one.when(today)}" for one in soon)


def profile_name(scope: Scope) -> str:
    return scope.user if scope.app == USUAL_PROFILE.app else f"{scope.user} ({scope.app})"


def counted(count: int, one: str, many: str) -> str:
    return f"{count:,} {one if count == 1 else many}"
