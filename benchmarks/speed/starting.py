"""How long the app and `--help` take to appear, beside empty programs; and how long a first search takes."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.speed import material
from benchmarks.speed.figures import Figure, milliseconds
from benchmarks.speed.terminal import Terminal
from ebbing.runtime.locations import require_embedder
from ebbing.settings import DEFAULT_EMBEDDER

TRIALS = 9
EMPTY_TEXTUAL = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self): yield Static("Painted")
Empty().run()
"""
EMPTY_TYPER = """
import typer
app = typer.Typer(rich_markup_mode=None)
app.command()(lambda: None)
app()
"""
EMBED_ONCE = """
import sys
from sentence_transformers import SentenceTransformer
SentenceTransformer(sys.argv[1], device="cpu", local_files_only=True).encode(sys.argv[2])
"""
QUESTION = "Who did I lend my kayak to?"


def measure(folder: Path) -> Iterator[Figure]:
    pairs = [(_typing_accepted(folder), _empty_paint()) for _ in range(TRIALS)]
    ours, empty = map(median, zip(*pairs, strict=True))
    yield Figure("first paint and a typed letter / an empty Textual app", ours, empty, "ms", at_most=3)
    pairs = [(_run("-m", "ebbing", "--help"), _run("-c", EMPTY_TYPER, "--help")) for _ in range(TRIALS)]
    ours, empty = map(median, zip(*pairs, strict=True))
    yield Figure("ebbing --help / an empty Typer program", ours, empty, "ms", at_most=2)


def cold_search(folder: Path) -> Iterator[Figure]:
    home = str(material.filled_home(folder, 1_000))
    search = ("-m", "ebbing", "memories", "search", QUESTION)
    embed = ("-c", EMBED_ONCE, str(require_embedder(DEFAULT_EMBEDDER)), QUESTION)
    pairs = [(_run(*search, EBBING_HOME=home), _run(*embed, HF_HUB_OFFLINE="1")) for _ in range(TRIALS)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    yield Figure("a cold search / sentence-transformers embedding once", ours, theirs, "ms", at_most=0.33)


def _typing_accepted(folder: Path) -> float:
    with Terminal("-m", "ebbing", EBBING_HOME=str(folder / "starting"), EBBING_MODEL="starter") as terminal:
        terminal.wait_for("ebbing")
        terminal.type("ж")
        terminal.wait_for("ж")
        return (time.perf_counter() - terminal.started) * 1000


def _empty_paint() -> float:
    with Terminal("-c", EMPTY_TEXTUAL) as terminal:
        terminal.wait_for("Painted")
        return (time.perf_counter() - terminal.started) * 1000


def _run(*arguments: str, **environment: str) -> float:
    command, variables = [sys.executable, *arguments], os.environ | environment
    return milliseconds(lambda: subprocess.run(command, env=variables, check=True, capture_output=True))
