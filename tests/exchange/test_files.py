import json
import tracemalloc
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ebbing.errors import InputError
from ebbing.exchange import files, json_stream
from ebbing.exchange.files import open_parts
from ebbing.exchange.items import Broken
from ebbing.exchange.survey import survey_file
from tests.exchange.samples import chatgpt, day, read, saved

A, B = (json.dumps([chatgpt(id, day(2024), "Hi")]) for id in "ab")
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(max_size=80),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
)


def zipped(folder, members):
    with zipfile.ZipFile(folder / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return folder / "export.zip"


def values(path):
    with open_parts(path) as (part,):
        return [value for _, value in json_stream.records(part)]


@pytest.mark.parametrize(
    "members, chats",
    [
        ({"conversations.json": A, "user.json": "{}", "shared_conversations.json": B}, 1),
        ({"x/conversations.json": A, "__MACOSX/x/._conversations.json": "\0"}, 1),
        ({"conversations-000.json": A, "conversations-001.json": B, "chat.html": ""}, 2),
        ({"../chat-export.json": A}, 1),
    ],
)
def test_the_chats_are_found_in_a_zip(tmp_path, members, chats):
    assert survey_file(zipped(tmp_path, members)).chats == chats


def test_an_unzipped_folder_reads_like_its_zip(tmp_path):
    saved(tmp_path, A, "conversations-000.json")
    saved(tmp_path, B, "conversations-001.json")
    assert survey_file(tmp_path).chats == 2


@pytest.mark.parametrize(
    "members, cause",
    [
        ({"conversations.json": " " * 20_000_000}, "past the limit"),
        ({"inner.zip": "PK"}, "inner zip"),
        ({"photo.png": ""}, "no conversations.json"),
        ({"[Content_Types].xml": "", "xl/workbook.xml": ""}, "Save it as CSV"),
    ],
    ids=["bomb", "nested", "no chats", "workbook"],
)
def test_a_zip_that_cannot_be_used_is_refused(tmp_path, members, cause):
    with pytest.raises(InputError, match=cause):
        survey_file(zipped(tmp_path, members))


def test_a_damaged_zip_is_refused(tmp_path):
    path = zipped(tmp_path, {"conversations.json": A})
    whole = path.read_bytes()
    for damaged in (whole[:-30], whole[:70] + bytes(10) + whole[80:]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            survey_file(path)


@pytest.mark.parametrize(
    "name, data, cause",
    [
        ("a.json", A[:-40].encode(), "cut short"),
        ("a.json", A[:-1].encode(), "cut short"),
        ("a.json", b'[\n{"text": "a"},\n{"text": oops}\n]', "line 3"),
        ("a.json", b"[" * 100_000, "100 levels"),
        ("a.json", b'[{"text": "a", "x": ' + b"[" * 101 + b"]" * 101 + b"}]", "100 levels"),
        ("a.jsonl", b'{"text": "a"}\n' + b"[" * 100_000, "100 levels"),
        ("a.json", b'{"name": "a package", "version": 2}', "no chats or facts"),
        ("a.txt", b"\n\n", "no chats or facts"),
        ("a.txt", bytes(4000), "not a text file"),
        ("a.txt", b"%PDF-1.7\nstream", "not a text file"),
        ("a.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not .*text"),
        ("chat.html", b"<!DOCTYPE html><p>Hi</p>", "conversations.json"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_its_cause(tmp_path, name, data, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(InputError, match=cause):
        survey_file(tmp_path / name)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"nowhere\.json"):
        survey_file(tmp_path / "nowhere.json")


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(records=st.lists(VALUES, max_size=6), size=st.integers(64, 90), wrapped=st.booleans())
def test_records_do_not_depend_on_where_the_stream_is_cut(tmp_path, monkeypatch, records, size, wrapped):
    monkeypatch.setattr(json_stream, "CHUNK", size)
    assert (
        values(saved(tmp_path, {"n": 1, "results": records, "next": None} if wrapped else records)) == records
    )


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
@pytest.mark.parametrize("size", range(64, 68))
def test_a_record_past_the_limit_is_skipped(tmp_path, monkeypatch, name, size):
    monkeypatch.setattr(json_stream, "MAX_RECORD", 200)
    monkeypatch.setattr(json_stream, "CHUNK", size)
    records = [{"a": 1}, {"b": ['"]}\\' * 200]}, {"c": 3}]
    content = "\n".join(map(json.dumps, records)) if name.endswith("l") else records
    first, skipped, last = values(saved(tmp_path, content, name))
    assert (first, type(skipped), last) == ({"a": 1}, Broken, {"c": 3})


def test_a_large_export_is_never_held_whole(tmp_path, monkeypatch):
    for module in (files, json_stream):
        monkeypatch.setattr(module, "CHUNK", 1 << 16)
    path = saved(tmp_path, [chatgpt(str(n), day(2024), "Hi", "word " * 4000) for n in range(400)])
    tracemalloc.start()
    survey = survey_file(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert survey.chats == 400
    assert peak < path.stat().st_size / 5


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp932"])
def test_json_reads_in_any_encoding_even_if_it_shows_late(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(files, "CHUNK", 256)
    text = json.dumps(["plain words"] * 100 + ["ねこが好き"], ensure_ascii=False)
    assert read(saved(tmp_path, text, "a.json", encoding))[-1].text == "ねこが好き"
