"""Finds the text to import in a file, a zip or an unzipped folder, and opens it as a stream."""

import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, TextIO

from ebbing.decoding import encoding_of, unreadable
from ebbing.errors import InputError

CHUNK = 1 << 20
MAX_UNPACKED = 8 * 10**9
MAX_RATIO = 500  # chats pack about 10 to 1, and deflate stops near 1,000
RATIO_FREE = 16 * 10**6
MAX_MEMBERS = 100_000

# An export also holds attachments, feedback and account details.
_WANTED = (
    r"conversations([-_]?\d+)?\.json|conversations[^/]*\.zip",
    r"memories\.json|memories/[^/]+\.json|memories-\d+\.zip",
)
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".md", ".markdown", ".txt")
_NOT_TEXT = (b"%PDF-", b"{\\rtf", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"SQLite format", bytes(4))


@dataclass
class Part:
    """One text file. It can be read many times."""

    name: str
    size: int
    open_bytes: Callable[[], IO[bytes]]
    position: int = 0  # in bytes, for the progress bar

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name).suffix.lower()

    @cached_property
    def head(self) -> str:
        with self.open() as text:
            return text.read(CHUNK).lstrip("\ufeff").lstrip()

    @contextmanager
    def opened(self) -> Iterator[IO[bytes]]:
        try:
            with self.open_bytes() as data:
                yield data
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise InputError(f"{self.name} is damaged inside its zip. Download it again.") from None
        except OSError as error:
            raise InputError(f"Can't read {self.name}: {error.strerror}.") from None

    @contextmanager
    def open(self) -> Iterator[TextIO]:
        try:
            with self.opened() as data, io.TextIOWrapper(data, self._encoding) as text:
                yield text
        except UnicodeError:
            raise unreadable(self.name) from None

    @cached_property
    def _encoding(self) -> str:
        with self.opened() as data:
            chunk = data.read(CHUNK)
            if chunk.startswith(_NOT_TEXT):
                raise InputError(f"{self.name} is not a text file. Import JSON, CSV, Markdown or text.")
            while chunk and chunk.isascii() and b"\0" not in chunk:  # plain ASCII shows no encoding
                chunk = data.read(CHUNK)
        return encoding_of(chunk)


@contextmanager
def open_parts(path: Path) -> Iterator[list[Part]]:
    with ExitStack() as stack:
        try:
            files = _files(path)
            parts = [part for file in files for part in _unzipped(file, stack)]
        except OSError as error:
            raise InputError(f"Can't read {path}: {error.strerror}.") from None
        if not parts:
            raise InputError(
                f"{path} holds no conversations.json. Name the file in it that you want imported."
            )
        _check_size(path.name, sum(part.size for part in parts), sum(file.size for file in files))
        yield parts


def _files(path: Path) -> list[Part]:
    if path.is_dir():
        folder = path
        inside = (file for pattern in ("*", "*/*") for file in path.glob(pattern) if file.is_file())
        names = _chosen([file.relative_to(path).as_posix() for file in inside])
        for manifest in path.glob("manifest*.json"):
            _listed(manifest)
    elif path.exists() and not path.is_file():
        raise InputError(f"{path} is not a regular file. An import is read twice, so save it first.")
    else:
        folder, names = path.parent, _listed(path) or [path.name]
    return [Part(name, (folder / name).stat().st_size, partial(_open, folder / name)) for name in names]


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _listed(path: Path) -> list[str]:
    """If it is Claude's manifest, the zips beside it. It gives their addresses, which are never fetched."""
    with path.open("rb") as file:
        start = file.read(CHUNK)
    try:
        named = {PurePosixPath(entry["filename"]).name for entry in json.loads(start)["data_files"]}
    except (ValueError, LookupError, TypeError, RecursionError):
        return []
    beside = {file.name for file in path.parent.glob("*.zip")}
    wanted = sorted(
        name for name in named | beside if re.fullmatch(r"(conversations|memories)-\d+\.zip", name)
    )
    if missing := [name for name in wanted if name not in beside]:
        raise InputError(f"{path.name} only lists the export. Download {', '.join(missing)} into its folder.")
    return wanted


def _unzipped(file: Part, stack: ExitStack, depth: int = 0) -> list[Part]:
    """What is wanted from a zip, or else the file itself. Nothing is unpacked to the disk."""
    with file.opened() as data:
        if data.read(4) not in (b"PK\3\4", b"PK\5\6"):
            return [file]
    if depth > 1:
        raise InputError(f"{file.name} is a zip inside a zip inside a zip. Unzip it first.")
    try:
        archive = stack.enter_context(zipfile.ZipFile(stack.enter_context(file.open_bytes())))
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError):
        raise InputError(f"{file.name} is a zip that is damaged or cut short. Download it again.") from None
    members = [
        Part(f"{file.name}/{member.filename}", member.file_size, partial(archive.open, member))
        for member in _members(archive, file.name)
    ]
    return [part for member in members for part in _unzipped(member, stack, depth + 1)]


def _members(archive: zipfile.ZipFile, name: str) -> list[zipfile.ZipInfo]:
    names = archive.namelist()
    if len(names) > MAX_MEMBERS:
        raise InputError(f"{name} holds more than {MAX_MEMBERS:,} files. Unzip its conversations.json.")
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError(f"{name} is an office document. Save it as CSV or as text, and import that.")
    members = list(map(archive.getinfo, _chosen(names)))
    _check_size(name, sum(m.file_size for m in members), sum(m.compress_size for m in members))
    # Only these two methods unpack a piece at a time.
    if any(
        m.flag_bits & 1 or m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members
    ):
        raise InputError(f"{name} is encrypted or packed in an unusual way. Unzip it first.")
    return members


def _check_size(name: str, unpacked: int, packed: int) -> None:
    if unpacked > max(MAX_UNPACKED, packed) or unpacked > max(RATIO_FREE, MAX_RATIO * packed):
        raise InputError(
            f"{name} would unpack to {unpacked / 1e6:,.0f} MB, past the limit for a zip "
            f"({MAX_UNPACKED // 10**9} GB, and {MAX_RATIO} times its size). If you trust it, unzip it first."
        )


def _chosen(names: Sequence[str]) -> list[str]:
    """The files that hold the chats or facts: those that an export names so, or else the only one."""
    files = {name: PurePosixPath(name.replace("\\", "/").lower()) for name in sorted(names)}
    files = {name: file for name, file in files.items() if not file.name.startswith(".")}
    chosen: list[str] = []
    for kind in _WANTED:
        found = [name for name, file in files.items() if re.search(f"(^|/)({kind})$", str(file))]
        chosen += _uppermost(found, files)
    for suffixes in (_SUFFIXES, (".zip",)):
        found = _uppermost([name for name, file in files.items() if file.suffix in suffixes], files)
        if not chosen and len(found) == 1:
            return found
    return chosen


def _uppermost(names: list[str], files: Mapping[str, PurePosixPath]) -> list[str]:
    """The names in the topmost folder. A zip there counts only if no plain file does."""
    places = {name: (len(files[name].parts), files[name].suffix == ".zip") for name in names}
    top = min(places.values(), default=None)
    return [name for name in names if places[name] == top]
