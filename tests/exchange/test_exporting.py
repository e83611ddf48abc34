import csv
import errno
import io
import json
import os
import re
from datetime import date

import pytest
from markdown_it import MarkdownIt

from ebbing import MemoryBank
from ebbing.errors import InputError
from ebbing.exchange import exporting
from ebbing.exchange.history import ImportHistory
from ebbing.exchange.items import Broken
from ebbing.exchange.markdown import chat_markdown, profile_markdown
from ebbing.memory.records import Chat, Event, Memory, Receipt, Revision, Source, identity
from ebbing.store.tombstones import Tombstones
from tests.disk import places_holding
from tests.exchange.samples import day, imported, read, saved, texts

HEADER = '{"type": "header", "format": "ebbing", "version": 1}\n'
AWKWARD = [
    "=1+1",
    "+44 is my code",
    "-5 is lucky",
    "@home",
    "＝SUM(A1)",
    "'=quoted",
    'a "b", c; d',
    "two\nlines",
    "# *not* a [heading] <b> \\ `x` | <br>",
    "1. first",
    "ends with:",
    "猫が好き",
]


def memory(name, text, **changes):
    times = dict.fromkeys(("said_at", "created_at", "updated_at", "last_recalled_at"), day(2024))
    return Memory(identity(name), text, **times | changes)


def exported(bank, format="jsonl"):
    stream = io.BytesIO()
    exporting.write(bank, exporting.choose_format(format, None), stream)
    return stream.getvalue().decode()


@pytest.fixture
def other(home):
    with MemoryBank.open(home, user="other") as opened:
        yield opened


@pytest.fixture
def full(bank):
    """A profile with something of every kind."""
    bank.chats.add(Chat("c", day(2024), day(2024), "Home", "We spoke of homes.", 1))
    said = Event("e1", "c", "user", "Ann", "My landlord is Zoltan Vex. I keep bees\u2028.", day(2024), "k1")
    receipt = Receipt(recalled=(identity("landlord"),), context=(identity("landlord"),))
    payload = json.dumps({"note": "My landlord is Zoltan Vex", "count": 2})
    bank.chats.add_events(
        [said, Event("e2", "c", "assistant", None, "Noted.", day(2024), "k2", receipt, payload)]
    )
    bank.states.set("user", {"owner": "My landlord is Zoltan Vex", "n": [1, None]})
    memories = [
        memory(
            "landlord", "My landlord is Zoltan Vex", sources=(Source(day(2024), "k1", "e1", "c", ((0, 26),)),)
        ),
        memory(
            "bees", "I keep bees", sources=(Source(day(2024), "k1", "e1", "c", ((27, 38),)),), pinned=True
        ),
        memory("tartu", "I live in Tartu", superseded_by=identity("lyon"), superseded_at=day(2025)),
        memory(
            "lyon",
            "I live in Lyon",
            topics=("personal",),
            strength=3.25,
            draw=0.123456789,
            lasting=True,
            edited=True,
            review=(identity("bees"),),
            slots=("me/home",),
            revisions=(Revision("I live in Lion", day(2025), day(2030)),),
            recalls=(day(2024, 2), day(2024, 3)),
            extra='{"a": 1}',
        ),
        memory("gym", "My gym pass is valid", expires_at=day(2024, 6)),
        memory("entry", "We spoke of bees.", kind="journal", due=date(2024, 1, 1)),
        memory("portrait", "Keeps bees. Their landlord is Zoltan Vex.", kind="portrait"),
    ]
    with bank.held():
        for one in memories:
            bank.cache.put(one)
    return bank


RELEASED_FIELDS = """type id text said_at created_at updated_at last_recalled_at topics strength pinned kind
    draw lasting edited due expires_at superseded_by superseded_at review slots sources revisions recalls
    extra at key event_id chat_id spans replaced_at title summary summarised role author receipt recalled
    added context masked payload awaiting_extraction name value span"""


def test_the_format_keeps_its_released_fields_and_leaves_out_local_ones(full):
    full.forget(identity("gym"))
    written = set(re.findall(r'"(\w+)": ', exported(full)))
    assert set(RELEASED_FIELDS.split()) <= written
    assert not {"batch", "mode", "event"} & written


@pytest.mark.parametrize("forget", [False, True])
def test_jsonl_round_trips_everything(full, other, tmp_path, forget):
    if forget:
        full.forget(identity("landlord"))
    first = exported(full)
    path = saved(tmp_path, first, "a.jsonl")
    imported(other, path)
    assert exported(other) == first
    assert other.cache.get(identity("lyon")) == full.cache.get(identity("lyon"))
    assert other.chats.events("c") == full.chats.events("c")
    assert bool(Tombstones(other.store, other.scope).all()) == forget
    assert ("Zoltan" in first) != forget
    assert (imported(other, path), imported(full, path)) == (None, None)
    assert exported(other) == exported(full) == first


def test_restored_memories_are_recalled(full, other, tmp_path):
    imported(other, saved(tmp_path, exported(full), "a.jsonl"))
    assert other.recall("where do I live?")[0].memory.text == "I live in Lyon"


def test_a_message_that_awaited_extraction_is_learned_from(bank, other, tmp_path):
    chat = bank.chats.create()
    bank.chats.add_events([Event("e", chat.id, "user", None, "I keep bees", day(2024))], extract=True)
    imported(other, saved(tmp_path, exported(bank), "a.jsonl"))
    assert texts(other) == ["I keep bees"]


def test_a_jsonl_import_is_undone_whole(full, other, tmp_path):
    ImportHistory(other).undo(imported(other, saved(tmp_path, exported(full), "a.jsonl")))
    assert exported(other) == HEADER


def test_an_empty_profile_exports_a_file_that_imports(bank, tmp_path):
    assert imported(bank, saved(tmp_path, exported(bank), "a.jsonl")) is None


@pytest.mark.parametrize("format", ["jsonl", "csv", "md"])
@pytest.mark.parametrize("erase_all", [False, True])
def test_an_older_export_does_not_bring_back_what_was_forgotten(full, home, tmp_path, format, erase_all):
    path = saved(tmp_path, exported(full, format), f"a.{format}")
    full.forget(identity("landlord"))
    if erase_all:
        full.erasure.erase_everything()
    imported(full, path)
    assert texts(full) == ["I keep bees", "I live in Lyon"]
    assert places_holding(home, "Zoltan") == []


def test_a_newer_version_is_refused(tmp_path):
    with pytest.raises(InputError, match="Upgrade ebbing"):
        read(saved(tmp_path, HEADER.replace("1", "2"), "a.jsonl"))


@pytest.mark.parametrize(
    "change",
    [
        {"text": ""},
        {"text": 5},
        {"strength": 0},
        {"strength": "2"},
        {"strength": float("nan")},
        {"strength": 1e300},
        {"draw": 0},
        {"pinned": "yes"},
        {"kind": "dream"},
        {"said_at": "2024-01-01T00:00:00"},
        {"said_at": "0001-01-01T00:00:00+09:00"},
        {"topics": "personal"},
        {"recalls": [3]},
        {"extra": "{"},
        {"superseded_by": "m"},
        {"type": "dream"},
        {"id": " "},
        {"due": "0001-01-01"},
        {"recalls": ["2024-01-01T00:00:00"]},
    ],
    ids=str,
)
def test_a_wrong_value_is_a_broken_record_that_names_its_field(tmp_path, change):
    row = {"type": "memory", "id": "m", "text": "Tea", "said_at": "2024-01-01T00:00:00Z"}
    _, broken = read(saved(tmp_path, HEADER + json.dumps(row | change), "a.jsonl"))
    assert isinstance(broken, Broken)
    assert broken.where.startswith("line 2")
    assert f"`{next(iter(change))}`" in broken.why


@pytest.mark.parametrize("key, span", [("k", [5, 2]), ("k", [-1, 2]), ("k", [1]), ("", [0, 0])])
def test_a_tombstone_without_a_place_is_a_broken_record(tmp_path, key, span):
    row = {"type": "tombstone", "key": key, "span": span}
    assert isinstance(read(saved(tmp_path, HEADER + json.dumps(row), "a.jsonl"))[1], Broken)


def test_a_message_without_its_chat_is_a_broken_record(tmp_path):
    row = {
        "type": "event",
        "id": "e",
        "chat_id": "c",
        "role": "user",
        "text": "Hi",
        "at": "2024-01-01T00:00Z",
    }
    assert "its chat" in read(saved(tmp_path, HEADER + json.dumps(row), "a.jsonl"))[1].why


@pytest.fixture
def awkward(bank):
    with bank.held():
        for text in AWKWARD:
            bank.cache.put(memory(text, text, pinned=text == "@home"))
    return bank


def test_no_cell_can_become_a_formula(awkward):
    rows = list(csv.reader(io.StringIO(exported(awkward, "csv"))))
    assert len(rows) == len(AWKWARD) + 1
    assert not any(cell.lstrip().startswith(tuple("=+-@＝")) for row in rows for cell in row)


@pytest.mark.parametrize("format", ["csv", "md"])
def test_csv_and_markdown_import_again_as_the_same_facts(awkward, other, tmp_path, format):
    awkward.chats.append(awkward.chats.create().id, "assistant", "- not a fact")
    path = saved(tmp_path, exported(awkward, format), f"a.{format}")
    imported(other, path)
    assert texts(other) == sorted(AWKWARD)
    assert [memory.text for memory in other.memories() if memory.pinned] == ["@home"]
    assert imported(awkward, path) is None


def test_markdown_holds_the_history_the_journal_and_the_chats(full):
    document = exported(full, "markdown")
    for words in ("I live in Tartu (superseded)", "We spoke of bees.", "## Home", "### Ann, 2024-01-0"):
        assert words in document


def test_a_chat_as_markdown_is_safe_to_print_and_closes_its_code():
    events = [Event("e", "c", "assistant", None, "\x1b[2J\n```py\nx = 1", day(2024))]
    document = chat_markdown(Chat("c", day(2024), day(2024), "A <b>"), events)
    assert document.startswith("# A \\<b\\>\n\n## Assistant, 2024-01-0")
    assert document.endswith("␛[2J\n```py\nx = 1\n```\n")


def rendered(*bodies):
    events = [Event("e", "c", "assistant", None, body, day(2024)) for body in bodies]
    journal = [memory("entry", bodies[-1], kind="journal")]
    document = "".join(profile_markdown(journal, [(Chat("c", day(2024), day(2024)), events)], day(2025)))
    return MarkdownIt("js-default", {"html": True}).render(document)


@pytest.mark.parametrize(
    "bodies",
    [
        ["<script>alert(1)</script>"],
        ["See <img src=x.png> and ![a](x.png)"],
        ["> - <script\n>   src=x>"],
        ["![a][r]", "[r]: x.png"],
        ["\\\\<img src=x.png>"],
        ["~~~\nopen", "~~~\n<script>x</script>\n~~~"],
        ["````\n```", "```\n<script>x</script>\n```"],
        ["- ```\n  open\n<script>x</script>"],
        ["a `\nb ` <img src=x.png> `"],
        ["| a | b |\n|-|-|\n| `x | <img src=x.png>` |"],
    ],
    ids=str,
)
def test_markdown_leaves_no_html_or_image_live(bodies):
    page = rendered(*bodies)
    assert "<script" not in page
    assert "<img" not in page
    assert page.count("<h3>Assistant") == len(bodies)


def test_markdown_keeps_formatting_code_and_web_links():
    page = rendered("**1 < 2**, `<b>`, [a](https://a.example) <i>\n```html\n<p>![x](y)\n```")
    assert (
        '<strong>1 &lt; 2</strong>, <code>&lt;b&gt;</code>, <a href="https://a.example">a</a> &lt;i&gt;'
        in page
    )
    assert "&lt;p&gt;![x](y)\n</code>" in page


def test_a_file_is_private_and_written_whole_or_not_at_all(bank, tmp_path):
    path = tmp_path / "out" / "a.jsonl"
    path.parent.mkdir()
    exporting.save(bank, exporting.choose_format(None, path), path)
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600

    def fills_the_disk(_):
        yield "half"
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(InputError, match="No space"):
        exporting.save(bank, fills_the_disk, path)
    assert (path.read_text(), list(path.parent.iterdir())) == (HEADER, [path])
