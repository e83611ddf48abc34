"""Which words around a line belong to its fact: headings, parents and the other cells of its row."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

Cell = tuple[str, str]  # its column's name, and its text


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Words are compared as `plain` writes them.
USER = _words("user me you human ユーザー あなた 私 사용자 나 用户 我")
ASSISTANT = _words(
    "assistant ai bot chatbot chatgpt gpt claude gemini copilot model system アシスタント 어시스턴트 助手"
)
_SPEAKER = _words("role speaker sender author")
_EMPTY_TITLE = re.compile(
    r"(all|my|saved|user|some)?(memories|memory|facts?|notes?|profile|list|text|info|things)?"
    r"(about)?(me|myself|you|theuser)?|general|misc|other|here(is|are|s).*(me|you|memories|facts)"
    r"|自己紹介|私について|メモ|記憶|메모|기억|关于我|记忆"
)
_BOOKKEEPING = re.compile(
    r"|n|no|nr|num|row|line|index|unnamed\d*|(user|agent|app|run|chat|session|memory)?(uu)?id|hash|source"
    r"|strength|retention|score|confidence|importance|lang|language|version"
)
_WHO = _words("name person who whose about subject owner relation relationship 名前 氏名 이름 姓名 名字")
_QUALIFIERS = _WHO | _words("status until since valid current")
_KEYS = _words("field key attribute property label item question 項目 항목 项目 字段")
_VALUES = _words("value answer 値 값 值")
_COLUMNS = _WHO | _KEYS | _VALUES
_COLUMNS |= _words("age city birthday phone email address job allergy allergies event type details")
_OWN_WORDS = re.compile(r"(?i:i|my|we|our)\b|私|僕|俺|わたし|我|[나저]는|[내제] ")


def is_own_words(text: str) -> bool:
    """Whether it starts with a word such as "I" or "my", and so needs no heading."""
    return bool(_OWN_WORDS.match(text))


def is_fragment(text: str) -> bool:
    """Whether it is a few words, and not a statement."""
    is_short = len(text.split()) <= 3 and len(text.encode()) <= 30
    return is_short and not is_own_words(text) and not text.endswith((".", "。", "!"))


def is_label(text: str) -> bool:
    """Such as "Ines" or "My mother"."""
    return is_fragment(text) or bool(re.fullmatch(r"(?i:my)( \w+){1,2}", text))


def under(titles: Iterable[str], text: str) -> str:
    """Such as "My mother: Has diabetes". A title like "About me" adds nothing."""
    telling = [title.rstrip(":：. ") for title in titles if not _EMPTY_TITLE.fullmatch(_letters(title))]
    return "".join(title + (" " if title.endswith(("?", "？")) else ": ") for title in telling) + text


def row(cells: Sequence[Cell]) -> str:
    """Such as "name: Ines; note: allergic to sesame", or without a header "City: Tartu"."""
    if any(name for name, _ in cells):
        return "; ".join(f"{name}: {text}" if name else text for name, text in cells)
    first, *rest = (text for _, text in cells)
    return under([first], ", ".join(rest)) if rest else first


def is_telling(name: str, cell: str, text: str) -> bool:
    """Whether a cell adds to the meaning of the row's `text`."""
    if not name:
        return True
    if _BOOKKEEPING.fullmatch(plain(name)) or (plain(name) in _SPEAKER and plain(cell) in USER):
        return False
    return plain(name) in _QUALIFIERS or not is_own_words(text)


def is_assistant(name: str, cell: str) -> bool:
    return plain(name) in _SPEAKER and plain(cell) in ASSISTANT | {"tool", "function", "developer"}


def is_users_turn(name: str, cell: str) -> bool:
    return plain(name) == "role" and plain(cell) in ("user", "human")


def is_column_name(cell: str) -> bool:
    return plain(cell) in _COLUMNS


def are_pairs(names: Sequence[str]) -> bool:
    """Whether this header is over rows that each hold a name and its value."""
    given = [plain(name) for name in names if name.strip()]
    return len(given) == 2 and (given[1] in _VALUES or (given[0] in _KEYS and given[1].startswith("detail")))


@lru_cache(maxsize=256)
def plain(name: str) -> str:
    """A name or keyword, without its case, width, punctuation and any note in brackets."""
    return _letters(re.sub(r"\(.*\)|\[.*\]", "", unicodedata.normalize("NFKC", name)))


def _letters(text: str) -> str:
    return "".join(re.findall(r"[^\W_]+", text.casefold()))
