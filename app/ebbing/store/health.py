"""Reads the whole store, to find damage before the user does."""

import os
import shutil
from contextlib import closing
from pathlib import Path

from ebbing.errors import StoreError
from ebbing.store.archive import is_sound
from ebbing.store.files import DATABASE_FILE
from ebbing.store.schema import FORMAT
from ebbing.store.store import Store

LEAST_FREE = 100_000_000


def check_health(home: Path) -> str:
    """A line about a sound store, or a StoreError about an unsound one."""
    with closing(Store(home)) as store, store.locked() as database:
        if not is_sound(store.folder / DATABASE_FILE):
            raise StoreError(f"The chats in {store.folder} are damaged. Run: ebbing restore BACKUP")
        memories = 0
        for scope in store.scopes():
            memories += sum(1 for _ in store.table.memories(scope, "off"))
            for _ in store.table.embeddings(scope):
                pass
        (chats,) = database.execute("SELECT count(*) FROM chats").fetchone()
    if os.name != "nt" and store.folder.stat().st_mode & 0o077:
        raise StoreError(f"Other users can read {store.folder}. Run: chmod 700 on it")
    if (free := shutil.disk_usage(store.folder).free) < LEAST_FREE:
        raise StoreError(f"Only {free // 1_000_000} MB are free beside {store.folder}. Free some space.")
    return f"{store.folder}: format {FORMAT}, {memories:,} memories, {chats:,} chats"
