"""Reports where a text can still be found in the store."""

import json
import mmap
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from ebbing.bank import MemoryBank, arguments
from ebbing.memory.clock import local_day
from ebbing.memory.records import Scope
from ebbing.store.chat_tables import ChatTables
from ebbing.store.states import States
from ebbing.store.store import Store

AROUND = 40  # characters shown on each side
CHANCE_BYTES = 5  # a shorter text turns up among the vectors' bytes by chance
LONGEST = 500  # characters of the text that are looked for
# The parts of a text that people write in several ways, and a pattern for each.
_PART = re.compile(
    r"(?i)(?P<digits>(?<=\d)[ ,.-]?(?=\d))|(?P<gap>(?<=.)[\s-]+)|(?P<tick>['’])|(?P<ss>ss|ß)|."
)
_WAYS = {"digits": "[ ,.-]?", "gap": r"[\s-]+", "tick": "(?:'|’)?", "ss": "(?:[sS][sS]|ß)"}


@dataclass(frozen=True)
class Finding:
    where: str
    words: str = ""

    def __str__(self) -> str:
        return f"{self.where}: {self.words}" if self.words else self.where


def verify(bank: MemoryBank, text: str) -> list[Finding]:
    """Case and accents don't count. Every profile is searched, but another's words are not shown."""
    text = unicodedata.normalize("NFKC", arguments.not_empty(text, "text")).strip()[:LONGEST]
    pattern = re.compile(_in_any_spelling(text), re.IGNORECASE)
    findings = []
    with bank.store.locked():
        for scope in bank.store.scopes():
            matches = (
                (where, pattern.search(unicodedata.normalize("NFKC", words)))
                for where, words in _texts(bank.store, scope)
            )
            found = [Finding(where, _around(match)) for where, match in matches if match]
            if found and scope != bank.scope:
                found = [Finding(f"the profile {scope.user} of {scope.app}")]
            findings += found
        return findings or _below_the_records(bank.store, text)


def _below_the_records(store: Store, text: str) -> list[Finding]:
    pattern = _in_any_spelling(text)
    places = ["an old version of the memory table"] if store.table.is_in_old_versions(pattern) else []
    if len("".join(map(_bare, text)).encode()) >= CHANCE_BYTES:
        files = (path for path in store.folder.rglob("*") if path.is_file() and path.stat().st_size)
        places += [f"the bytes of {path}" for path in files if _holds(path, pattern)]
    return list(map(Finding, places))


def _holds(path: Path, pattern: str) -> bool:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return bool(re.search(pattern.encode(), data))


def _in_any_spelling(text: str) -> str:
    """A pattern that ignores case, accents, spacing and punctuation. It suits text, bytes and Arrow."""

    def any_of(letter: str) -> str:
        forms = {letter, letter.lower(), letter.upper(), *_spellings().get(_bare(letter), ())}
        return f"(?:{'|'.join(map(re.escape, sorted(forms)))})"

    if not any(map(str.isalnum, text)):
        return re.escape(text)
    return _PART.sub(lambda part: _WAYS.get(part.lastgroup or "") or any_of(part[0]), text)


@cache
def _spellings() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for letter in filter(str.isalpha, map(chr, range(0x2000))):  # Latin, Greek and Cyrillic end here
        found.setdefault(_bare(letter), []).append(letter)
    return found


def _bare(letter: str) -> str:
    """The letter without its accent, by its Unicode name: Ł has no decomposition."""
    try:
        return unicodedata.lookup(unicodedata.name(letter).partition(" WITH ")[0]).lower()
    except (KeyError, ValueError):
        return letter.lower()


def _texts(store: Store, scope: Scope) -> Iterator[tuple[str, str]]:
    for memory in store.table.memories(scope, "off"):
        name = f"memory {memory.id[:8]}" if memory.kind == "fact" else f"the {memory.kind} ({memory.id[:8]})"
        yield name, memory.text
        yield f"an agent's data on {name}", memory.extra
        yield from ((f"a revision of {name}", revision.text) for revision in memory.revisions)
    tables = ChatTables(store, scope)
    for chat, _ in tables.chats():
        yield f"the title of chat {chat.id[:8]}", chat.title
        yield f"the summary of chat {chat.id[:8]}", chat.summary
    for event in tables.all_events():
        place = f"in chat {event.chat_id[:8]}, {local_day(event.at)}"
        yield f"{'your message' if event.role == 'user' else 'a reply'} {place}", event.text
        yield f"an agent's data {place}", event.payload
    for value in States(store, scope).all().values():
        yield "an agent's state", json.dumps(value, ensure_ascii=False)


def _around(match: re.Match[str]) -> str:
    return " ".join(match.string[max(match.start() - AROUND, 0) : match.end() + AROUND].split())
