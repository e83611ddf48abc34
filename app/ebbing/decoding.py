"""Reads text files in the encodings that people really save them in."""

from charset_normalizer import from_bytes

from ebbing.errors import InputError


def decode_text(data: bytes, name: str) -> str:
    """`data` as text with plain newlines. `name` is the file's name, for the error."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        guess = from_bytes(data).best()
        if guess is None:
            raise InputError(f"{name} is not text in any known encoding. Save it as UTF-8.") from None
        text = str(guess)
    return text.replace("\r\n", "\n").replace("\r", "\n")
