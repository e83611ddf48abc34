from dataclasses import replace
from datetime import date, timedelta

import pytest

from ebbing.memory.agenda import agenda
from ebbing.memory.clock import day_start
from ebbing.memory.records import Memory
from ebbing.memory.text.dates import is_reminder, resolve

TUESDAY = date(2026, 3, 10)


def said(text):
    at, dated = day_start(TUESDAY), resolve(text, TUESDAY)
    return Memory(text, dated.text, at, at, at, at, due=dated.due)


def lines(*memories, today=TUESDAY):
    return [f"{one.title}, {one.when(today)}" for one in agenda(memories, day_start(today))]


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("dentist on Friday", "Dentist, Friday"),
        ("my exam is tomorrow at 9", "My exam at 9, tomorrow"),
        ("Remind me on the 5th to call the bank", "Call the bank, Sun 5 Apr"),
        ("can you remind me to send the invoice on Thursday?", "Send the invoice, Thursday"),
        ("camping this weekend", "Camping, 14 Mar – 15 Mar"),
        ("we're in Lisbon from 3 to 12 April", "We're in Lisbon, 3 Apr – 12 Apr"),
        ("festival on May 20-22", "Festival, 20 May – 22 May"),
        ("we move house in June", "We move house, June 2026"),
        ("I retire next year", "I retire, 2027"),
        ("my birthday is 9 April", "My birthday, Thu 9 Apr"),
        ("Mum's birthday was yesterday", "Mum's birthday, Tue 9 Mar 2027"),
        ("明日は歯医者", "明日(2026-03-11)は歯医者, tomorrow"),
    ],
)
def test_a_line_says_what_and_when(text, line):
    assert lines(said(text)) == [line]


def test_the_soonest_come_first_and_what_is_over_or_hidden_is_left_out():
    plans = [said(text) for text in ("exam in March", "flight on 20 March", "vet tomorrow", "I keep bees")]
    cancelled = replace(said("gig on Friday"), superseded_by="another")
    assert lines(*plans, cancelled) == ["Vet, tomorrow", "Flight, Fri 20 Mar", "Exam, March 2026"]
    assert lines(*plans, today=TUESDAY + timedelta(days=10)) == ["Flight, today", "Exam, March 2026"]


@pytest.mark.parametrize(
    ("text", "today", "day"),
    [
        ("Ana's birthday is tomorrow", "2031-03-11", "2031-03-11"),
        ("Ana's birthday is tomorrow", "2031-03-12", "2032-03-11"),
        ("I was born on 3 May 1990", "2026-06-01", "2027-05-03"),
        ("our anniversary is on 2 July every year", "2027-01-01", "2027-07-02"),
        ("my birthday is 29 February", "2026-03-10", "2027-02-28"),
        ("my birthday is 29 February", "2027-03-10", "2028-02-29"),
        ("誕生日は4月9日", "2028-01-01", "2028-04-09"),
    ],
)
def test_birthdays_recur(text, today, day):
    (occasion,) = agenda([said(text)], day_start(date.fromisoformat(today)))
    assert str(occasion.first) == day


@pytest.mark.parametrize(
    "text",
    [
        "Sam's birthday party is on Saturday",
        "we go to Paris on Saturday for our anniversary",
        "remind me on Saturday to ring Mum about her birthday",
    ],
)
def test_a_plan_around_a_birthday_happens_once(text):
    assert lines(said(text))[0].endswith(", Saturday")
    assert lines(said(text), today=date(2027, 1, 1)) == []


def test_each_day_of_a_plan_is_listed():
    trip = said("I fly out on 3 April and back on 10 April")
    assert [one.first.day for one in agenda([trip], day_start(TUESDAY))] == [3, 10]


@pytest.mark.parametrize(
    "text",
    [
        "remind me what I said on Tuesday",
        "remind me how to poach an egg for tomorrow",
        "remind me about what we discussed on Monday",
        "remind me to stretch every Friday",
        "remind me to breathe",
        "these songs remind me to call home on Friday",
    ],
)
def test_look_alikes_are_no_reminder(text):
    assert not is_reminder(text, TUESDAY)
