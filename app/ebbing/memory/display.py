"""Text that is safe to show: it can't move the cursor, recolour the screen or set the clipboard."""

_PICTURES = {code: 0x2400 + code for code in range(0x20) if chr(code) not in "\n\t"}  # ␛ for escape
_UNSAFE = [*range(0x7F, 0xA0), *range(0x202A, 0x202F), *range(0x2066, 0x206A), *range(0xD800, 0xE000)]
_TABLE = _PICTURES | dict.fromkeys(_UNSAFE, 0xFFFD)


def printable(text: str) -> str:
    return text.replace("\r\n", "\n").translate(_TABLE)


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


REASONS = {
    "recalled": "recalled",
    "faded": "it has faded",
    "superseded": "a newer memory superseded it",
    "expired": "it has expired",
    "past": "its day has passed",
    "weak": "too weak a match",
    "no room": "no room: better matches came first",
}
