"""How long the app and `--help` take to appear, beside empty programs."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks.speed.figures import Figure, milliseconds
from benchmarks.speed.terminal import Terminal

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


def measure(folder: Path) -> Iterator[Figure]:
    pairs = [(_typing_accepted(folder), _empty_paint()) for _ in range(TRIALS)]
    ours, empty = map(median, zip(*pairs, strict=True))
    yield Figure("first paint and a typed letter / an empty Textual app", ours, empty, "ms", at_most=3)
    pairs = [(_help("-m", "ebbing"), _help("-c", EMPTY_TYPER)) for _ in range(TRIALS)]
    ours, empty = map(median, zip(*pairs, strict=True))
    yield Figure("ebbing --help / an empty Typer program", ours, empty, "ms", at_most=2)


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


def _help(*arguments: str) -> float:
    command = [sys.executable, *arguments, "--help"]
    return milliseconds(lambda: subprocess.run(command, check=True, capture_output=True))
