"""An open store's passphrase: setting, changing and removing it, and what the user is told about that."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from ebbing.store import keychain, keys, resealing
from ebbing.store.files import KEY_FILE, originals, write_whole
from ebbing.store.keys import VARIABLE, from_environment, from_file
from ebbing.store.sealing import PLAIN
from ebbing.store.store import Store

__all__ = ["VARIABLE", "Passphrase", "from_environment", "from_file", "open_passphrase"]

_OFFERED = "offered"  # a file in the store's folder
_WARNING = "A lost passphrase can't be recovered: without it or the recovery key, nothing can be read."


class Passphrase:
    def __init__(self, store: Store) -> None:
        self._store = store

    @property
    def recovery_key(self) -> str:
        """Empty if the store has no passphrase."""
        return self._store.seal.recovery_key

    @property
    def is_set(self) -> bool:
        return bool(self._store.seal.key)

    def check(self, typed: str) -> None:
        """Raise unless `typed` opens the store."""
        keys.unlock(self._store.folder, keys.checked(typed))

    def set(self, new: str) -> None:
        """A locked store keeps its key, so only the key file changes."""
        store = self._store
        with store.locked(to_write=True):
            seal = keys.wrap(new, store.seal.key)
            if not store.seal.key:
                resealing.reseal(store, seal)
            else:
                write_whole(store.folder / KEY_FILE, seal.wrapped)
                store.seal = seal

    def remove(self) -> None:
        resealing.reseal(self._store, PLAIN)

    def use_keychain(self, wanted: bool) -> None:
        if wanted:
            keychain.keep(self._store.folder, self._store.seal)
        else:
            keychain.drop(self._store.folder)

    def mark_offered(self) -> bool:
        """Note that the app offers a passphrase. False if it has done so before."""
        with suppress(OSError):
            (self._store.folder / _OFFERED).touch(0o600, exist_ok=False)
            return True
        return False

    def question(self) -> str:
        """What the user agrees to before a passphrase is set or, if there is one, removed."""
        if self.is_set:
            return (
                "Remove the passphrase? Anyone who can read your files can then read your memories and chats."
            )
        kept = " The plain copy that a repair kept will be deleted." if originals(self._store.folder) else ""
        return f"Lock every profile with a passphrase? {_WARNING}{kept}"

    def receipt(self) -> str:
        return (
            f"The store is locked. Recovery key:\n\n{self.recovery_key}\n\n"
            f"It works wherever the passphrase does, so keep it somewhere safe. {_WARNING} "
            "Earlier backups and all exports stay as they are."
        )


@contextmanager
def open_passphrase(home: Path, key: str | None) -> Iterator[Passphrase]:
    """For a command that needs no bank."""
    with closing(Store(home, key)) as store:
        yield Passphrase(store)
