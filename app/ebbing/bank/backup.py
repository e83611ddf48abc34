"""Backups of the whole store, and a restore that forgets again what was forgotten since."""

import shutil
import sqlite3
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from ebbing.admin.health import examine
from ebbing.bank import MemoryBank
from ebbing.errors import DamageError, InputError
from ebbing.memory.blanks import blank
from ebbing.memory.clock import moment
from ebbing.memory.records import WHOLE, Scope, Span
from ebbing.settings import FILE_NAME, TEMPLATES, Settings, settings_folder
from ebbing.store import archive
from ebbing.store.chat_tables import ChatTables
from ebbing.store.files import DATABASE_FILE, FOLDER, KEY_FILE, TABLE_FOLDER, make_private, write_whole
from ebbing.store.keys import fingerprint, unlock
from ebbing.store.modes import note_mode
from ebbing.store.resealing import reseal
from ebbing.store.store import Counter, Removal, Store
from ebbing.store.tombstones import BURY, Buried, all_tombstones, part_key

SETTINGS = "settings"  # the folder in a backup that holds the settings file and the templates


def back_up(home: Path, target: Path, passphrase: str | None = None) -> None:
    """Every profile, with the settings and templates."""
    folder = settings_folder(home)
    own = [path for path in (folder / FILE_NAME, *(folder / TEMPLATES).glob("*.txt")) if path.is_file()]
    others = {f"{SETTINGS}/{path.relative_to(folder).as_posix()}": path for path in own}
    with closing(Store(home, passphrase)) as store, store.locked():
        if not store.is_read_only:
            store.table.purge()
        archive.pack(store.folder, others, target)


def restore(
    home: Path,
    source: Path,
    passphrase: str | None = None,
    ask: Callable[[Path], str | None] = lambda _: None,
) -> int | None:
    """Replace the store. Returns how many memories were forgotten again.

    None means that the old store was too damaged to say what had been forgotten. A locked store keeps
    its key and passphrase. `ask` gives the passphrase of a backup with another key, from its unpacked home.
    """
    folder = home / FOLDER
    with archive.replacement(folder) as staging:
        seal = unlock(folder, passphrase)
        archive.unpack(source, staging)
        saved = staging / FOLDER
        has_same_key = fingerprint(saved) == seal.fingerprint
        key = (seal if has_same_key else unlock(saved, ask(staging), "backup")).recovery_key
        try:
            examine(staging, key)
        except DamageError:
            raise InputError(f"The store in {source} is damaged. Nothing was changed.") from None
        if seal.key and not has_same_key:
            with closing(Store(staging, key)) as store:
                reseal(store, seal)
        elif seal.wrapped:  # the passphrase may have changed since
            write_whole(saved / KEY_FILE, seal.wrapped)
        buried, counters = _live_records(folder / DATABASE_FILE)
        forgotten = _bring_up_to_date(staging, seal.recovery_key or key, buried or set(), counters)
        _restore_missing_settings(staging / SETTINGS, settings_folder(home))
        note_mode(folder, "off", moment())  # a backup doesn't say how long its memories were hidden
    return None if buried is None else forgotten


def _live_records(database_file: Path) -> tuple[set[Buried] | None, dict[Counter, int]]:
    if not database_file.exists():
        return None if database_file.with_name(TABLE_FOLDER).exists() else set(), {}
    with suppress(sqlite3.DatabaseError, UnicodeError), closing(sqlite3.connect(database_file)) as database:
        return all_tombstones(database), dict(database.execute("SELECT name, value FROM counters"))
    return None, {}


def _bring_up_to_date(staging: Path, key: str, buried: set[Buried], counters: dict[Counter, int]) -> int:
    forgotten = 0
    with closing(Store(staging, key)) as store:
        with store.locked() as database:
            later = buried - all_tombstones(database)
        for scope in store.scopes():
            own = [stone for stone in later if stone.scope == scope.id]
            forgotten += _forget_again(staging, key, scope, own)
        with store.transaction() as database:
            database.executemany(BURY, later)
            store.succeed(counters)
    return forgotten


def _forget_again(staging: Path, key: str, scope: Scope, later: list[Buried]) -> int:
    gone = {stone.key for stone in later if (stone.start, stone.stop) == WHOLE}
    with MemoryBank(staging, scope, Settings(), key) as bank, bank.held() as memories:
        plan = bank.erasure.forget(gone.intersection(memories))
        for chat in bank.chats.all():
            if part_key(chat.id, "chat") in gone:
                bank.erasure.delete_chat(chat.id)
        spans: dict[str, list[Span]] = defaultdict(list)
        for stone in later:
            spans[stone.key].append((stone.start, stone.stop))
        written = {id: spans[id] for id in memories if id in spans}
        with bank.cache.removing(Removal(scope, blanks=written)):
            _blank_again(bank.chats.tables, spans)
    return len(plan.memories)


def _blank_again(tables: ChatTables, spans: dict[str, list[Span]]) -> None:
    """Blank the tombstones' spans in the chats. Words forgotten by subject belong to no memory."""
    for key in {key.removesuffix(part_key("", "payload")) for key in spans}:
        if event := tables.event_with_key(key):
            payload = "" if part_key(key, "payload") in spans else event.payload
            tables.rewrite_event(replace(event, text=blank(event.text, spans.get(key, ())), payload=payload))
    for chat, _ in tables.chats():
        if in_title := spans.get(part_key(chat.id, "title")):
            tables.set_title(chat.id, blank(chat.title, in_title))
        if part_key(chat.id, "summary") in spans:
            tables.set_summary(chat.id, "", chat.summarised)


def _restore_missing_settings(saved: Path, folder: Path) -> None:
    for path in filter(Path.is_file, saved.rglob("*")):
        target = folder / path.relative_to(saved)
        if not target.exists():
            make_private(target.parent)
            shutil.copyfile(path, target)
