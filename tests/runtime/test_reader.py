"""The package's 8-bit reader, held to the torch network that is trained."""

import os
import random
from datetime import UTC, datetime

import numpy as np
import pytest
import torch
from hypothesis import example, given
from hypothesis import strategies as st
from safetensors.torch import load_file

from ebbing.memory.extraction import Extractor, Message
from ebbing.memory.extraction.facts import Turn
from ebbing.memory.topics import Topics
from ebbing.runtime.embedder import Reader, shared_reader
from ebbing.runtime.locations import READER, require_embedder
from ebbing.runtime.worker.encoding import pack
from ebbing.runtime.worker.network import GRAPH
from ebbing.runtime.worker.tokenizing import Splitter
from ebbing.settings import DEFAULT_EMBEDDER
from models.reader.corpus import read_corpus
from models.reader.layer_graph import layer_graph
from models.reader.network import Base, Encoder, Tagger, tune

AT = datetime(2026, 1, 5, tzinfo=UTC)


class TorchReader(Reader):
    """Answers the reader's requests with the torch network, in this process."""

    def __init__(self):
        super().__init__(DEFAULT_EMBEDDER)
        self.base = Base(require_embedder(DEFAULT_EMBEDDER))
        self._encoder = tune(Encoder(self.base), load_file(READER / "encoder.safetensors"))
        self._tagger = tune(Tagger(self.base), load_file(READER / "tagger.safetensors"))

    @torch.inference_mode()
    def _ask(self, op, texts=(), talks=()):
        if op == "embed":
            return {"vectors": pack(self._encoder([text.strip() for text in texts]))}
        tokens = [[(role, self.base.turn_tokens(role, text)) for role, text in talk] for talk in talks]
        tags, whole, _ = self._tagger(tokens)
        offsets = [[turn.offsets for _, turn in talk] for talk in tokens]
        return {"offsets": offsets, "tags": pack(tags.sigmoid()), "whole": pack(whole.sigmoid())}


@pytest.fixture(scope="module")
def original():
    return TorchReader()


@pytest.fixture(scope="module")
def splitter():
    return Splitter(require_embedder(DEFAULT_EMBEDDER))


@pytest.fixture(scope="module")
def talks():
    """Held out of training, so some lie near a threshold."""
    return random.Random(0).sample(read_corpus().part(held_out=True).talks, 150)


def test_the_shipped_graph_is_the_one_that_its_source_builds():
    assert GRAPH.read_bytes() == layer_graph().SerializeToString(), "Run: python -m models.reader.layer_graph"


def test_talks_are_split_as_the_whole_tokenizer_splits_them(original, splitter, talks):
    for text in (turn.text for talk in talks for turn in talk.turns):
        whole = original.base.turn_tokens("message", text)
        assert splitter.tokens(text, "message") == ("message", whole.ids, whole.offsets)


@given(text=st.text(), role=st.sampled_from(["", "message", "reply", "previous"]))
@example(text="PO 佐藤", role="")
@example(text="a<s>b <mask>c</s> <unk><pad>", role="message")
@example(text="STOP SHOUTING\n\n ｆｕｌｌ e\u0301 ㍿ 🫠🫠 \u200b▁x", role="message")
@example(text="Donaudampfschifffahrtsgesellschaft internationalization " * 40, role="reply")
def test_any_text_is_split_as_the_whole_tokenizer_splits_it(original, splitter, text, role):
    whole = original.base.turn_tokens(role, text)
    assert splitter.tokens(text, role) == (role, whole.ids, whole.offsets)


def test_vectors_lie_beside_the_originals(original, talks):
    texts = [talk.turns[-1].text for talk in talks]
    closeness = np.vecdot(shared_reader().embed(texts), original.embed(texts))
    assert closeness.min() > 0.99 and closeness.mean() > 0.999


def test_tags_and_flags_lie_beside_the_originals(original):
    talk = [
        ("earlier", "My sister is called Ana."),
        ("previous", "She lives in Porto."),
        ("reply", "Porto is lovely. What does she do there?"),
        ("message", "Sorry, I meant Lisbon. She is a nurse."),
    ]
    batch = [talk, talk[-1:], [("message", "私は犬を飼っています。" * 60)]]
    for ours, theirs in zip(shared_reader().tag(batch), original.tag(batch), strict=True):
        assert ours.flags == pytest.approx(theirs.flags, abs=0.1)
        for turn, wanted in zip(ours.turns, theirs.turns, strict=True):
            assert np.abs(turn.chances - wanted.chances).mean() < 0.005


def test_extraction_decides_as_with_the_original(original, talks):
    messages = [
        Message(talk.turns[-1].text, AT, tuple(Turn(turn.mine, turn.text, AT) for turn in talk.turns[:-1]))
        for talk in talks
    ]

    def decisions(reader):
        found = Extractor(reader.tag, reader.embed, reader.heads, Topics()).extract(messages)
        return [([fact.text for fact in e.facts], e.corrects, e.takes_back, e.unwanted) for e in found]

    pairs = zip(decisions(shared_reader()), decisions(original), strict=True)
    assert np.mean([ours == theirs for ours, theirs in pairs]) >= 0.96


def test_the_readers_process_loads_no_torch_and_writes_no_telemetry(monkeypatch, tmp_path):
    """With telemetry on, ONNX Runtime keeps a device id and a queue of events in the user's cache."""
    reader = Reader(str(require_embedder(DEFAULT_EMBEDDER)))
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['torch'] = None")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    (home := tmp_path / "home").mkdir()
    for name in ("HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(home))
    reader.embed(["a dog"])
    reader.tag([[("message", "I have a dog")]])
    assert not list(home.iterdir())
