"""`ebbing models`: list, fetch, choose, remove and carry the models."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from ebbing.cli.terminal import Json, say, say_aside, say_json
from ebbing.errors import ModelError
from ebbing.memory.display import printable
from ebbing.runtime.catalogue import (
    CATALOGUE,
    LocalModel,
    embedder_is_ready,
    find_model,
    listed_model,
    local_models,
    model_files,
    model_name,
)
from ebbing.runtime.locations import models_folder
from ebbing.runtime.sizes import in_words, ram_hint
from ebbing.settings import expanded, load_settings, save_settings

app = typer.Typer(help="List, download, choose and remove models.", no_args_is_help=True)

EMBEDDER = "embedder"


def pullable_names() -> list[str]:
    return [*(entry.name for entry in CATALOGUE), EMBEDDER]


def local_names() -> list[str]:
    return [model.name for model in local_models()]


@app.command("list")
def list_models(as_json: Json = False) -> None:
    """Show the catalogue and the models on this machine, other programs' too."""
    settings = load_settings()
    rows = _rows(settings.model)
    if as_json:
        say_json(rows)
        return
    _print_table(rows)
    state = "ready" if embedder_is_ready(settings.embedder) else "missing. Run: ebbing models pull embedder"
    say(f"\nEmbedder: {state}\nFolder: {models_folder()}")


@app.command()
def pull(
    name: Annotated[
        str, typer.Argument(help="A name from the catalogue, or 'embedder'.", autocompletion=pullable_names)
    ],
) -> None:
    """Download a model and the embedder. An interrupted download resumes."""
    from ebbing.runtime import downloads

    settings = load_settings()
    with _progress() as progress:
        if name == EMBEDDER:
            downloads.pull_embedder(settings.embedder, progress)
            path = None
        else:
            path = downloads.pull(name, progress, embedder=settings.embedder)
    say(f"{model_name(path)} is ready: {path}" if path else "The embedder is ready.")
    if path and path != _model_in_use(settings.model):
        say(f"To chat with it, run: ebbing models use {model_name(path)}")


@app.command()
def use(
    name_or_path: Annotated[
        str, typer.Argument(help="A model's name, or a GGUF's path.", autocompletion=local_names)
    ],
) -> None:
    """Chat with this model from now on. Downloads the embedder if it is missing."""
    from ebbing.runtime.downloads import pull_embedder

    settings = load_settings()
    path = find_model(name_or_path)
    # A name still holds when its folder moves, or its program fetches it anew; a path would not.
    listed = listed_model(name_or_path) or next((m for m in local_models() if m.path == path), None)
    save_settings(model=listed.name if listed else str(path))
    say(f"Now using {listed.name if listed else model_name(path)}.")
    if hint := ram_hint(sum(file.stat().st_size for file in model_files(path))):
        say_aside(hint)
    if os.environ.get("EBBING_MODEL"):
        say_aside("EBBING_MODEL is set, and overrides this choice until you unset it.")
    with _progress() as progress:
        pull_embedder(settings.embedder, progress)


@app.command("rm")
def remove(
    name: Annotated[str, typer.Argument(help="A name from the catalogue.", autocompletion=local_names)],
) -> None:
    """Delete a model that ebbing downloaded. Other files are left alone."""
    from ebbing.runtime import downloads

    chosen = load_settings().model
    in_use = _model_in_use(chosen)
    say(f"Removed {name}, which frees {in_words(downloads.remove(name))}.")
    if in_use and not _model_in_use(chosen):
        say_aside("It was the model in use. To choose another, run: ebbing models use NAME")


@app.command()
def bundle(folder: Annotated[Path, typer.Argument(metavar="DIR", help="Where to put the copies.")]) -> None:
    """Copy the model in use and the embedder to a folder, for a machine that is never online."""
    from ebbing.runtime.bundle import write_bundle

    with _progress() as progress:
        write_bundle(expanded(folder), load_settings(), progress)
    say(f"The models are in {folder}. On the other machine, run: ebbing --models-dir THAT_FOLDER")


def _rows(chosen: str) -> list[dict[str, Any]]:
    in_use, models = _model_in_use(chosen), local_models()
    if in_use and all(model.path != in_use for model in models):
        models.append(LocalModel(model_name(in_use), in_use, in_use.stat().st_size))
    absent = {"path": None, "source": None, "in_use": False}
    rows: dict[str, dict[str, Any]] = {
        e.name: {"name": e.name, "title": e.title, "size": e.size, "note": e.note, **absent}
        for e in CATALOGUE
    }
    for model in models:
        row = rows.setdefault(model.name, {"name": model.name, "title": model.name, "note": ""})
        row.update(size=model.size, path=str(model.path), in_use=model.path == in_use)
        row["source"] = model.app or "ebbing"
    return [row | {"hint": ram_hint(row["size"])} for row in rows.values()]


def _model_in_use(chosen: str) -> Path | None:
    try:
        return find_model(chosen)
    except ModelError:
        return None


def _print_table(rows: list[dict[str, Any]]) -> None:
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    longest = min(max(len(row["name"]) for row in rows), 44)  # a folded name is hard to copy
    size = Column("Size", justify="right", no_wrap=True)
    name, about = Column("Name", overflow="fold", min_width=longest), Column("About", overflow="fold")
    table = Table(name, size, Column("State", no_wrap=True), about, box=None, pad_edge=False)
    for row in rows:
        state = "in use" if row["in_use"] else "on disk" if row["path"] else "not pulled"
        place = row["path"] if row["source"] == "ebbing" else f"From {row['source']}."
        about_text = f"{row['title']}. {row['note']}" if row["note"] else place
        about_text = f"{about_text} {row['hint']}".strip()
        table.add_row(
            *(Text(printable(cell)) for cell in (row["name"], in_words(row["size"]), state, about_text))
        )
    Console().print(table)


@contextmanager
def _progress() -> Iterator[Callable[[str, int, int], None]]:
    """A bar for each step, on stderr. In a log, a line for each step instead."""
    from rich import progress as bars
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        bars.BarColumn(),
        bars.DownloadColumn(),
        bars.TransferSpeedColumn(),
        bars.TimeRemainingColumn(),
    )
    display = bars.Progress("{task.description}", *columns, console=console, disable=not console.is_terminal)
    steps: dict[tuple[str, int], bars.TaskID] = {}

    def report(what: str, done: int, total: int) -> None:
        if (what, total) not in steps:
            steps[what, total] = display.add_task(what, total=total, completed=done)
            display.start()
            if not console.is_terminal:
                say_aside(f"{what} ({total / 1e6:,.0f} MB)...")
        display.update(steps[what, total], completed=done)

    try:
        yield report
    finally:
        if steps and console.is_terminal:
            display.stop()
