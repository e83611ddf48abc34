"""Times as other programs and people write them."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from dateutil import parser

from ebbing.errors import InputError
from ebbing.exchange.items import RecordError

YEARS = range(1900, 9999)
_NOT_GIVEN = {"", "-", "--", "–", "—", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unknown", "never"}
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)(?: ?[日일.])?(?: ?\(.\))?(.*)")
_YEAR_LAST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)(.*)")
_SPREADSHEET_DAYS = (20_000, 80_000)  # 1954 to 2119
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)  # noqa: DTZ001 - a spreadsheet's times are local


def read_time(value: object, *, day_first: bool | None = None) -> datetime | None:
    """None if no time is given. One without a zone is local."""
    text = "" if value is None else unicodedata.normalize("NFKC", str(value)).strip()
    if text.lower() in _NOT_GIVEN or text in ("0", "0.0"):
        return None
    with suppress(ValueError, OverflowError, OSError):
        time = _parse(text, day_first)
        if time.year in YEARS:
            return time.astimezone(UTC)
    raise RecordError("its date can't be read; write it as 2025-01-31")


def is_day_first(values: Iterable[str]) -> bool | None:
    """What a column's dates show about 01/02/2024, if they agree."""
    matches = filter(None, (_YEAR_LAST.fullmatch(value.strip()) for value in values))
    orders = {order for match in matches if (order := _shown_order(match)) is not None}
    return orders.pop() if len(orders) == 1 else None


def start_of_day(text: str) -> datetime:
    with suppress(RecordError):
        if _YEAR_FIRST.fullmatch(text.strip()) and (time := read_time(text)):
            return time
    raise InputError(f"--since needs a date such as 2025-01-31, not {text!r}.")


class AmbiguousDateError(RecordError):
    def __init__(self, text: str) -> None:
        super().__init__(f"the date {text} could be day first or month first; write dates as 2025-01-31")


def _parse(text: str, day_first: bool | None) -> datetime:
    if re.fullmatch(r"\d{5,}([.,]\d+)?(e\+?\d+)?", text) and not re.fullmatch(r"(19|20)\d{6}", text):
        return _from_number(float(text.replace(",", ".")))
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    if match := _YEAR_FIRST.fullmatch(text):
        return parser.parse(f"{match[1]}-{match[2]}-{match[3]} {match[4].lstrip('T, ')}", yearfirst=True)
    if match := _YEAR_LAST.fullmatch(text):
        order = _shown_order(match)
        if order is None and day_first is None and int(match[1]) != int(match[3]):
            raise AmbiguousDateError(text)
        date = f"{match[1]}/{match[3]}/{match[4]}"
        return parser.parse(f"{date} {match[5]}", dayfirst=bool(day_first if order is None else order))
    time = parser.parse(text, default=datetime.min)  # noqa: DTZ901 - year 1 shows that none was written
    if time.year == 1:
        raise ValueError
    return time


def _shown_order(match: re.Match[str]) -> bool | None:
    if int(match[3]) > 12:
        return False
    return True if int(match[1]) > 12 or match[2] == "." else None


def _from_number(number: float) -> datetime:
    if _SPREADSHEET_DAYS[0] < number < _SPREADSHEET_DAYS[1]:
        return _SPREADSHEET_EPOCH + timedelta(days=number)
    # Seconds, or else milli-, micro- or nanoseconds.
    seconds = next((number / unit for unit in (1, 1e3, 1e6) if number / unit < 1e11), number / 1e9)
    return datetime.fromtimestamp(seconds, UTC)
