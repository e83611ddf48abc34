from datetime import UTC, datetime, timedelta

START = datetime(2026, 3, 10, 12, tzinfo=UTC)


def day(number):
    return START + timedelta(days=number)
