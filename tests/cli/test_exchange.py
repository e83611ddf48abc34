import json

import pytest

from tests.exchange.samples import chatgpt, day, saved, texts


@pytest.fixture
def export(tmp_path):
    chats = [chatgpt("a", day(2024), "My dog is called Miso.", "Cute!"), {"title": "\x1b[2J", "mapping": 3}]
    return saved(tmp_path, [*chats, chatgpt("b", day(2020), "Hello")])


def test_import_list_and_undo(ebbing, bank, export):
    outcome = ebbing("import", export)
    assert "Added 2 chats, 3 messages, 1 memory" in outcome.out
    assert 'Skipped record 2 ("␛[2J"): `mapping` is not an object.' in outcome.err
    assert "Nothing in it is new" in ebbing("import", export).out
    (listed,) = ebbing("import", "--list", "--json").json
    assert listed["id"][:8] in ebbing("import", "--list").out
    assert ebbing("import", "--undo", answer="n\n").code == 1
    assert len(texts(bank)) == 1
    assert ebbing("import", "--undo", listed["id"][:6], "--yes").code == 0
    assert (texts(bank), bank.chats.all()) == ([], [])


def test_a_dry_run_shows_what_was_read_and_makes_no_store(ebbing, home, export):
    report = ebbing("import", export, "--dry-run", "--json", "--since", "2023-01-01").json
    assert (report["format"], report["chats"], report["messages"], report["too_old"]) == ("ChatGPT", 1, 2, 1)
    assert [line["text"] for line in report["preview"]] == ["Chat a"]
    assert len(report["skipped"]) == 1
    assert not home.exists()


def test_a_file_that_breaks_at_its_end_changes_nothing(ebbing, home, tmp_path):
    text = json.dumps([chatgpt(str(number), day(2024), "Hi") for number in range(600)])
    outcome = ebbing("import", saved(tmp_path, text[:-20]))
    assert (outcome.code, len(outcome.err.splitlines())) == (1, 1)
    assert not home.exists()


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (["import"], "Name the file"),
        (["import", "a.txt", "--since", "last spring"], "--since needs a date"),
        (["import", "a.txt", "--list"], "by itself"),
        (["import", "--undo", "--dry-run"], "go with a file"),
        (["import", "--undo", "--yes"], "no import"),
        (["--incognito", "import", "a.txt"], "incognito"),
        (["export", "--format", "xml"], "jsonl, markdown and csv"),
        (["export", "-o", "no/such/folder/a.csv"], "Can't write"),
    ],
)
def test_a_wrong_call_says_why(ebbing, arguments, cause):
    outcome = ebbing(*arguments)
    assert outcome.code == 1
    assert cause in outcome.err


def test_a_profile_moves_without_any_model(ebbing, ebbing_process, bank, tmp_path):
    bank.remember("猫が好き")
    no_models = {"EBBING_MODELS_DIR": str(tmp_path / "none"), "HF_HOME": str(tmp_path / "none")}
    path = saved(tmp_path, ebbing_process("export", **no_models).stdout, "all.jsonl")
    assert "Added 1 memory" in ebbing_process("--user", "other", "import", path, **no_models).stdout
    assert "猫が好き" in ebbing("--user", "other", "export", "--format", "csv").out


@pytest.mark.parametrize(
    "name, start", [("a.md", "# Memories"), ("a.CSV", '\ufeff"id"'), ("a.bak", '{"type"')]
)
def test_the_suffix_picks_the_format(ebbing, tmp_path, name, start):
    assert ebbing("export", "-o", tmp_path / name).out == ""
    assert (tmp_path / name).read_text(encoding="utf-8").startswith(start)
