import random
import subprocess
import sys

import pytest

from ebbing.errors import ModelError
from ebbing.runtime.catalogue import embedder_is_ready, find_model, local_models
from ebbing.runtime.locations import models_folder
from tests.runtime.local_hub import QWEN, STARTER, empty_machine, write_gguf


@pytest.fixture
def folder(monkeypatch, tmp_path):
    return empty_machine(monkeypatch, tmp_path)


def test_without_a_model_the_error_says_how_to_get_one(folder):
    with pytest.raises(ModelError, match=r"pull qwen3-4b.*pull starter"):
        find_model("")
    with pytest.raises(ModelError, match="Run: ebbing models pull starter"):
        find_model("starter")
    assert not folder.exists()


def test_the_default_is_best_and_the_starter_last(folder):
    starter = write_gguf(folder / STARTER.file, rows=99)
    assert find_model("") == starter
    own = write_gguf(folder / "own.gguf", rows=50)
    assert find_model("") == own
    default = write_gguf(folder / QWEN.file, rows=1)
    assert find_model("") == default
    assert [model.name for model in local_models()] == ["qwen3-4b", "own", "starter"]


def test_a_broken_model_does_not_hide_a_whole_one(folder):
    starter = write_gguf(folder / STARTER.file)
    (folder / QWEN.file).write_bytes(b"GGUF")
    assert find_model("") == starter


def test_a_file_dropped_in_a_checkout_is_found(folder, tmp_path):
    (tmp_path / "checkout" / "app" / "ebbing").mkdir(parents=True)
    path = write_gguf(tmp_path / "checkout" / "models" / "Mine.gguf")
    assert find_model("mine") == find_model("Mine.gguf") == path


def test_a_path_may_be_pasted_in_quotes(folder, tmp_path):
    path = write_gguf(tmp_path / "モデル [1]" / "a b.gguf")
    assert find_model(f' "{path}" ') == path


def test_a_split_model_is_one_model_and_needs_every_part(folder):
    first, second = (write_gguf(folder / f"big-0000{part}-of-00002.gguf") for part in (1, 2))
    write_gguf(folder / "mmproj-big.gguf")
    assert [(model.path, model.size) for model in local_models()] == [(first, 2 * first.stat().st_size)]
    second.unlink()
    with pytest.raises(ModelError, match=r"00002-of-00002\.gguf does not exist"):
        find_model(str(first))


def test_a_file_cut_short_is_named_with_its_sizes_and_the_cure(folder):
    path = write_gguf(folder / QWEN.file, rows=1000)
    path.write_bytes(path.read_bytes()[:1_000_000])
    with pytest.raises(ModelError, match=r"cut short \(1 MB of 4 MB\)\. Run: ebbing models pull qwen3-4b"):
        find_model("qwen3-4b")


def test_a_cut_anywhere_is_noticed(folder):
    path = write_gguf(folder / "cut.gguf")
    whole = path.read_bytes()
    for length in (*range(4, 260), len(whole) - 1):
        path.write_bytes(whole[:length])
        with pytest.raises(ModelError, match="cut short"):
            find_model(str(path))


def test_a_damaged_header_only_ever_gives_a_model_error(folder):
    path = write_gguf(folder / "damaged.gguf", rows=1)
    whole, dice, refused = path.read_bytes(), random.Random(0), 0
    for _ in range(300):
        at = dice.randrange(4, 200)
        path.write_bytes(whole[:at] + dice.randbytes(1) + whole[at + 1 :])
        try:
            find_model(str(path))
        except ModelError:
            refused += 1
    assert refused > 50


@pytest.mark.parametrize("content", [b"", b"<!doctype html>"])
def test_other_files_are_not_taken_for_models(folder, tmp_path, content):
    (tmp_path / "page.gguf").write_bytes(content)
    with pytest.raises(ModelError, match=r"page\.gguf is not a GGUF"):
        find_model(str(tmp_path / "page.gguf"))


def test_a_wrong_name_or_path_is_named(folder, tmp_path):
    for wrong, message in (
        ("llama", "no model called 'llama'"),
        ("a.gguf", "not exist"),
        (tmp_path, "folder"),
    ):
        with pytest.raises(ModelError, match=message):
            find_model(str(wrong))


def test_the_embedder_is_found_in_the_hugging_face_cache_once_it_has_weights(folder, tmp_path):
    repository = tmp_path / "hugging-face" / "models--sentence-transformers--small"
    for file in ("refs/main", *(f"snapshots/abc/{name}.json" for name in ("config", "modules", "tokenizer"))):
        (repository / file).parent.mkdir(parents=True, exist_ok=True)
        (repository / file).write_text("abc")
    assert not embedder_is_ready("small")
    (repository / "snapshots/abc/model.safetensors").touch()
    assert embedder_is_ready("small") and embedder_is_ready("sentence-transformers/small")


def test_the_home_does_not_move_the_models(monkeypatch, tmp_path):
    before = models_folder()
    monkeypatch.setenv("EBBING_HOME", str(tmp_path))
    assert models_folder() == before


def test_importing_the_runtime_loads_no_model_library():
    code = (
        "import sys; from ebbing.runtime import catalogue, chat_model, downloads, embedder;"
        "catalogue.embedder_is_ready();"
        "print(*{'torch', 'llama_cpp', 'huggingface_hub', 'gguf', 'jinja2'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b""
