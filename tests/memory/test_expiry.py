from datetime import date

import pytest

from ebbing import EbbingError
from ebbing.memory.clock import local_day
from ebbing.memory.expiry import parse_expiry
from tests.times import START, day


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("in 2 weeks", 14),
        ("3d", 3),
        ("In a month", 31),
        ("tomorrow", 1),
        ("２週間後", 14),
        ("3일 후", 3),
        ("1年后", 365),
    ],
)
def test_a_time_from_now(text, days):
    assert parse_expiry(text, START) == day(days)


@pytest.mark.parametrize("text", ["2027-03-31", "2027/3/31", "2027年3月31日"])
def test_a_date_lasts_through_its_day(text):
    expiry = parse_expiry(text, START)
    assert (local_day(expiry), expiry.hour) == (date(2027, 3, 31), 23)


def test_never():
    assert parse_expiry("never", START) is None


@pytest.mark.parametrize("text", ["01/02/2027", "soon", "2027-02-30", "in 99999 years"])
def test_an_unclear_time_is_named(text):
    with pytest.raises(EbbingError, match=text):
        parse_expiry(text, START)
