import sys

import pytest
import yaml

OURS = [
    {"scheme": "ebbing", "type": "memory", "class": "ebbing.adk.EbbingMemoryService"},
    {"scheme": "ebbing", "type": "session", "class": "ebbing.adk.EbbingSessionService"},
]
THEIRS = {"scheme": "mine", "type": "session", "class": "my.Sessions"}


def loaded(path):
    """With the parser that ADK uses."""
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def test_it_writes_the_file_once(ebbing, tmp_path):
    assert "--memory_service_uri ebbing://PATH" in ebbing("adk", "init", tmp_path).out
    assert "already" in ebbing("adk", "init", tmp_path).out
    assert loaded(tmp_path / "services.yaml") == {"services": OURS}
    assert [path.name for path in tmp_path.iterdir()] == ["services.yaml"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("text", "before"),
    [
        ("# 大事", {}),
        ("---\n# 大事\n", {}),
        ("services:  # 大事\nother: 1\n", {"other": 1}),
        ("services: []  # 大事\r\nflag: 'no'\r\n", {"flag": "no"}),
        (
            "services:\n- scheme: mine  # 大事\n  type: session\n  class: my.Sessions\nz: on",
            {"services": [THEIRS], "z": True},
        ),
        ("# 大事\nservices: [{scheme: mine, type: session, class: my.Sessions}]\n", {"services": [THEIRS]}),
    ],
)
def test_it_keeps_what_is_there(ebbing, tmp_path, text, before, encoding):
    path = tmp_path / "services.yml"
    path.write_bytes(text.encode(encoding))
    assert ebbing("adk", "init", tmp_path).code == 0
    assert loaded(path) == before | {"services": before.get("services", []) + OURS}
    assert "# 大事" in path.read_text(encoding="utf-8")


def test_the_users_own_class_for_the_scheme_stays(ebbing, tmp_path):
    own = {"scheme": "ebbing", "type": "memory", "class": "my.Subclass"}
    (tmp_path / "services.yaml").write_text(yaml.safe_dump({"services": [own]}))
    ebbing("adk", "init", tmp_path)
    assert loaded(tmp_path / "services.yaml") == {"services": [own, OURS[1]]}


@pytest.mark.parametrize("text", ["services: [", "- a\n", "services: 3\n", "services: [a]\n", "a: 1\na: 2\n"])
def test_a_broken_file_is_named_and_left_alone(ebbing, tmp_path, text):
    (tmp_path / "services.yaml").write_text(text)
    outcome = ebbing("adk", "init", tmp_path)
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert "services.yaml" in outcome.err
    assert (tmp_path / "services.yaml").read_text() == text


def test_a_missing_folder_is_named(ebbing, tmp_path):
    assert "agnets is not a folder" in ebbing("adk", "init", tmp_path / "agnets").err


def test_a_missing_extra_gets_its_fix_in_one_line(ebbing, tmp_path, monkeypatch):
    monkeypatch.delitem(sys.modules, "ebbing.adk.services_file", raising=False)
    monkeypatch.setitem(sys.modules, "ruamel.yaml", None)
    outcome = ebbing("adk", "init", tmp_path)
    assert (outcome.code, outcome.err.count("\n")) == (1, 1)
    assert 'pip install "ebbing[adk]"' in outcome.err
