"""The running app: how keys feel, how fast it streams, and how much memory it takes."""

import json
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from statistics import mean
from typing import Any

import psutil

from benchmarks.speed import material
from benchmarks.speed.bare import Bare
from benchmarks.speed.figures import Figure, p95
from benchmarks.speed.terminal import Terminal
from ebbing import MemoryBank
from ebbing.memory.clock import moment
from ebbing.runtime.catalogue import find_model
from ebbing.settings import save_settings

STARTS, IDLE_KEYS, REPLY_TOKENS, DAYS = 8, 30, 200, 10
UNFELT_MS = 30  # a delay from key to screen that nobody feels
LONG_REPLY = "Write a long, detailed essay on the history of {}.\r"


class WatchedApp(Terminal):
    def __init__(self, home: Path, model: str = "starter", reply_tokens: int = REPLY_TOKENS) -> None:
        save_settings(home, model=model, temperature=0, reply_tokens=reply_tokens, reflect_when_idle=False)
        self._phases = home / "phases.jsonl"
        self._phases.write_text("")
        super().__init__(
            "-m", "benchmarks.speed.watched_app", EBBING_HOME=str(home), PHASES=str(self._phases)
        )
        self.wait_for("ebbing")

    def ended(self, phase: str) -> list[Any]:
        notes = map(json.loads, self._phases.read_text(encoding="utf-8").splitlines())
        return [note for note in notes if note["ended"] == phase]

    def keys_until(self, phase: str, count: int = 1) -> list[float]:
        times = []
        while len(self.ended(phase)) < count:
            times.append(self.key_to_screen())
        return times

    def wait_until(self, phase: str, count: int = 1) -> None:
        while len(self.ended(phase)) < count:
            self.watch(0.25)


def keys(folder: Path) -> Iterator[Figure]:
    """Every start has an idle phase too, so that the machine's drift touches both sides."""
    home, idle = _home_with_days(folder), []
    busy: dict[str, list[float]] = {"loading": [], "streaming": [], "reflection": []}
    for start, subject in enumerate(material.SUBJECTS.split()[:STARTS], start=1):
        with WatchedApp(home) as app:
            busy["loading"] += app.keys_until("warm")
            app.watch(5)  # the chats get indexed
            idle += [app.key_to_screen() for _ in range(IDLE_KEYS)]
            app.type(LONG_REPLY.format(subject))
            app.wait_until("waiting")
            busy["streaming"] += app.keys_until("stream")
            if start == STARTS:
                app.watch(1)
                app.type("/reflect\r")
                busy["reflection"] = app.keys_until("complete", DAYS)
    for phase, times in {"idle": idle, **busy}.items():
        what = f"key to screen p95, {phase} ({len(times)} keys) / {UNFELT_MS} ms"
        yield Figure(what, p95(times), UNFELT_MS, "ms", at_most=1 if phase == "streaming" else None)


def streaming(folder: Path) -> Iterator[Figure]:
    bare, pairs = Bare(), []
    with WatchedApp(folder / "streaming") as app:
        app.wait_until("warm")
        for number, subject in enumerate(material.SUBJECTS.split(), start=1):
            app.type(LONG_REPLY.format(subject))
            app.wait_until("stream", number)
            app.watch(5)  # its idle work must not slow the reference
            turn = app.ended("stream")[-1]
            pairs.append(
                (_rate(turn["times"]), _rate(bare.token_times(turn["messages"], len(turn["times"]))))
            )
    ours, theirs = map(mean, zip(*pairs, strict=True))
    yield Figure("streaming in the app / bare llama.cpp", ours, theirs, "tok/s", at_least=0.9)


def footprint(folder: Path) -> Iterator[Figure]:
    for count, most in ((1_000, 500), (100_000, 1500)):
        what = f"memory at {count:,}, beyond the GGUF's process / {most} MB"
        yield Figure(what, _resident_mb(material.filled_home(folder, count)), most, "MB", at_most=1)


def _resident_mb(home: Path) -> float:
    gguf = str(find_model("starter"))
    with WatchedApp(home) as app:
        app.wait_until("warm")
        app.type("Who did I lend my kayak to?\r")
        app.wait_until("stream")
        app.watch(5)
        family = [parent := psutil.Process(app.process.pid), *parent.children(recursive=True)]
        others = [process for process in family if all(part.path != gguf for part in process.memory_maps())]
        return sum(process.memory_info().rss for process in others) / 1e6


def _rate(times: list[float]) -> float:
    return (len(times) - 1) * 1000 / (times[-1] - times[0])


def _home_with_days(folder: Path) -> Path:
    with MemoryBank.open(folder / "keys") as bank:
        for number, text in enumerate(material.messages(DAYS * 4)):
            if number % 4 == 0:
                chat = bank.chats.create()
            at = moment() - timedelta(days=DAYS - number // 4)
            bank.observe(text, source=bank.chats.append(chat.id, "user", text, at=at))
    return folder / "keys"
