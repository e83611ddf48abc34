"""What's coming: the plans whose day is not over, and the next birthdays and anniversaries."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime

from dateutil.relativedelta import relativedelta

from ebbing.memory.clock import local_day
from ebbing.memory.ranking.verdicts import why_hidden
from ebbing.memory.records import Memory, Span
from ebbing.memory.text.dates import is_yearly, named_days
from ebbing.memory.text.languages import cue

A_LEAP_DAY = date(2000, 2, 29)
LONGEST = 2000  # characters of a memory in which dates are looked for


@dataclass(frozen=True)
class Occasion:
    memory: Memory
    title: str  # the memory's words without the date
    first: date
    last: date
    yearly: date | None = None  # for one that recurs, the day that the user named

    @property
    def is_vague(self) -> bool:
        """Whether it is a whole month or year."""
        return self.first.day == 1 and (self.last - self.first).days >= 27

    def when(self, today: date) -> str:
        """Such as "tomorrow", "Tuesday", "Tue 5 Jan", "16 Mar – 22 Mar" or "March 2027"."""
        first, last = self.first, self.last
        if self.is_vague:
            return f"{first:%B %Y}" if first.month == last.month else str(first.year)
        if first != last:
            return f"{first.day} {first:%b} – {last.day} {last:%b}"
        if (days := (first - today).days) < 7:
            return ("today", "tomorrow")[days] if days < 2 else f"{first:%A}"
        return f"{first:%a} {first.day} {first:%b}" + (f" {first.year}" if days > 300 else "")


def agenda(memories: Iterable[Memory], at: datetime) -> list[Occasion]:
    """The coming occasions, the soonest first. A whole month or year is sorted by its last day."""
    today = local_day(at)
    facts = (memory for memory in memories if memory.kind == "fact" and not why_hidden(memory, at))
    found = [occasion for memory in facts for occasion in occasions(memory, today)]
    return sorted(found, key=lambda one: (one.last if one.is_vague else one.first, one.last))


def occasions(memory: Memory, today: date) -> Iterator[Occasion]:
    """The memory's dates that are still to come. "I fly out on the 3rd and back on the 10th" has two."""
    text, said_on = memory.text[:LONGEST], local_day(memory.said_at)
    if memory.due and memory.due >= today:
        named = named_days(text, said_on)
        ahead = {(p.first, p.last): words for p, words in named if today <= p.last <= memory.due}
        for (first, last), words in (ahead or {(memory.due, memory.due): (0, 0)}).items():
            yield Occasion(memory, text if named[1:] else _title(text, words), first, last)
    elif not memory.due and is_yearly(text):
        named = named_days(text, said_on) or named_days(text, A_LEAP_DAY)
        for (day, last, _), words in named:
            if day == last:
                years = today.year - day.year
                again = day + relativedelta(years=years + (day + relativedelta(years=years) < today))
                yield Occasion(memory, text if named[1:] else _title(text, words), again, again, day)


def _title(text: str, date_words: Span) -> str:
    start, end = date_words
    if text[start:end].replace("–", "").isascii() and (lead := cue("<BEFORE_DATE>").search(text, 0, start)):
        rest = f"{text[: lead.start()].rstrip()}{text[end:]}".replace("()", "").strip(" ,.:?")
        text = cue("<REMINDER>").sub("", rest) or text
    return text[:1].upper() + text[1:]
