import io
import json
import tracemalloc
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ebbing.errors import InputError
from ebbing.exchange import files, json_stream
from ebbing.exchange.files import open_parts
from ebbing.exchange.items import RecordError
from ebbing.exchange.survey import survey_file
from tests.exchange.samples import chatgpt, day, read, saved

A, B = (json.dumps([chatgpt(id, day(2024), "Hi")]) for id in "ab")
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(max_size=80),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.text(max_size=3), inner, max_size=4),
)


def packed(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def zipped(folder, members, name="export.zip"):
    (folder / name).write_bytes(packed(members))
    return folder / name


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
        (
            {
                "Activity/Conversations__x-0001.zip": packed(
                    {"conversations-000.json": A, "user.json": "{}"}
                ),
                "Activity/Conversations__x-0002.zip": packed({"conversations-001.json": B}),
                "Activity/Conversations__x-0003.zip": packed({"photo.png": ""}),
                "Profile/profile.csv": "name,description\nAnn,a subscriber\n",
            },
            2,
        ),
    ],
)
def test_the_chats_are_found_in_a_zip(tmp_path, members, chats):
    survey = survey_file(zipped(tmp_path, members))
    assert (survey.chats, survey.facts) == (chats, 0)


@pytest.mark.parametrize("given", ["manifest-1.json", "."])
def test_a_manifest_is_read_from_the_zips_beside_it_once_all_are_there(tmp_path, given):
    names = ["conversations-000.zip", "conversations-001.zip", "memories-000.zip", "projects-000.zip"]
    saved(tmp_path, {"data_files": [{"filename": name} for name in names]}, "manifest-1.json")
    zipped(tmp_path, {"conversations.json": A}, names[0])
    zipped(tmp_path, {"memories/a.json": '{"conversations_memory": "Ann keeps bees."}'}, names[2])
    with pytest.raises(InputError, match=r"Download conversations-001\.zip into"):
        survey_file(tmp_path / given)
    zipped(tmp_path, {"conversations.json": B}, names[1])
    survey = survey_file(tmp_path / given)
    assert (survey.chats, survey.facts, survey.skipped) == (2, 1, [])


def test_an_unzipped_folder_reads_like_its_zip(tmp_path):
    saved(tmp_path, A, "conversations-000.json")
    saved(tmp_path, B, "conversations-001.json")
    assert survey_file(tmp_path).chats == 2


@pytest.mark.parametrize(
    "members, cause",
    [
        ({"conversations.json": " " * 20_000_000}, "past the limit"),
        ({"inner.zip": "PK\3\4"}, "inner.zip is a zip that is damaged"),
        ({"a.zip": packed({"b.zip": packed({"conversations.json": A})})}, "Unzip it first"),
        ({"a.zip": packed({"conversations.json": " " * 20_000_000})}, "past the limit"),
        ({"photo.png": ""}, "no conversations.json"),
        ({"[Content_Types].xml": "", "xl/workbook.xml": ""}, "Save it as CSV"),
    ],
    ids=["bomb", "damaged inside", "too nested", "bomb inside", "no chats", "workbook"],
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


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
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
    assert (first, type(skipped), last) == ({"a": 1}, RecordError, {"c": 3})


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
@pytest.mark.parametrize("chunk", [256, files.CHUNK])
def test_json_reads_in_any_encoding_even_if_it_shows_late(tmp_path, monkeypatch, encoding, chunk):
    monkeypatch.setattr(files, "CHUNK", chunk)
    text = json.dumps(["plain words"] * 100 + ["ねこが好き"], ensure_ascii=False)
    assert read(saved(tmp_path, text, "a.json", encoding))[-1].text == "ねこが好き"


@pytest.mark.parametrize("size", range(20, 33))
def test_half_an_emoji_is_replaced_and_a_whole_one_kept_wherever_the_stream_is_cut(
    tmp_path, monkeypatch, size
):
    monkeypatch.setattr(json_stream, "CHUNK", size)
    found = values(saved(tmp_path, ["The hive is \U0001f41d, \udc1d \ud83d\u00e9 \\ud83d"]))
    assert found == ["The hive is \U0001f41d, \ufffd \ufffd\u00e9 \\ud83d"]


@pytest.mark.parametrize("indent", [None, 2])
def test_a_nan_is_an_empty_field_and_its_name_in_a_text_is_kept(tmp_path, indent):
    text = 'I log {"a": NaN, "b": 1}'
    record = {"date": float("nan"), "text": text, "score": float("-inf")}
    (fact,) = read(saved(tmp_path, json.dumps([record], indent=indent)))
    assert (fact.text, fact.at) == (text, None)


@pytest.mark.parametrize("lines", [1, 2])
def test_every_list_in_a_wrapper_is_read(tmp_path, lines):
    wrapper = '{"memories": ["Tea"], "facts": ["Figs"]}\n'
    assert values(saved(tmp_path, wrapper * lines)) == ["Tea", "Figs"] * lines


@pytest.mark.parametrize(
    "name, text", [("a.json", '["a", "b"]'), ("a.jsonl", '"a"\n"b"'), ("a.txt", "a.\nb."), ("a", '["a","b"]')]
)
@pytest.mark.parametrize("end", ["\x1a", "\n\x1a"])
def test_a_second_bom_and_a_dos_ending_are_passed_over(tmp_path, name, text, end):
    path = saved(tmp_path, f"\ufeff{text}{end}", name, "utf-8-sig")
    assert [fact.text.rstrip(".") for fact in read(path)] == ["a", "b"]
