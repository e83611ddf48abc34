"""Completes a path as it is typed."""

import os
from contextlib import suppress
from itertools import islice

MOST_READ, MOST_SHOWN = 5000, 50  # entries of a folder, which is listed again for each key


def path_choices(typed: str) -> list[str]:
    """The paths that start with `typed`. A folder ends in a slash; a hidden file needs its dot typed."""
    folder, start = os.path.split(typed)
    with suppress(OSError, ValueError), os.scandir(os.path.expanduser(folder) or ".") as entries:  # noqa: PTH111
        names = [
            entry.name + "/" * entry.is_dir()
            for entry in islice(entries, MOST_READ)
            if entry.name.startswith(start) and entry.name.isprintable() and (start or entry.name[0] != ".")
        ]
        return [typed.removesuffix(start) + name for name in sorted(names)[:MOST_SHOWN]]
    return []
