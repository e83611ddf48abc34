import json
import shutil
from types import SimpleNamespace

import pytest
from typer.testing import CliRunner

from ebbing.cli.models import app
from ebbing.errors import ModelError
from ebbing.runtime.catalogue import embedder_is_ready, find_model
from ebbing.settings import load_settings
from tests.runtime.local_hub import QWEN, empty_machine, serving, write_gguf


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path):
    empty_machine(monkeypatch, tmp_path)
    with serving(monkeypatch, tmp_path) as hub:
        yield hub


def models(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def listed():
    return {row["name"]: row for row in json.loads(models("list", "--json"))}


def test_list_shows_the_catalogue_with_sizes_and_asks_no_server(hub):
    output = models("list")
    assert all(part in output for part in ("qwen3-4b", "2.5 GB", "starter", "386 MB", "pull embedder"))
    assert not hub.requests


def test_a_pulled_model_is_listed_and_used():
    assert "starter is ready" in models("pull", "starter")
    assert listed()["starter"]["in_use"] and listed()["qwen3-4b"]["path"] is None
    assert "Embedder: ready" in models("list")


def test_pulling_another_model_keeps_the_choice_and_says_how_to_switch():
    models("pull", "starter")
    models("use", "starter")
    assert "ebbing models use qwen3-4b" in models("pull", "qwen3-4b")
    assert load_settings().model == "starter"


def test_the_embedder_can_be_pulled_alone():
    models("pull", "embedder")
    assert embedder_is_ready() and not any(row["path"] for row in listed().values())


def test_using_a_file_saves_its_whole_path_and_fetches_the_embedder(monkeypatch, tmp_path):
    path = write_gguf(tmp_path / "elsewhere" / "[bold]mine.gguf")
    monkeypatch.chdir(path.parent)
    models("use", path.name)
    assert load_settings().model == str(path)
    assert embedder_is_ready()
    assert listed()["[bold]mine"]["in_use"] and "[bold]mine" in models("list")


def test_a_bad_file_is_not_chosen(tmp_path):
    (tmp_path / "notes.gguf").write_text("hello")
    with pytest.raises(ModelError, match="not a GGUF"):
        models("use", tmp_path / "notes.gguf")
    assert load_settings().model == ""


def test_a_bundle_is_a_models_folder(monkeypatch, tmp_path):
    models("pull", "qwen3-4b")
    models("bundle", tmp_path / "stick")
    shutil.rmtree(tmp_path / "models")
    monkeypatch.setenv("EBBING_MODELS_DIR", str(tmp_path / "stick"))
    models("bundle", tmp_path / "stick")  # onto itself, it must harm nothing
    assert find_model("") == tmp_path / "stick" / QWEN.file
    assert embedder_is_ready()


def test_a_bundle_that_cannot_be_written_says_why(monkeypatch, tmp_path):
    models("pull", "qwen3-4b")
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="Can't write the bundle"):
        models("bundle", tmp_path / "file")
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1000))
    with pytest.raises(ModelError, match="The bundle needs"):
        models("bundle", tmp_path / "stick")
    assert not list((tmp_path / "stick").iterdir())
