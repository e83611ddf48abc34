"""Aware times and the user's local days."""

from datetime import UTC, date, datetime, time

from ebbing.errors import InputError


def moment(at: datetime | None = None) -> datetime:
    """`at`, checked, or now."""
    if at is None:
        return datetime.now(UTC)
    if not isinstance(at, datetime) or at.utcoffset() is None:
        raise InputError(f"`at` must be a datetime with a time zone, such as datetime.now(UTC), not {at!r}.")
    return at


def local_day(at: datetime) -> date:
    return at.astimezone().date()


def day_start(day: date) -> datetime:
    return datetime.combine(day, time()).astimezone()
