import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from ebbing.errors import ModelError
from ebbing.runtime.bundle import write_bundle
from ebbing.runtime.catalogue import find_model
from ebbing.runtime.chat_model import ChatModel
from ebbing.runtime.embedder import Embedder, Reader, shared_embedder
from ebbing.runtime.locations import READER
from ebbing.runtime.worker_process import WorkerProcess
from ebbing.settings import DEFAULT_EMBEDDER, Settings
from tests.runtime.local_hub import empty_machine

TEXTS = ["I have a dog", "私は犬を飼っています", " The tax return is due ", "", "a\ud800b", "word " * 9000]

# Python runs this as each worker starts.
NETWORK_GUARD = """
import pathlib, sys
log = pathlib.Path(__file__).with_name("log")
def note(text):
    with log.open("a") as file:
        print(text, file=file)
def guard(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.gethostbyname", "socket.sendto"):
        note(event)
        raise OSError("no network")
note("guarded")
sys.addaudithook(guard)
"""


def test_vectors_have_unit_length_and_carry_meaning_across_languages():
    vectors = shared_embedder().embed(TEXTS)
    assert vectors.dtype == np.float32
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)
    assert vectors[0] @ vectors[1] > 0.6 > 0.3 > vectors[0] @ vectors[2]


def test_the_untuned_network_is_the_embedder_that_sentence_transformers_runs():
    texts = ["I have a dog", "私は犬を飼っています", "The tax return is due", "word " * 900]
    ours = shared_embedder().plain.embed(texts)
    assert np.vecdot(ours, Embedder(DEFAULT_EMBEDDER).embed(texts)).min() > 0.998  # ours is in 8 bits


def test_the_readers_vectors_are_stored_under_a_name_of_their_own():
    assert shared_embedder().name.startswith(f"{DEFAULT_EMBEDDER}+reader-")


def test_the_readers_weights_stay_under_50_mb():
    assert 0 < sum(path.stat().st_size for path in READER.iterdir()) < 50e6


def test_rows_keep_their_order_across_batches_and_threads():
    texts = [f"{number} " * (number * 7 % 5 + 1) for number in range(40)]
    with ThreadPoolExecutor(4) as pool:
        singly = np.concatenate(list(pool.map(lambda text: shared_embedder().embed([text]), texts)))
    assert np.allclose(shared_embedder().embed(texts), singly, atol=1e-5)


def test_no_texts_give_no_rows():
    assert shared_embedder().embed([]).shape == (0, 384)


def test_a_missing_embedder_says_how_to_get_it(monkeypatch, tmp_path):
    empty_machine(monkeypatch, tmp_path)
    with pytest.raises(ModelError, match="Run: ebbing models pull embedder"):
        Embedder(DEFAULT_EMBEDDER).embed(["hello"])


@pytest.mark.parametrize("kind", [Embedder, Reader])
def test_a_damaged_embedder_folder_is_named(tmp_path, kind):
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        (tmp_path / name).write_text("damaged")
    with pytest.raises(ModelError, match="does not load") as error:
        kind(str(tmp_path)).load()
    assert str(tmp_path) in str(error.value)


def test_a_bundle_runs_silently_with_an_empty_cache_and_no_network(monkeypatch, tmp_path, capfd):
    expected = shared_embedder().embed(TEXTS[:1])
    write_bundle(tmp_path / "stick", Settings(model="starter"), lambda *_: None)
    (tmp_path / "stick").rename(empty_machine(monkeypatch, tmp_path))
    (tmp_path / "sitecustomize.py").write_text(NETWORK_GUARD)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)

    assert np.allclose(Reader(DEFAULT_EMBEDDER).embed(TEXTS[:1]), expected, atol=1e-5)
    with closing(ChatModel(find_model(""), Settings(temperature=0, reply_tokens=12))) as model:
        assert "Paris" in "".join(
            model.stream([{"role": "user", "content": "What is the capital of France?"}])
        )

    assert find_model("").is_relative_to(tmp_path)
    assert (tmp_path / "log").read_text().split() == ["guarded", "guarded"]
    assert capfd.readouterr() == ("", "")
    shutil.rmtree(tmp_path / "models", ignore_errors=True)  # pytest would keep most of a gigabyte


def test_the_embedder_keeps_to_one_thread_only_while_a_reply_is_written(starter, monkeypatch):
    embedder, asked, send = shared_embedder(), [], WorkerProcess._send
    alone = embedder.embed(["a dog"])
    monkeypatch.setattr(
        WorkerProcess, "_send", lambda self, request: (asked.append(request), send(self, request))
    )
    with closing(starter.stream([{"role": "user", "content": "Tell me a story."}])) as reply:
        next(reply)
        assert np.allclose(embedder.embed(["a dog"]), alone, atol=1e-5)
    embedder.embed(["a dog"])
    assert [request["sharing"] for request in asked if request["op"] == "embed"] == [True, False]
