"""Seeded, made-up facts and messages, and stores filled with them."""

import random
from datetime import timedelta
from functools import cache
from pathlib import Path

import numpy as np

from ebbing import MemoryBank
from ebbing.memory.clock import moment
from ebbing.memory.records import Memory, Source, Vectors, new_id
from ebbing.runtime.embedder import shared_embedder

EMBEDDED = 10_000
PEOPLE = "sister brother aunt cousin friend neighbour colleague niece dentist coach landlord teacher"
THINGS = """bicycle violin kayak telescope camera greenhouse piano tent sofa laptop guitar canoe easel
aquarium chessboard grinder drone banjo loom surfboard typewriter hammock kiln accordion"""
PLACES = "Lisbon Osaka Tartu Lyon Busan Chengdu Quito Perth Bergen Cork Nairobi Halifax Graz Cebu Tunis Kobe"
SUBJECTS = "volcanoes inflation sourdough photosynthesis jazz vaccines glaciers chess databases tides opera"
FACTS = (
    "My {person} {name} lives in {place}",
    "I bought a {thing} in {place} for {number} euros",
    "My {person} {name} is learning about {subject}",
    "I lent my {thing} to {name} in {place}",
    "I met {name} at a talk on {subject} in {place}",
    "My {person} {name} gave me a {thing}",
)
REQUESTS = (
    "Can you explain {subject} to {name}, who is {number} and new to it?",
    "What is a fair price for a used {thing} in {place}, under {number}?",
    "Write {number} words about {subject} and {place}.",
    "How do I clean a {thing} that is {number} days old?",
)
QUESTIONS = (
    "Where does my {person} {name} live?",
    "How much did I pay for the {thing}?",
    "Who did I lend my {thing} to?",
    "What should I see in {place}?",
)


def sentences(patterns: tuple[str, ...], count: int, seed: int = 0) -> list[str]:
    dice = random.Random(seed)

    def one() -> str:
        name = "".join(dice.choice("bdklmnrstv") + dice.choice("aeiou") for _ in range(3)).title()
        kinds = {"person": PEOPLE, "thing": THINGS, "place": PLACES, "subject": SUBJECTS}
        words = {kind: dice.choice(choices.split()) for kind, choices in kinds.items()}
        return dice.choice(patterns).format(name=name, number=dice.randrange(10, 900), **words)

    return [one() for _ in range(count)]


def messages(count: int) -> list[str]:
    """Every other one holds a fact before its request."""
    pairs = enumerate(zip(sentences(FACTS, count, 1), sentences(REQUESTS, count, 2), strict=True))
    return [f"{fact}. {request}" if number % 2 else request for number, (fact, request) in pairs]


def reply(number: int) -> str:
    return " ".join(sentences(("People in {place} have studied {subject} for {number} years.",), 4, number))


@cache
def embedded_facts(count: int) -> tuple[list[str], Vectors]:
    texts = sentences(FACTS, count)
    return texts, shared_embedder().embed(texts)


def filled_home(folder: Path, count: int) -> Path:
    """Past the first 10,000, a memory has words of its own and an earlier one's vector, with noise."""
    home = folder / f"store-of-{count}"
    if home.exists():
        return home
    texts, (_, vectors) = sentences(FACTS, count), embedded_facts(min(count, EMBEDDED))
    noise, now = np.random.default_rng(0), moment()
    with MemoryBank.open(home) as bank:
        for start in range(0, count, 2000):
            with bank.held():
                for row in range(start, min(start + 2000, count)):
                    at = now - timedelta(minutes=count - row)
                    source = Source(at, new_id(), new_id(), new_id(), ((0, len(texts[row])),))
                    details = {
                        "topics": ("detail",),
                        "slots": ("me/thing",),
                        "sources": (source,),
                        "private": False,
                    }
                    vector = vectors[row % EMBEDDED] + noise.normal(
                        0, 0.01 * (row >= EMBEDDED), vectors.shape[1]
                    )
                    memory = Memory(new_id(), texts[row], at, at, at, at, **details)
                    bank.cache.put(memory, (vector / np.linalg.norm(vector)).astype(np.float32))
    return home
