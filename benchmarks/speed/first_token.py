"""From Enter to the first token, in the real app, with each message typed at a person's pace."""

import random
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import cycle
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks.speed import material
from benchmarks.speed.bare import Bare
from benchmarks.speed.figures import Figure, milliseconds
from benchmarks.speed.in_the_app import WatchedApp
from ebbing import MemoryBank
from ebbing.runtime.catalogue import find_model, local_models
from ebbing.runtime.chat_model import ChatModel
from ebbing.settings import Settings

LARGE_MODEL = "smollm3-3b"
TURNS, NEW_CHATS, REPLY_TOKENS = 10, 4, 12
BETWEEN_KEYS = (0.12, 0.28)  # seconds, before Enter too: 60 words a minute
READING_SECONDS = 2  # between a reply and the next key
NEW_CHAT = "\x0e"  # Ctrl+N
THINGS = material.THINGS.split()


def measure(folder: Path) -> Iterator[Figure]:
    yield in_a_chat(folder)
    if any(model.name == LARGE_MODEL for model in local_models()):
        yield in_new_chats(folder)
    else:
        print(f"(for the first token of a new chat, run: ebbing models pull {LARGE_MODEL})")


def in_a_chat(folder: Path) -> Figure:
    """The bare model has the same chat with no memories, and keeps its cache from turn to turn."""
    bare, chat, turns, theirs = Bare(), [], [], []
    with WatchedApp(_home(folder / "one-chat"), reply_tokens=REPLY_TOKENS) as app:
        app.wait_until("warm")
        for text in _messages(TURNS + 1):
            turns.append(_typed_turn(app, text))
            chat = [*(chat or turns[0]["messages"][:1]), {"role": "user", "content": text}]
            theirs.append(bare.token_times(chat, REPLY_TOKENS)[0])
            chat.append({"role": "assistant", "content": bare.reply})
            app.watch(0.5)  # until its threads have stopped spinning
    ours = _mean_wait(turns[1:])  # the first turn warms both up
    return Figure(
        "Enter to first token / bare llama.cpp, no memories", ours, mean(theirs[1:]), "ms", at_most=1
    )


def in_new_chats(folder: Path, count: int = NEW_CHATS) -> Figure:
    turns = []
    with WatchedApp(_home(folder / "new-chats"), LARGE_MODEL, reply_tokens=2) as app:
        app.wait_until("warm")
        for text in _messages(count):
            turns.append(_typed_turn(app, text))
            app.type(NEW_CHAT)
            app.watch(READING_SECONDS)
    with closing(ChatModel(find_model(LARGE_MODEL), Settings(temperature=0, reply_tokens=1))) as model:
        list(model.stream([{"role": "user", "content": "hi"}]))  # pages the weights in
        cold = []
        for turn in turns:
            model.wipe()
            cold.append(milliseconds(list, model.stream(turn["messages"])))
    what = "first token of a new chat, 3B / reading that prompt cold"
    return Figure(what, _mean_wait(turns), mean(cold), "ms", at_most=0.2)


def _home(home: Path) -> Path:
    with MemoryBank.open(home) as bank:
        for thing, place in zip(THINGS, cycle(material.PLACES.split())):
            bank.remember(f"I bought my {thing} in {place}")
    return home


def _messages(count: int) -> list[str]:
    """Every other one asks for a memory, and names it only in its last word, which is the worst case."""
    requests = material.sentences(material.REQUESTS, count)
    return [requests[row] if row % 2 else f"Where did I buy my {THINGS[row]}?" for row in range(count)]


def _typed_turn(app: WatchedApp, text: str) -> dict[str, Any]:
    dice, before = random.Random(text), len(app.ended("stream"))
    for key in text:
        app.type(key)
        app.watch(dice.uniform(*BETWEEN_KEYS))
    entered = time.perf_counter() * 1000  # the same clock in every process
    app.type("\r")
    app.wait_until("stream", before + 1)
    app.watch(READING_SECONDS)
    turn = app.ended("stream")[-1]
    return turn | {"wait": turn["times"][0] - entered}


def _mean_wait(turns: Sequence[dict[str, Any]]) -> float:
    each = ", ".join(f"{turn['evaluated']} in {turn['wait']:.0f} ms" for turn in turns)
    print(f"(tokens left to read after Enter: {each})")
    return mean(turn["wait"] for turn in turns)
