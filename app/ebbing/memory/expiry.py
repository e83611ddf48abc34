"""Reads an expiry as people type it: a date, or "in 2 weeks"."""

import re
import unicodedata
from datetime import date, datetime, time

from dateutil.relativedelta import relativedelta

from ebbing.errors import InputError

_UNITS = {
    "hours": "h hour hours 時間 시간 小时",
    "days": "d day days 日 일 天",
    "weeks": "w week weeks 週 週間 주 주일 周 星期 个星期",
    "months": "month months か月 ヶ月 カ月 개월 달 个月",
    "years": "y year years 年 년",
}
_UNIT_OF = {word: unit for unit, words in _UNITS.items() for word in words.split()}
_NUMBER_WORDS = {"a": 1, "an": 1, "next": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_LATER = re.compile(
    rf"(?:in |\+)?(\d{{1,5}}|(?:{'|'.join(_NUMBER_WORDS)}) ) ?(\w+?) ?(?:後|后|후|뒤|from now)?"
)
_DATE = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?) ?[日일]?")
_NEVER = ("", "never", "none", "off")


def parse_expiry(text: str, now: datetime) -> datetime | None:
    """None for "never". A memory that expires on a date lasts through that local day."""
    return None if _plain(text) in _NEVER else parse_time(text, now)


def parse_time(text: str, now: datetime) -> datetime:
    plain = _plain(text).replace("tomorrow", "in 1 day")
    try:
        if match := _DATE.fullmatch(plain):
            return datetime.combine(date(*map(int, match.groups())), time(23, 59, 59)).astimezone()
        if (match := _LATER.fullmatch(plain)) and match[2] in _UNIT_OF:
            count = _NUMBER_WORDS.get(match[1].strip()) or int(match[1])
            return now + relativedelta(**{_UNIT_OF[match[2]]: count})  # type: ignore[arg-type]
        return datetime.fromisoformat(text.strip()).astimezone()
    except (ValueError, OverflowError, OSError):
        raise InputError(
            f'Can\'t read {text!r} as a time. Write a date such as 2027-03-31, or "in 2 weeks".'
        ) from None


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
