"""Time travel: the view's clock, and the banner that shows it."""

from datetime import datetime

from dateutil.relativedelta import relativedelta
from textual.content import Content

from ebbing.memory.clock import local_day, moment
from ebbing.tui.memories.links import Links, link
from ebbing.tui.memories.wording import day, distance, flowed, lines

FURTHEST = relativedelta(years=500)
STEPS = {"day": relativedelta(days=1), "month": relativedelta(months=1), "year": relativedelta(years=1)}


def within_reach(at: datetime | None) -> datetime | None:
    """None for the present. The past is out of reach: the store knows only how things stand now."""
    now = moment()
    return min(at, now + FURTHEST) if at and at > now else None


def stepped(at: datetime | None, unit: str, direction: int) -> datetime | None:
    now = moment()
    then = (at or now) + STEPS[unit] * direction
    return then if local_day(then) > local_day(now) else None


class TravelBanner(Links):
    DEFAULT_CSS = """
    TravelBanner {
        display: none;
        padding: 0 1;
        background: $warning 25%;
        color: $text;
    }
    """

    def show(self, at: datetime | None, faded: int, width: int) -> None:
        self.display = at is not None
        if at is None:
            return
        about = [
            Content.styled(f"Time travel to {day(at)}", "bold"),
            Content(f"{distance(at, moment())}: {faded:,} faded"),
        ]
        steps = [
            link("◂", f"step({unit!r}, -1)") + link(f" {unit} ▸", f"step({unit!r}, 1)") for unit in STEPS
        ]
        back = link("Back to today", "today", "0")
        self.update(lines(flowed(about, width - 2), flowed([*steps, back], width - 2)))
