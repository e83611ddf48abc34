"""Encrypts a plain store, or decrypts a locked one."""

from contextlib import closing

from ebbing.store import keychain
from ebbing.store.archive import staged
from ebbing.store.files import originals, remove
from ebbing.store.schema import named_rows, table_names
from ebbing.store.sealing import Seal
from ebbing.store.store import Store


def reseal(store: Store, seal: Seal) -> None:
    """Copy the store under another key, or none, and swap the copy in. A kill leaves one or the other."""
    with store.locked(to_write=True) as old:
        with staged(store.folder) as staging, closing(Store(staging)) as copy, copy.transaction():
            copy.adopt(seal)
            for table in table_names(copy.database):
                for row in named_rows(old, table) if table not in ("seal", "counters") else ():
                    copy.put_row(table, store.seal.open_row(row))
            copy.succeed(store.counters())
            copy.table.copy_from(store.table)
            for original in originals(store.folder) if seal.key else ():  # they are plain
                remove(original)
        store.seal = seal
        store.close_table()
        keychain.drop_old_key(store.folder)
