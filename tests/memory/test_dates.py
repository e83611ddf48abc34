from datetime import date

import pytest

from ebbing.memory.text.dates import days_meant, resolve

TUESDAY, THURSDAY = date(2026, 3, 10), date(2026, 3, 12)


@pytest.mark.parametrize(
    ("written", "due"),
    [
        ("dentist tomorrow« (2026-03-11)» at 3", "2026-03-11"),
        ("I fly home the day after tomorrow« (2026-03-12)»", "2026-03-12"),
        ("my exam is on Friday« (2026-03-13)»", "2026-03-13"),
        ("my exam is next Tuesday« (2026-03-17)»", "2026-03-17"),
        ("the viva is Thursday next week« (2026-03-19)»", "2026-03-19"),
        ("I started the course on Friday« (2026-03-06)»", None),
        ("we move in two weeks« (2026-03-24)»", "2026-03-24"),
        ("I bought a kayak 3 months ago« (2025-12)»", None),
        ("off to Bergen next week« (2026-03-16 – 2026-03-22)»", "2026-03-22"),
        ("camping this weekend« (2026-03-14 – 2026-03-15)»", "2026-03-15"),
        ("I retire next year« (2027)»", "2027-12-31"),
        ("the wedding is next February« (2027-02)»", "2027-02-28"),
        ("I got married last June« (2025-06)»", None),
        ("I passed my driving test today« (2026-03-10)»", None),
        ("the recital is on 2 February« (2027-02-02)»", "2027-02-02"),
        ("dentist jan 5« (2027-01-05)»", "2027-01-05"),
        ("the gig is on Friday 20 March« (2026-03-20)» at 8", "2026-03-20"),
        ("the fair is Jan 20-22« (2027-01-20 – 2027-01-22)»", "2027-01-22"),
        ("away from the 3rd to the 10th of May« (2026-05-03 – 2026-05-10)»", "2026-05-10"),
        ("away 30 to 2 May« (2026-05-02)»", "2026-05-02"),
        ("the dentist moves from May 5« (2026-05-05)» to 11 am", "2026-05-05"),
        ("the gig is Friday the 20th« (2026-03-20)»", "2026-03-20"),
        ("remind me on the 5th« (2026-04-05)» to pay what I owed", "2026-04-05"),
        ("the essay is due by the 31st« (2026-03-31)».", "2026-03-31"),
        ("we leave on the 5th of next month« (2026-04-05)»", "2026-04-05"),
        ("I got the keys on the 20th« (2026-02-20)»", None),
        ("moving day is Thursday« (2026-03-12)»", "2026-03-12"),
        ("my first day is Monday« (2026-03-16)»", "2026-03-16"),
        ("the recital was on 2 February", None),
        ("my visa interview is on 2026-05-04", "2026-05-04"),
        ("明日«(2026-03-11)»は歯医者", "2026-03-11"),
        ("来週の金曜日«(2026-03-20)»に面接がある", "2026-03-20"),
        ("3日前«(2026-03-07)»に退院した", None),
        ("来年の4月«(2027-04)»に引っ越す", "2027-04-30"),
        ("모레«(2026-03-12)» 면접이야", "2026-03-12"),
        ("다음 주 월요일«(2026-03-16)»에 출장 가", "2026-03-16"),
        ("두 달 전«(2026-01)»에 이사했어", None),
        ("下周三«(2026-03-18)»要体检", "2026-03-18"),
        ("我昨天«(2026-03-09)»买了车", None),
        ("下个月5号«(2026-04-05)»去成都", "2026-04-05"),
        ("el dentista es mañana« (2026-03-11)» por la mañana", "2026-03-11"),
        ("nächste Woche« (2026-03-16 – 2026-03-22)» fliege ich nach Riga", "2026-03-22"),
        ("mon entretien est vendredi prochain« (2026-03-13)»", "2026-03-13"),
        ("两周后«(2026-03-24)»考试", "2026-03-24"),
    ],
)
def test_a_date_is_written_after_the_users_words(written, due):
    before, _, rest = written.partition("«")
    label, _, after = rest.partition("»")
    dated = resolve(before + after, TUESDAY)
    assert dated.text == before + label + after
    assert dated.due == (due and date.fromisoformat(due))


@pytest.mark.parametrize(
    "text",
    [
        "I swim every Friday",
        "choir is on Mondays",
        "bin day is Thursday",
        "Friday is pizza night",
        "my day off is Wednesday",
        "I live on the 5th floor",
        "I failed it for the 2nd time",
        "my birthday is 9 April",
        "I read it in two days",
        "I may get a dog",
        "my party is on 31 February",
        "the last year of my degree was hard",
        "ich laufe jeden Morgen",
        "ich wohne hier",
        "毎週金曜はジム",
        "娘の名前は明日香",
        "매주 토요일에 등산해",
        "我每周三打球",
        "我一周三次去健身房",
    ],
)
def test_habits_and_look_alikes_get_no_date(text):
    dated = resolve(text, TUESDAY)
    assert (dated.text, dated.due) == (text, None)


def test_a_date_already_written_keeps_its_day():
    dated = resolve("dentist tomorrow (2026-03-11) at 3", date(2026, 3, 11))
    assert (dated.text, dated.due) == ("dentist tomorrow (2026-03-11) at 3", date(2026, 3, 11))


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("what did I say yesterday?", "03-11", "03-11"),
        ("the day before yesterday", "03-10", "03-10"),
        ("last Tuesday", "03-10", "03-10"),
        ("last Thursday", "03-05", "03-05"),
        ("what did we discuss on Friday?", "03-06", "03-06"),
        ("three days ago", "03-09", "03-09"),
        ("last weekend", "03-07", "03-08"),
        ("next week", "03-16", "03-22"),
        ("in March", "03-01", "03-31"),
        ("on the 3rd of February", "02-03", "02-03"),
        ("on 2026-01-05", "01-05", "01-05"),
        ("先週", "03-02", "03-08"),
        ("先週の火曜日", "03-03", "03-03"),
        ("２月３日に話したこと", "02-03", "02-03"),
        ("先月", "02-01", "02-28"),
        ("어제 뭐 얘기했지?", "03-11", "03-11"),
        ("지난주 금요일", "03-06", "03-06"),
        ("2월 3일에", "02-03", "02-03"),
        ("上周二", "03-03", "03-03"),
        ("两天前", "03-10", "03-10"),
        ("2月3号", "02-03", "02-03"),
    ],
)
def test_days_this_year(text, first, last):
    assert days_meant(text, THURSDAY)[0] == tuple(date.fromisoformat(f"2026-{day}") for day in (first, last))


@pytest.mark.parametrize("text", ["in May", "May 2025", "去年の5月", "작년 5월", "去年五月"])
def test_a_month_that_is_not_yet_here_is_last_years(text):
    assert days_meant(text, THURSDAY)[0] == (date(2025, 5, 1), date(2025, 5, 31))


@pytest.mark.parametrize(
    "text", ["may I ask something?", "every Tuesday", "February 31", "9999 years ago", ""]
)
def test_no_days(text):
    assert days_meant(text, THURSDAY)[0] is None


@pytest.mark.parametrize(
    "when", ["next weekend", "this weekend", "on Friday", "in two weeks", "来週末", "下周三"]
)
def test_a_plan_is_looked_up_on_the_days_that_it_was_saved_for(when):
    (_, last), rest = days_meant(f"anything {when}", TUESDAY, ahead=True)
    assert (resolve(f"camping {when}", TUESDAY).due, rest.split()[0]) == (last, "anything")
