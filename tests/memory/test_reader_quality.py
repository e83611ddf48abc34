"""The reader's scored suite: a floor for each kind, on cases that it was not trained on."""

import re
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import pytest

from ebbing.memory.consolidation import Claim, decide
from ebbing.memory.ranking import MemoryIndex, make_query
from ebbing.memory.records import Memory
from ebbing.runtime.embedder import shared_reader
from models.reader import score
from models.reader.corpus import Corpus, read_corpus

NOW = datetime(2026, 3, 1, tzinfo=UTC)
FLOORS = {  # a few points under what the shipped weights score
    "saved, card": 0.93,
    "saved, facts": 0.80,
    "saved, keep": 0.87,
    "saved, line": 0.87,
    "saved, mixed": 0.80,
    "saved, pronoun": 0.90,
    "ignored, general": 0.94,
    "ignored, joke": 0.70,
    "ignored, line": 0.89,
    "ignored, passing": 0.75,
    "ignored, paste": 0.94,
    "ignored, pretend": 0.92,
    "ignored, private": 0.88,
    "ignored, quoted": 0.90,
    "ignored, scene": 0.85,
    "ignored, task": 0.86,
    "a correction is seen": 0.80,
    "a request to forget is seen": 0.82,
    "a taking back is seen": 0.65,
    "ended": 0.55,
    "stays": 0.96,
    "direct": 0.77,
    "direct, after a change": 0.75,
    "implicit": 0.65,
    "quiet": 0.90,
    "story replaces": 0.77,
    "story stands beside": 0.89,
    "story recall": 0.88,
    "story lasting": 0.84,
    "story abstain": 0.80,
}


def memory(text, days_ago, **fields):
    at = NOW - timedelta(days=days_ago)
    return Memory(text, text, at, at, at, at, **fields)


def stories(name):
    lines = Path(__file__).with_name(f"{name}_stories.txt").read_text(encoding="utf-8").splitlines()
    return "\n".join(line for line in lines if not line.startswith("#"))


def consolidation_results():
    reader = shared_reader()
    for section in stories("consolidation").split("\n== ")[1:]:
        expected, *told = filter(None, section.splitlines())
        for story in told:
            *earlier, message = story.split(" // ")
            fact = re.sub(r".*\[(.*)\].*", r"\1", message)
            vectors = reader.embed([*earlier, fact])
            known = [memory(text, 30 - day) for day, text in enumerate(earlier)]
            decided = decide(Claim(fact, vectors[-1], NOW), known, vectors[:-1], reader.heads)
            outcomes = {
                "replaces": decided.replaces == (known[0],),
                "stands beside": not (decided.replaces or decided.repeats),
                "repeats": bool(decided.repeats),
            }
            yield f"story {expected}", outcomes[expected], story


def ranking_results():
    reader = shared_reader()
    for lines in filter(
        None, (paragraph.strip().splitlines() for paragraph in stories("ranking").split("\n\n"))
    ):
        said = [line for line in lines if line[0] != "?"]
        memories = [
            memory(line.lstrip("! "), 3 * (len(said) - row), strength=3, lasting=line.startswith("!"))
            for row, line in enumerate(said)
        ]
        index = MemoryIndex()
        index.put(memories, reader.embed([one.text for one in memories]))
        for line in (line for line in lines if line[0] == "?"):
            message, hit = line.lstrip("? ").split(" => ")
            kind = "abstain" if hit == "-" else "lasting" if line.startswith("??") else "recall"
            at = NOW + timedelta(days=240 * (kind == "lasting"))
            first = [
                found.memory.text
                for found in index.rank(make_query(message, reader.embed, reader.heads, at=at), at, 1)
            ]
            yield f"story {kind}", not first if hit == "-" else hit in "".join(first), f"{line} -> {first}"


@pytest.fixture(scope="module")
def outcomes():
    held_out = read_corpus().part(held_out=True)
    sample = Corpus([card for cards in held_out.people()[::2] for card in cards], held_out.talks)
    found = defaultdict(list)
    for kind, held, tried in (*score.results(sample), *consolidation_results(), *ranking_results()):
        found[kind].append((held, tried))
    return found


@pytest.mark.parametrize("kind", FLOORS)
def test_each_kind_stays_above_its_floor(outcomes, kind):
    assert len(outcomes[kind]) >= 15
    share = np.mean([held for held, _ in outcomes[kind]])
    assert share >= FLOORS[kind], [tried for held, tried in outcomes[kind] if not held]


def test_the_training_data_is_well_formed():
    assert read_corpus().faults == []
