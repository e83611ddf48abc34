"""Measure speed and size, each beside its reference. Exits 1 if a target is missed."""

import argparse
import os
import platform
import tempfile
from pathlib import Path

from benchmarks.speed import (
    first_token,
    importing,
    in_the_app,
    locking,
    reader_time,
    recall,
    saving,
    starting,
)
from ebbing.runtime.cores import thread_count

PARTS = {
    "start": starting.measure,
    "cold-search": starting.cold_search,
    "keys": in_the_app.keys,
    "streaming": in_the_app.streaming,
    "first-token": first_token.measure,
    "reading": reader_time.measure,
    "recall": recall.measure,
    "memory": in_the_app.footprint,
    "saving": saving.measure,
    "locking": locking.measure,
    "import": importing.measure,
}


def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/bench speed", description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parts = parser.parse_args().parts
    if unknown := [name for name in parts if name not in PARTS]:
        parser.error(f"there is no part {unknown[0]}")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed ebbing starts from compiled files
    print(f"{platform.platform()}, Python {platform.python_version()}, {thread_count()} threads")
    short = []
    with tempfile.TemporaryDirectory() as folder:
        for name in parts:
            for figure in PARTS[name](Path(folder)):
                print(figure, flush=True)
                short += [] if figure.holds else [figure.what]
    print("short: " + "; ".join(short) if short else "all targets met")
    return bool(short)


if __name__ == "__main__":
    raise SystemExit(main())
