"""Recall over many small lives, with the real embedder."""

from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

from ebbing.memory.ranking import MemoryIndex, make_query
from ebbing.memory.records import Memory
from ebbing.runtime.embedder import shared_embedder
from ebbing.runtime.tagger import load_tagger
from ebbing.settings import DEFAULT_EMBEDDER

NOW = datetime(2026, 3, 1, tzinfo=UTC)


def lives():
    text = Path(__file__).with_name("ranking_stories.txt").read_text(encoding="utf-8")
    for paragraph in text.split("\n\n"):
        lines = [line for line in paragraph.splitlines() if not line.startswith("#")]
        if lines:
            yield [line for line in lines if line[0] != "?"], [line for line in lines if line[0] == "?"]


def remembered(line, days_ago):
    at = NOW - timedelta(days=days_ago)
    return Memory(line, line.lstrip("! "), at, at, at, at, strength=3, lasting=line.startswith("!"))


@pytest.fixture(scope="module")
def outcomes():
    """For each kind of story, each message and whether it recalled the right thing."""
    found = defaultdict(list)
    texts = [line.lstrip("?! ").split(" => ")[0] for said, asked in lives() for line in said + asked]
    batched = dict(zip(texts, shared_embedder().embed(texts), strict=True))

    def embed(texts):
        return np.array([batched[t] if t in batched else shared_embedder().embed([t])[0] for t in texts])

    for said, asked in lives():
        memories = [remembered(line, 3 * (len(said) - number)) for number, line in enumerate(said)]
        index = MemoryIndex()
        index.put(memories, embed([memory.text for memory in memories]))
        for line in asked:
            message, hit = line.lstrip("? ").split(" => ")
            kind = "abstain" if hit == "-" else "lasting" if line.startswith("??") else "recall"
            at = NOW + timedelta(days=240 if kind == "lasting" else 0)
            query = make_query(message, embed, at=at, tagger=load_tagger(DEFAULT_EMBEDDER))
            first = [recall.memory.text for recall in index.rank(query, at, 1)]
            found[kind].append((message, not first if hit == "-" else hit in "".join(first)))
    return found


@pytest.mark.parametrize("kind", ["recall", "abstain", "lasting"])
def test_nine_stories_in_ten_come_out_right(outcomes, kind):
    missed = [message for message, right in outcomes[kind] if not right]
    assert len(outcomes[kind]) >= 50
    assert len(missed) <= len(outcomes[kind]) / 10, missed
