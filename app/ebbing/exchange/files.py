"""Finds the text to import in a file, a zip or an unzipped folder, and opens it as a stream."""

import codecs
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO

from ebbing.decoding import is_binary, legacy_encoding, marked_encoding, unreadable
from ebbing.errors import InputError

CHUNK = 1 << 20
MAX_UNPACKED = 8 * 10**9
MAX_RATIO = 500  # chats pack about 10 to 1, and deflate stops near 1,000
RATIO_FREE = 16 * 10**6
MAX_MEMBERS = 100_000

# The best first: an export also holds attachments, feedback and account details.
_WANTED = (r"conversations([-_]?\d+)?\.json", r"memories\.json")
_SUFFIXES = (".json", ".jsonl", ".ndjson", ".csv", ".tsv", ".md", ".markdown", ".txt")
_NOT_TEXT = (b"%PDF-", b"{\\rtf", b"\x1f\x8b", b"\xd0\xcf\x11\xe0", b"SQLite format")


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
            head = text.read(CHUNK)
        if is_binary(head):
            raise self._not_text()
        return head.lstrip()

    @contextmanager
    def open(self) -> Iterator["Text"]:
        try:
            with self.open_bytes() as data, io.TextIOWrapper(data, self._encoding) as text:
                yield Text(text, data, self)
        except UnicodeError:
            raise unreadable(self.name) from None
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise InputError(f"{self.name} is damaged inside its zip. Download it again.") from None
        except OSError as error:
            raise InputError(f"Can't read {self.name}: {error.strerror}.") from None

    @cached_property
    def _encoding(self) -> str:
        """The first byte that is not UTF-8 may come late, so this reads on until it finds one."""
        decoder = codecs.getincrementaldecoder("utf-8")()
        with self.open_bytes() as data:
            before, chunk = b"", data.read(CHUNK)
            if chunk.startswith(_NOT_TEXT):
                raise self._not_text()
            if encoding := marked_encoding(chunk):
                return encoding
            try:
                while chunk:
                    decoder.decode(chunk, final=len(chunk) < CHUNK)
                    before, chunk = chunk, data.read(CHUNK)
            except UnicodeDecodeError as error:
                return legacy_encoding(
                    before + chunk + data.read(CHUNK), len(before) + error.start, self.name
                )
        return "utf-8"

    def _not_text(self) -> InputError:
        return InputError(
            f"{self.name} is not a text file. ebbing reads JSON, JSONL, CSV, Markdown and text."
        )


class Text:
    """A part's characters, with plain newlines and without the marks that editors leave at the ends."""

    def __init__(self, stream: IO[str], data: IO[bytes], part: Part) -> None:
        self._stream = stream
        self._data = data
        self._part = part
        self._has_started = False

    def read(self, size: int) -> str:
        return self._taken(self._stream.read(size))

    def readline(self, size: int) -> str:
        return self._taken(self._stream.readline(size))

    def _taken(self, text: str) -> str:
        if not self._has_started:
            text, self._has_started = text.lstrip("\ufeff"), True
        self._part.position = self._data.tell()
        return text.rstrip("\x1a")


@contextmanager
def open_parts(path: Path) -> Iterator[list[Part]]:
    try:
        if path.is_dir():
            names = _chosen([child.name for child in path.iterdir() if child.is_file()], path)
            parts = [_file_part(path / name) for name in names]
        elif path.exists() and not path.is_file():
            raise InputError(f"{path} is not a regular file. An import is read twice, so save it first.")
        else:
            parts = [_file_part(path)]
        with parts[0].open_bytes() as data:
            archive = zipfile.ZipFile(path) if data.read(4) in (b"PK\3\4", b"PK\5\6") else None
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None
    except (zipfile.BadZipFile, NotImplementedError, UnicodeError):
        raise InputError(f"{path} is a zip that is damaged or cut short. Download it again.") from None
    if archive is None:
        yield parts
        return
    with archive:
        yield _zip_parts(archive, path)


def _file_part(path: Path) -> Part:
    return Part(path.name, path.stat().st_size, lambda: path.open("rb"))


def _zip_parts(archive: zipfile.ZipFile, path: Path) -> list[Part]:
    names = archive.namelist()
    if len(names) > MAX_MEMBERS:
        raise InputError(f"{path} holds more than {MAX_MEMBERS:,} files. Unzip its conversations.json.")
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise InputError(f"{path} is an office document. Save it as CSV or as text, and import that.")
    members = [archive.getinfo(name) for name in _chosen(names, path)]
    unpacked, packed = sum(m.file_size for m in members), sum(m.compress_size for m in members)
    if unpacked > MAX_UNPACKED or unpacked > max(RATIO_FREE, MAX_RATIO * packed):
        raise InputError(
            f"{path} would unpack to {unpacked / 1e6:,.0f} MB, past the limit for a zip "
            f"({MAX_UNPACKED // 10**9} GB, and {MAX_RATIO} times its size). If you trust it, unzip it first."
        )
    # Only these two methods unpack a piece at a time.
    if any(
        m.flag_bits & 1 or m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members
    ):
        raise InputError(f"{path} is encrypted or packed in an unusual way. Unzip it first.")
    return [Part(PurePosixPath(m.filename).name, m.file_size, partial(archive.open, m)) for m in members]


def _chosen(names: Sequence[str], path: Path) -> list[str]:
    """The files that hold the chats or facts."""
    files = {name: PurePosixPath(name.replace("\\", "/").lower()) for name in sorted(names)}
    files = {name: file for name, file in files.items() if not file.name.startswith(".")}
    for pattern in _WANTED:
        if found := [name for name, file in files.items() if re.fullmatch(pattern, file.name)]:
            top = min(len(files[name].parts) for name in found)
            return [name for name in found if len(files[name].parts) == top]
    found = [name for name, file in files.items() if file.suffix in _SUFFIXES]
    if len(found) == 1:
        return found
    if any(file.suffix == ".zip" for file in files.values()):
        raise InputError(f"{path} holds zips, which ebbing doesn't open in place. Import the inner zip.")
    raise InputError(f"{path} holds no conversations.json. Name the file in it that you want imported.")
