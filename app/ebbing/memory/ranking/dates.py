"""The days that a question asks about.

A language's cues turn words into fields: `year`, `month`, `day` and `weekday` (Monday is 0) name a
date; `years`, `months`, `weeks` and `days` count from today; `weekend` narrows a week; `way` says
whether a weekday or a month is the last (-1) or the next (1).
"""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta

from ebbing.memory.clock import local_day
from ebbing.memory.ranking.cues import languages_of, shows
from ebbing.memory.ranking.words import normalise

Days = tuple[date, date]
Fields = dict[str, int]

_ISO = re.compile(r"(?<!\d)(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)(?!\d)")


def days_meant(text: str, at: datetime) -> Days | None:
    """The first and last local day that `text` speaks of, if it names any."""
    text = normalise(text)
    fields = _fields(text)
    if not fields:
        return None
    way = fields.get("way", 1 if shows("upcoming", text) else -1)
    try:
        return _resolve(fields, local_day(at), way)
    except (ValueError, OverflowError):  # "February 31"
        return None


def names_a_day(normalised: str) -> bool:
    return not _fields(normalised).keys().isdisjoint(("days", "weekday", "weekend"))


def _fields(text: str) -> Fields:
    if iso := _ISO.search(text):
        return {name: int(value) for name, value in iso.groupdict().items()}
    fields: Fields = {}
    for language in languages_of(text):
        for pattern, template in language.dates.items():
            if match := re.search(pattern, text):
                text = text.replace(match[0], " ")
                for name, minus, value in re.findall(r"(\w+)=(-?)(\w+)", match.expand(template)):
                    number = int(value) if value.isdecimal() else language.numbers[value]
                    fields.setdefault(name, -number if minus else number)
    return fields


def _resolve(fields: Fields, today: date, way: int) -> Days:
    if "month" in fields or "months" in fields:
        year, month = _month(fields, today, way)
        first, last = (fields["day"],) * 2 if "day" in fields else (1, monthrange(year, month)[1])
        return date(year, month, first), date(year, month, last)
    if "days" in fields:
        day = today + timedelta(days=fields["days"])
        return day, day
    if fields.keys() & {"weeks", "weekday", "weekend"}:
        return _in_week(fields, today, way)
    year = fields.get("year", today.year + fields.get("years", 0))
    return date(year, 1, 1), date(year, 12, 31)


def _month(fields: Fields, today: date, way: int) -> tuple[int, int]:
    if "month" not in fields:
        year, month = divmod(today.year * 12 + today.month - 1 + fields["months"], 12)
        return year, month + 1
    month = fields["month"]
    if "year" in fields or "years" in fields:
        return fields.get("year", today.year + fields.get("years", 0)), month
    ahead = (month - today.month) or (fields.get("day", today.day) - today.day)
    wrong_side = ahead * way < 0 or (ahead == 0 and "way" in fields)
    return today.year + way * wrong_side, month


def _in_week(fields: Fields, today: date, way: int) -> Days:
    first, length = (5, 2) if "weekend" in fields else (0, 7)
    if "weekday" in fields:
        first, length = fields["weekday"], 1
    start = today + timedelta(days=first - today.weekday(), weeks=fields.get("weeks", 0))
    ahead = (start - today).days
    if "weeks" not in fields and (ahead * way < 0 or (ahead == 0 and "way" in fields)):
        start += timedelta(weeks=way)
    return start, start + timedelta(days=length - 1)
