"""Text as the indexes see it: stemmed words, and character 1- and 2-grams for CJK."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from Stemmer import Stemmer

from ebbing.memory.text.languages import de, en, es, fr, in_all, ja, ko, zh

HAN, HIRAGANA, KATAKANA, HANGUL = "㐀-鿿々", "ぁ-ゖ", "ァ-ヺー", "가-힣"
CJK = HAN + HIRAGANA + KATAKANA + HANGUL
_SPELLED = rf"[^\W\d_{CJK}]+|\d+"

_RUN = re.compile(rf"({_SPELLED})|([{HAN}]+)|([{HIRAGANA}]+)|([{KATAKANA}]+)|([{HANGUL}]+)")
_ASCII_WORD = re.compile(r"[a-z]+|\d+")
_ACCENT = re.compile("[\u0300-\u036f]")
_ARE = re.compile(r"['’]re\b")  # else "we're" would read as "were"
_APOSTROPHE = re.compile(r"['’](?<=[a-z].)(?:s\b)?")


def _any_of(words: str) -> str:
    return "|".join(sorted(words.split(), key=len, reverse=True))


_STOP_WORDS = frozenset(" ".join(in_all("STOP_WORDS")).split())
_ENGLISH = frozenset(en.STOP_WORDS.split())
_FOREIGN = frozenset(f"{de.STOP_WORDS} {es.STOP_WORDS} {fr.STOP_WORDS}".split())
_BASE_FORMS = dict(pair.split(":") for pair in en.BASE_FORMS.split())
_HAN_STOPS = re.compile(_any_of(f"{zh.STOP_WORDS} {ja.STOP_WORDS}"))
_KANA_STOPS = re.compile(_any_of(ja.STOP_WORDS))
_KANA_EDGES = re.compile(rf"^(?:{_any_of(ja.ENDINGS)})(?=..)|(?<=..)(?:{_any_of(ja.ENDINGS)})$")
_HANGUL_ENDING = re.compile(rf"(?<=.)(?:{_any_of(ko.ENDINGS)})$")
_STEMMER = Stemmer("english", 0)  # no cache: it would keep forgotten words


def fold(text: str) -> str:
    """Lower case, one width, and no accents."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text)))
    return text.casefold()


def _normalise(text: str) -> str:
    """Folded, and without apostrophes."""
    return _APOSTROPHE.sub("", _ARE.sub(" are", fold(text))).strip()


def _stem(word: str) -> str:
    stemmed: str = _STEMMER.stemWord(_BASE_FORMS.get(word, word))
    return stemmed


def _pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]


def _han(run: str) -> Iterator[list[str]]:
    return ([*part, *_pairs(part)] for part in _HAN_STOPS.split(run) if part)


def _hiragana(run: str) -> Iterator[list[str]]:
    return (_pairs(word) for part in _KANA_STOPS.split(run) if len(word := _KANA_EDGES.sub("", part)) > 1)


def _katakana(run: str) -> Iterator[list[str]]:
    yield _pairs(run) or [run]


def _hangul(run: str) -> Iterator[list[str]]:
    word = _HANGUL_ENDING.sub("", run)
    if run not in _STOP_WORDS and (word not in _STOP_WORDS or len(word) == 1 < len(run) - 1):
        yield [word[0], *_pairs(word)]  # the first syllable outlasts a verb's inflection


_GRAMS: tuple[Callable[[str], Iterator[list[str]]], ...] = (_han, _hiragana, _katakana, _hangul)


def _run_terms(match: re.Match[str]) -> list[str]:
    """The terms of a word, or of a run of them where the script has no spaces."""
    run, script = match[0], match.lastindex or 1
    if script > 1:
        return [term for word in _GRAMS[script - 2](run) for term in word]
    return [] if run in _STOP_WORDS else [_stem(run)]


def terms(text: str) -> list[str]:
    """The normalised, stemmed content words of `text`, and its CJK 1- and 2-grams."""
    plain = _normalise(text)
    if plain.isascii():  # the same, faster
        return [_stem(word) for word in _ASCII_WORD.findall(plain) if word not in _STOP_WORDS]
    found: list[str] = []
    known: dict[str, list[str]] = {}  # a long text repeats its words
    for match in _RUN.finditer(plain):
        if match[0] not in known:
            known[match[0]] = _run_terms(match)
        found += known[match[0]]
    return found


def is_english(text: str) -> bool:
    """Whether a quarter of its words are English stop words, and none is another language's."""
    words = [match[0] for match in _RUN.finditer(_normalise(text))]
    return 4 * sum(word in _ENGLISH for word in words) >= len(words) and _FOREIGN.isdisjoint(words)


REPORTING = frozenset(terms(" ".join(in_all("REPORTING"))))  # words such as "said", which name no subject
