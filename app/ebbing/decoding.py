"""Reads text files in the encodings that people really save them in."""

import io
import re

from ebbing.errors import InputError

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_LEGACY = ("cp932", "euc_jp", "cp949", "gb18030", "big5", "cp1252", "cp1254")
_ALPHABETS = ("cp1251", "koi8-r", "cp1253", "cp1255", "cp1256", "cp874")
_FOREIGN_WORD = re.compile(rb"[\x80-\xff]{3}")  # without one, an "é" is not Russian or Thai
_PLAIN_LINE = re.compile(rb"[ -~\t\r]*\n")
_PLAIN_RUN = re.compile(rb"([ -~]{60})[ -~]+([ -~]{60})")  # as in JSON on one line


def decode_text(data: bytes, name: str) -> str:
    """`data` as text with plain newlines. `name` is the file's name, for the error."""
    try:
        text = data.decode(encoding_of(data))
    except UnicodeError:
        raise unreadable(name) from None
    # Some tools add a second BOM, and DOS ended files with Ctrl-Z.
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def encoding_of(data: bytes) -> str:
    import chardet  # slow to import, and many commands read no text file

    # Many English or repeated lines would outvote the few that show the encoding. UTF-16 can't be cut so.
    telling = (line for line in dict.fromkeys(io.BytesIO(data)) if not _PLAIN_LINE.fullmatch(line))
    sample = data if b"\0" in data else _PLAIN_RUN.sub(rb"\1\2", b"".join(telling))
    legacy = _LEGACY + _ALPHABETS * bool(_FOREIGN_WORD.search(sample))
    found = chardet.detect(
        sample, include_encodings=_UNICODE + legacy, compat_names=False, no_match_encoding=None
    )["encoding"]
    if not found and (sample.count(0) > 2 or b"\r\0\n" in sample):  # binary, or too little UTF-16 to tell
        raise UnicodeError
    if not found or found == "ascii" or (found in legacy and _is_mostly_utf8(sample)):
        return "utf-8"  # which refuses a stray byte, where a code page would garble the rest
    return found


def _is_mostly_utf8(data: bytes) -> bool:
    sound = len(data.decode(errors="ignore").encode())
    return sound - len(data.decode("ascii", "ignore")) > len(data) - sound


def unreadable(name: str) -> InputError:
    return InputError(f"{name} is not text in an encoding that ebbing knows, or mixes two. Save it as UTF-8.")
