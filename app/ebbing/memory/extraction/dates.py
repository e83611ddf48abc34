"""Turns "tomorrow" and "来週の月曜" into dates, counted from the day of the message."""

import calendar
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from types import ModuleType
from typing import NamedTuple

from ebbing.memory.extraction.cues import LANGUAGES, cue

_WRITTEN = re.compile(r" ?\(\d{4}\b")
_ISO_DAY = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")


class Period(NamedTuple):
    first: date
    last: date
    label: str  # empty when the user's words already say it


@dataclass(frozen=True, slots=True)
class Dated:
    text: str  # with each relative date spelled out after the user's words
    due: date | None  # the last day named, unless that is over or comes round again


def resolve(text: str, today: date) -> Dated:
    is_habit = bool(cue("<HABIT>").search(text))
    is_yearly = bool(cue("<YEARLY>").search(text))
    is_past = bool(cue("<PAST>").search(text)) and not cue("<FUTURE>").search(text)
    parts, done, ends = [], 0, list(_iso_days(text))
    for language, found in _mentions(text):
        if found.start() < done or _WRITTEN.match(text, found.end()):
            continue
        try:
            period = _period(language, found.groupdict(), today, is_past=is_past, is_habit=is_habit)
        except (ValueError, OverflowError):  # 31 February, or a year past 9999
            period = None
        space = " " if found[0].isascii() else ""
        parts += [text[done : found.end()], f"{space}({period.label})" if period and period.label else ""]
        done = found.end()
        # "This year" and "today" hold the present, so the tense decides whether they are a plan.
        if period and (period.first > today or (not is_past and (period.last - period.first).days < 31)):
            ends.append(period.last)
    due = max((end for end in ends if end >= today), default=None)
    return Dated("".join(parts) + text[done:], None if is_habit or is_yearly else due)


def _iso_days(text: str) -> Iterator[date]:
    for day in _ISO_DAY.findall(text):
        try:
            yield date.fromisoformat(day)
        except ValueError:
            continue


def _mentions(text: str) -> list[tuple[ModuleType, re.Match[str]]]:
    """Every date in `text`, left to right, the longest reading first."""
    found = [
        (language, match)
        for language in LANGUAGES
        for pattern in _patterns(language)
        for match in pattern.finditer(text)
    ]
    return sorted(found, key=lambda mention: (mention[1].start(), -mention[1].end()))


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
        "month": "|".join(getattr(language, "MONTHS", [r"(?<!\d)\d{1,2}"])),
        "unit": "|".join(language.UNITS),
        "count": number,
        "day": r"(?<![\d:])\d{1,2}(?![\d:])",
        "year": r"\d{4}",
    }
    groups = {name: f"(?P<{name}>{source})" for name, source in slots.items()}
    return [re.compile(template.format(**groups), re.IGNORECASE) for template in language.DATES]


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
    if word := said.get("weekday"):
        return _weekday(_position(word, language.WEEKDAYS), today, within, back=back)
    if said.get("month") or said.get("day"):
        return _calendar_date(language, said, today, within, back=back)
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
    first = sunday - timedelta(days=1 if unit == "weekend" else 6)
    return Period(first, sunday, f"{first} – {sunday}")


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


def _calendar_date(
    language: ModuleType, said: dict[str, str | None], today: date, within: Period | None, *, back: bool
) -> Period:
    anchor = within.first if within else today
    word = said.get("month") or str(anchor.month)
    month = int(word) if word.isdecimal() else _position(word, language.MONTHS) + 1

    def in_year(year: int) -> Period:
        return _day(date(year, month, int(day))) if (day := said.get("day")) else _month(year, month)

    period = in_year(int(said.get("year") or anchor.year))
    is_relative = bool(within or said.get("ahead") or said.get("back"))
    if not within and not said.get("year"):
        if back and (period.last if is_relative else period.first) > today:
            period = in_year(today.year - 1)
        elif not back and (period.first if is_relative else period.last) < today:
            period = in_year(today.year + 1)
    return period if is_relative else period._replace(label="")
