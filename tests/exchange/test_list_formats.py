from datetime import date

import pytest

from ebbing.errors import InputError
from ebbing.exchange.items import Broken
from ebbing.exchange.survey import survey_file
from ebbing.memory.clock import local_day
from tests.exchange.samples import read, saved

FACTS = ["I live in Lyon, France", "My dog is called Miso"]
LISTS = [
    ("a.txt", "I live in Lyon, France\n---\nMy dog is called Miso\n"),
    ("a.csv", "Memories\nfact\nI live in Lyon, France\nMy dog is called Miso\n"),
    ("a.csv", "text;\nI live in Lyon, France;\nMy dog is called Miso;\n"),
    ("a.csv", 'fact,"I live in Lyon, France"\nnote,My dog is called Miso\n'),
    ("a.csv", '"I live in Lyon, France"\nMy dog is called Miso\n'),
    ("a.txt", "\x1b[32m- I\xa0live in Lyon, France\x1b[0m\nMy dog is called Miso\0\n"),
    ("a.md", "```markdown\n- I live in Lyon, France\n- My dog is called Miso\n```\n"),
    ("a.csv", '```csv\ntext\n"I live in Lyon, France"\nMy dog is called Miso\n```\n'),
    ("a.txt", '```json\n// mine\n[\n"I live in Lyon, France",\n"My dog is called Miso",\n]\n```'),
    ("a.json", '["I live in Lyon, France", "My dog is called Miso",]'),
    ("a.jsonl", '// pages\n{"results": ["I live in Lyon, France"]}\n{"results": ["My dog is called Miso"]}'),
    ("a.txt", "\r\nI live in Lyon, France  \r\n\r\nMy dog is called Miso"),
    ("a.txt", "About me:\n• I live in Lyon, France\n• My dog is called Miso\n"),
    ("a.txt", "About me\n========\n1) I live in Lyon, France\n2) My dog is called Miso\n"),
    ("a.txt", "[2024-01-02] - I live in Lyon, France\n[2024-03-04] - My dog is called Miso\n"),
    ("a.txt", "date\tfact\n2024-01-02\tI live in Lyon, France\n2024-03-04\tMy dog is called Miso\n"),
    (
        "a.md",
        "---\ntitle: Me\n---\n# Me\n- I live in Lyon,\n  France\n---\n* [x] My dog is called **Miso**\n",
    ),
    ("a.md", "<!-- a\nnote -->\nI live in Lyon, France\n```\ncode\n```\n> My dog is called Miso\n"),
    ("a.md", "| # | Fact |\n|--|--|\n| 1 | I live in Lyon, France |\n| 2 | My dog is called Miso |\n"),
    ("a.csv", 'text\n"I live in Lyon, France"\nMy dog is called Miso\n'),
    ("a.csv", "Fact\nI live in Lyon, France\nMy dog is called Miso\n"),
    ("a.csv", "I live in Lyon, France\nMy dog is called Miso\n"),
    ("a.csv", "Notes;\n;\nID; Memory \n1;I live in Lyon, France\n;\n2;My dog is called Miso;\n"),
    ("a.csv", "sep=;\nn;what I said\n1;I live in Lyon, France\n2;My dog is called Miso\n"),
    ("a.csv", '1,"I live in Lyon, France"\n2,My dog is called Miso\n'),
    ("a.csv", '日付,内容\n2024年1月2日,"I live in Lyon, France"\n2024/3/4,My dog is called Miso\n'),
    ("a.jsonl", '{"text": "I live in Lyon, France"}\n\n"My dog is called Miso"\n'),
    ("a.json", '{"facts": ["I live in Lyon, France", {"content": "My dog is called Miso"}]}'),
    (
        "renamed",
        '[{"id": "1", "memory": "I live in Lyon, France"}, {"id": "2", "memory": "My dog is called Miso"}]',
    ),
]


@pytest.mark.parametrize("name, content", LISTS)
def test_a_list_as_people_write_it_reads_like_a_clean_one(tmp_path, name, content):
    assert [fact.text for fact in read(saved(tmp_path, content, name))] == FACTS


@pytest.mark.parametrize(
    "line", ["[bold] stays", "-5 is my lucky number", "#1 fan of otters", "3.5 km is my run", "{x} is a set"]
)
def test_a_line_that_only_looks_like_markup_is_kept_whole(tmp_path, line):
    assert [fact.text for fact in read(saved(tmp_path, line, "a.txt"))] == [line]


@pytest.mark.parametrize(
    "text, encoding",
    [("猫が好き", "cp932"), ("고양이를 키워", "cp949"), ("我对花生过敏", "gb18030"), ("猫", "utf-16")],
)
def test_a_table_reads_in_the_encoding_that_its_spreadsheet_chose(tmp_path, text, encoding):
    (fact,) = read(saved(tmp_path, f"text;pinned\r\n{text};TRUE\r\n", "a.csv", encoding))
    assert (fact.text, fact.pinned) == (text, True)


@pytest.mark.parametrize(
    "first, second",
    [
        ("2024-02-01", "2024-02-20"),
        ("01/02/2024", "20/02/2024"),
        ("2/1/24 9:30 AM", "2/20/24"),
        ("01.02.2024", ""),
        ("1 Feb 2024", "n/a"),
        ("2024년 2월 1일", ""),
        ("45323", ""),
        ("20240201", ""),
    ],
)
def test_dates_are_read_as_their_column_shows(tmp_path, first, second):
    facts = read(saved(tmp_path, f"text,date\nTea,{first}\nCoffee,{second}\n", "a.csv"))
    assert local_day(facts[0].at) == date(2024, 2, 1)


@pytest.mark.parametrize("key", ["text", "memory"])
@pytest.mark.parametrize("other, month", [("25/04/2025", 4), ("04/25/2025", 2)])
def test_a_date_in_json_is_read_as_the_later_ones_show(tmp_path, key, other, month):
    records = [{"id": "1", key: "Tea", "created_at": at} for at in ("02/04/2025", other)]
    assert local_day(read(saved(tmp_path, records, "a.json"))[0].at).month == month


def test_an_ambiguous_date_is_not_guessed(tmp_path):
    with pytest.raises(InputError, match="line 2: the date 01/02/2024 could be"):
        read(saved(tmp_path, "text,date\nTea,01/02/2024\n", "a.csv"))


def test_a_table_without_its_facts_is_refused(tmp_path):
    with pytest.raises(InputError, match="no column of facts"):
        read(saved(tmp_path, "topic,date\npersonal,2024-01-02\n", "a.csv"))


def test_an_open_quote_does_not_swallow_the_rows_after_it(tmp_path):
    with pytest.raises(InputError, match="line 3: a quote is never closed"):
        read(saved(tmp_path, 'text,topic\nTea,\n"Coffee,\nMilk,\n', "a.csv"))


@pytest.mark.parametrize(
    "name, content",
    [
        ("a.csv", "text,date\nTea,soon\nCoffee,\n"),
        ("a.csv", "text,date\n,2024-01-01\nCoffee,\n"),
        ("a.csv", "text,topic\nTea, and milk,drinks\nCoffee,\n"),
        ("a.jsonl", '\n{"text": "Tea\n{"text": "Coffee"}\n'),
        ("a.jsonl", '\n{"text": 5}\n{"text": "Coffee"}\n'),
        ("a.jsonl", '\n{"role": "assistant", "content": "Tea"}\n{"text": "Coffee"}\n'),
        ("a.txt", "\n" + "Tea " * 3000 + "\nCoffee"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_line_is_skipped_and_named(tmp_path, name, content):
    broken, fact = read(saved(tmp_path, content, name))
    assert (type(broken), broken.where, fact.text) == (Broken, "line 2", "Coffee")


def test_mem0_memories_are_dated_by_their_last_update(tmp_path):
    times = {"created_at": "2023-01-01T00:00:00-07:00", "updated_at": "2024-06-01T00:00:00-07:00"}
    memories = [
        {"id": "1", "memory": "Likes tea", **times},
        {"id": "2", "memory": "Gone", "state": "deleted"},
    ]
    path = saved(tmp_path, {"results": memories, "relations": []}, "a.json")
    (fact,) = read(path)
    assert (survey_file(path).format, fact.text, fact.at.year) == ("mem0", "Likes tea", 2024)
