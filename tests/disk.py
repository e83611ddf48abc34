"""Reads a store's files without ebbing's help, to check what is really on the disk."""

import sqlite3
from contextlib import closing

import lancedb


def places_holding(home, text):
    """Where `text` stands: in raw bytes, in any version of the table, or in any SQLite row."""
    needle, places = text.casefold(), []
    for path in filter(lambda path: path.is_file(), home.rglob("*")):
        if needle.encode() in path.read_bytes().lower():
            places.append(path.name)
    if (home / "store" / "memories.lance").exists():
        table = lancedb.connect(home / "store").open_table("memories")
        for version in table.list_versions():
            table.checkout(version["version"])
            if needle in str(table.to_arrow().drop_columns("vector").to_pydict()).casefold():
                places.append(f"version {version['version']}")
    with closing(sqlite3.connect(home / "store" / "chats.sqlite3")) as database:
        places += [line[:40] for line in database.iterdump() if needle in line.casefold()]
    return places
