"""The one reader of dates: "tomorrow" or "来週の月曜" is the same days in a fact and in a question."""

import calendar
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from types import ModuleType
from typing import NamedTuple

from dateutil.relativedelta import relativedelta

from ebbing.memory.records import Span
from ebbing.memory.text.languages import LANGUAGES, cue, en, ja, ko, zh

Days = tuple[date, date]  # the first and the last

WRITTEN = re.compile(r" ?\(\d{4}(?:-\d\d){0,2}(?: – \d{4}-\d\d-\d\d)?\)")  # what `resolve` adds
_NUMBER_MONTHS = (ja, ko, zh)
_ISO_DAY = re.compile(r"(?<!\d)(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)")


class Period(NamedTuple):
    first: date
    last: date
    label: str  # empty when the user's words already say it


@dataclass(frozen=True, slots=True)
class Dated:
    text: str  # with each relative date spelled out after the user's words
    due: date | None  # the last day named, unless that is over or comes round again


def resolve(text: str, today: date) -> Dated:
    """A fact as it is saved."""
    recurs = is_yearly(text) or bool(cue("<HABIT>").search(text))
    is_past = _is_past(text)
    parts, done, ends = [], 0, []
    for found, period in _periods(text, today, is_past=is_past):
        space = " " if found[0][-1] < "\u3000" else ""
        # A plan for "jan 5" leaves the year unsaid, and would be misread once that day is over.
        lacks_year = not (recurs or is_past or found.groupdict().get("year")) and found.groupdict().get("day")
        label = period.label or (_days(period.first, period.last).label if lacks_year else "")
        parts += [text[done : found.end()], f"{space}({label})" if label else ""]
        done = found.end()
        # "This year" and "today" hold the present, so the tense decides whether they are a plan.
        if period.first > today or (not is_past and (period.last - period.first).days < 31):
            ends.append(period.last)
    due = max((end for end in ends if end >= today), default=None)
    return Dated("".join(parts) + text[done:], None if recurs else due)


def is_reminder(text: str, today: date) -> bool:
    """Whether it asks for a reminder on a day to come."""
    return bool(cue("<REMINDER>").search(text) and resolve(text, today).due)


def is_yearly(text: str) -> bool:
    """Whether the day that it names is a birthday or an anniversary."""
    return bool(cue("<YEARLY>").search(text)) and not cue("<ONE_OFF>").search(text)


def named_days(text: str, said_on: date) -> list[tuple[Period, Span]]:
    """Each date in a saved fact, with the place of its words and of what `resolve` wrote after them."""
    found = []
    for words, period in _periods(text, said_on, is_past=_is_past(text), saved=True):
        written = WRITTEN.match(text, words.end())
        if written and (days := [day for _, day in _periods(written[0], said_on, is_past=False)]):
            period = Period(days[0].first, days[-1].last, "")  # an edit can be of a later day
        found.append((period, (words.start(), (written or words).end())))
    return found


def days_meant(text: str, today: date, *, ahead: bool = False) -> tuple[Days | None, str]:
    """The days that `text` names, and the rest of it. A bare weekday is past, unless `ahead`."""
    for found, period in _periods(text, today, is_past=not ahead):
        return (period.first, period.last), f"{text[: found.start()]} {text[found.end() :]}"
    return None, text


def _is_past(text: str) -> bool:
    return bool(cue("<PAST>").search(text)) and not cue("<FUTURE>|<REMINDER>").search(text)


def _periods(
    text: str, today: date, *, is_past: bool, saved: bool = False
) -> Iterator[tuple[re.Match[str], Period]]:
    """Every date in `text`, left to right. Of two readings of the same words, the longer wins."""
    mentions = [
        (language, found)
        for language in LANGUAGES
        for pattern in _patterns(language)
        for found in pattern.finditer(text)
    ]
    is_habit, done = bool(mentions and not saved and cue("<HABIT>").search(text)), 0
    for language, found in sorted(mentions, key=lambda mention: (mention[1].start(), -mention[1].end())):
        written = WRITTEN.match(text, found.end())
        if found.start() < done or (written and not saved):
            continue
        said = found.groupdict()
        if said.get("last_day") and int(said["last_day"]) <= int(said["day"]):  # no range within one month
            continue
        done = (written or found).end()
        try:
            period = _period(language, said, today, is_past=is_past, is_habit=is_habit)
        except (ValueError, OverflowError):  # 31 February, or a year past 9999
            continue
        if period:
            yield found, period


@cache
def _patterns(language: ModuleType) -> list[re.Pattern[str]]:
    number = (
        r"(?<![\d.一二三四五六七八九十])\d{1,3}|(?<![一二三四五六七八九十数几幾])(?:"
        + "|".join(language.NUMERALS)
        + ")"
    )
    slots = {
        "named": "|".join(language.NAMED_TIMES),
        "weekday": "|".join(language.WEEKDAYS),
        "month": "|".join(
            [*getattr(language, "MONTHS", ()), *[r"(?<!\d)\d{1,2}"] * (language in _NUMBER_MONTHS)]
        ),
        "unit": "|".join(language.UNITS),
        "count": number,
        "day": r"(?<![\d:])\d{1,2}(?![\d:])",
        "last_day": r"\d{1,2}(?![\d:])",
        "year": r"\d{4}",
    }
    groups = {name: f"(?P<{name}>{source})" for name, source in slots.items()}
    patterns = [re.compile(template.format(**groups), re.IGNORECASE) for template in language.DATES]
    return [*patterns, _ISO_DAY] if language is en else patterns


def _position(word: str, patterns: Iterable[str]) -> int:
    """Which of `patterns` matched `word`. What they ask of the words around it has been checked."""
    bare = (re.sub(r"\(\?<?[=!][^()]*\)", "", pattern) for pattern in patterns)
    return next(index for index, pattern in enumerate(bare) if re.fullmatch(pattern, word, re.IGNORECASE))


def _period(
    language: ModuleType, said: dict[str, str | None], today: date, *, is_past: bool, is_habit: bool
) -> Period | None:
    back = bool(said.get("back")) or (is_past and not said.get("ahead"))
    within = None
    if named := said.get("named"):
        unit, offset = list(language.NAMED_TIMES.values())[_position(named, language.NAMED_TIMES)]
        within = _shifted(today, unit, offset)
    if (count := said.get("count")) and (word := said.get("unit")):
        if is_past and not said.get("back"):  # "I read it in two days"
            return None
        steps = int(count) if count.isdecimal() else _position(count, language.NUMERALS) + 1
        unit = list(language.UNITS.values())[_position(word, language.UNITS)]
        unit, steps = ("day", steps * 7) if unit == "week" else (unit, steps)
        return _shifted(today, unit, -steps if back else steps)
    if is_habit and not (within or said.get("ahead") or said.get("back")):
        return None
    if (word := said.get("weekday")) and not said.get("day"):
        return _weekday(_position(word, language.WEEKDAYS), today, within, back=back)
    if (day := said.get("day")) and not (said.get("month") or within):
        return _day_of_month(int(day), today, back=back)
    if said.get("month") or day:
        return _calendar_date(language, said, today, within, back=back)
    if year := said.get("year"):
        return Period(date(int(year), 1, 1), date(int(year), 12, 31), "")
    return within


def _shifted(today: date, unit: str, offset: int) -> Period:
    if unit == "day":
        return _day(today + timedelta(days=offset))
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 + offset, 12)
        return _month(year, month + 1)
    if unit == "year":
        year = today.year + offset
        return Period(date(year, 1, 1), date(year, 12, 31), str(year))
    sunday = today + timedelta(days=6 - today.weekday(), weeks=offset)
    return _days(sunday - timedelta(days=1 if unit == "weekend" else 6), sunday)


def _days(first: date, last: date) -> Period:
    return Period(first, last, f"{first} – {last}") if first < last else _day(first)


def _day(day: date) -> Period:
    return Period(day, day, day.isoformat())


def _month(year: int, month: int) -> Period:
    last = date(year, month, calendar.monthrange(year, month)[1])
    return Period(last.replace(day=1), last, f"{year}-{month:02}")


def _weekday(weekday: int, today: date, within: Period | None, *, back: bool) -> Period:
    if within:
        return _day(within.first + timedelta(days=(weekday - within.first.weekday()) % 7))
    if back:
        return _day(today - timedelta(days=(today.weekday() - weekday) % 7 or 7))
    return _day(today + timedelta(days=(weekday - today.weekday()) % 7 or 7))


def _day_of_month(day: int, today: date, *, back: bool) -> Period:
    """The nearest such day. Two months on is as far as one with a 31st can be."""
    for months in (0, -1, -2) if back else (0, 1, 2):
        found = today + relativedelta(months=months, day=day)
        if found.day == day and (found <= today if back else found >= today):
            return _day(found)
    raise ValueError(day)


def _calendar_date(
    language: ModuleType, said: dict[str, str | None], today: date, within: Period | None, *, back: bool
) -> Period:
    anchor = within.first if within else today
    word = said.get("month") or str(anchor.month)
    month = int(word) if word.isdecimal() else _position(word, language.MONTHS) + 1

    def in_year(year: int) -> Period:
        if not (day := said.get("day")):
            return _month(year, month)
        return _days(date(year, month, int(day)), date(year, month, int(said.get("last_day") or day)))

    period = in_year(int(said.get("year") or anchor.year))
    is_relative = bool(within or said.get("ahead") or said.get("back"))
    if not within and not said.get("year"):
        if back and (period.last if is_relative else period.first) > today:
            period = in_year(today.year - 1)
        elif not back and (period.first if is_relative else period.last) < today:
            period = in_year(today.year + 1)
    return period if is_relative else period._replace(label="")
