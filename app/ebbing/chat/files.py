"""Reads a text, code, Markdown or PDF file, to put before the model."""

import io
import logging
from dataclasses import dataclass
from pathlib import Path

from ebbing.bank.arguments import storable
from ebbing.decoding import decode_text
from ebbing.errors import InputError
from ebbing.memory.display import one_line

MOST_BYTES, MOST_CHARACTERS = 50_000_000, 2_000_000


@dataclass(frozen=True)
class Document:
    name: str
    text: str


def read_file(path: Path) -> Document:
    try:
        with path.open("rb") as file:
            return read_bytes(file.read(MOST_BYTES + 1), path.name)
    except OSError as error:
        raise InputError(f"Can't read {path}: {error.strerror}.") from None


def read_bytes(data: bytes, name: str) -> Document:
    is_pdf, name = data.startswith(b"%PDF-"), one_line(name)
    if len(data) > (MOST_BYTES if is_pdf else 4 * MOST_CHARACTERS):
        raise _too_long(name)
    text = storable(_pdf_text(data, name) if is_pdf else decode_text(data, name))
    if len(text) > MOST_CHARACTERS:
        raise _too_long(name)
    if not text.strip():
        raise InputError(f"{name} holds no text." + " If it is a scan, run OCR on it first." * is_pdf)
    return Document(name, text.strip("\n"))


def _pdf_text(data: bytes, name: str) -> str:
    import pypdf

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs even the flaws that it recovers from
    text = ""
    try:
        for page in pypdf.PdfReader(io.BytesIO(data)).pages:
            if len(text := text + page.extract_text().replace("\0", "") + "\n\n") > MOST_CHARACTERS:
                break
    except pypdf.errors.FileNotDecryptedError:
        raise InputError(f"{name} is locked with a password. Save a copy without one.") from None
    except Exception:  # a broken file can fail anywhere in the parser
        raise InputError(f"{name} is a damaged PDF. Save it again, or copy its text into a file.") from None
    return text


def _too_long(name: str) -> InputError:
    return InputError(
        f"{name} is too long: the most is {MOST_CHARACTERS:,} characters, or a PDF of "
        f"{MOST_BYTES // 10**6} MB. Attach a part of it."
    )
