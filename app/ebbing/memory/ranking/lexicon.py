"""Finds the concepts that a text speaks of, by the longest phrase of the lexicon at each place."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from ebbing.memory.ranking.concepts import with_broader
from ebbing.memory.ranking.cues import LANGUAGES, Language, languages_of, pattern
from ebbing.memory.ranking.words import CJK, HANGUL, SPELLED, normalise, stem, terms

# A token is a word, a CJK character, a stop, or the edge of a Korean word.
_TOKEN = re.compile(rf"{SPELLED}|[{CJK},.;!?。、]| (?=[{HANGUL}])|(?<=[{HANGUL}]) ")
_HANGUL_WORD = re.compile(rf"([{HANGUL}]+)")
_ASCII_TOKEN = re.compile(r"[a-z]+|\d+|[,.;!?]")  # the same, faster
_CHARACTER = re.compile(f"[{CJK}]")
_UNSTEMMED = frozenset(word for language in LANGUAGES for word in language.unstemmed.split())
_DERIVATIONS = tuple(ending for language in LANGUAGES for ending in language.derivations.split())
_ENTRY = re.compile(r"^(\w+):", re.MULTILINE)


@dataclass(slots=True)
class Phrase:
    """A node of the lexicon's trie. Where it has concepts, a phrase ends."""

    names: frozenset[str] = frozenset()
    signs: frozenset[str] = frozenset()
    implies: frozenset[str] = frozenset()  # both of those, and all that is broader
    longer: dict[str, "Phrase"] = field(default_factory=dict)


def _tokens(normalised: str) -> list[str]:
    if normalised.isascii():
        return _ASCII_TOKEN.findall(normalised)
    return _TOKEN.findall(" ".join(_HANGUL_WORD.split(normalised)))


def _key(token: str) -> str:
    """A lighter stem than the index's, since one wrong concept outweighs one missed."""
    if token in _UNSTEMMED:
        return token
    singular = token.removesuffix("s")
    return singular if len(token) > 6 and singular.endswith(_DERIVATIONS) else stem(token)


@cache
def _known_keys() -> dict[str, str]:
    """The keys of the cues' own words. A cache of the user's words would keep forgotten ones."""
    words = set(re.findall("[a-z]+", " ".join(cues.lexicon + cues.stop_words for cues in LANGUAGES)))
    return {word: _key(word) for word in words}


def _spellings(phrase: str, language: Language) -> list[list[str]]:
    tokens = _tokens(normalise(phrase.replace("_", " ")))
    if tokens[0] != " ":
        return [tokens]
    if len(phrase) == 1:  # one syllable is part of too many words, so it must stand alone
        return [_tokens(phrase + ending) for ending in ("", *language.endings.split())]
    return [tokens[1:-1], [token for token in tokens if token != " "]]


def entries(language: Language) -> Iterator[tuple[str, list[str], list[str]]]:
    """Each concept with its names and its signs."""
    fields = _ENTRY.split(language.lexicon)
    for concept, phrases in zip(fields[1::2], fields[2::2], strict=True):
        names, _, signs = phrases.partition("|")
        yield concept, names.split(), signs.split()


@cache
def _trie(language: Language) -> dict[str, Phrase]:
    root = Phrase()
    for concept, names, signs in entries(language):
        for number, phrase in enumerate(names + signs):
            for spelling in _spellings(phrase, language):
                node = root
                for key in map(_key, spelling):
                    node = node.longer.get(key) or node.longer.setdefault(key, Phrase())
                if number < len(names):
                    node.names |= {concept}
                else:
                    node.signs |= {concept}
                node.implies |= with_broader(concept)
    return root.longer


def _matches(tokens: list[str], languages: list[Language]) -> Iterator[tuple[int, int, Phrase]]:
    known, tries = _known_keys(), [_trie(language) for language in languages]
    keys = [token if len(token) == 1 else known.get(token) or _key(token) for token in tokens]
    keys.append("")  # ends every phrase
    end = 0
    for start, key in enumerate(keys):
        if start < end:
            continue
        found = None
        for trie in tries:
            node, place = trie.get(key), start + 1
            while node is not None:
                if node.implies and place > end:
                    found, end = node, place
                node, place = node.longer.get(keys[place]), place + 1
        if found is not None:
            yield start, end, found


def segments(normalised: str) -> Iterator[tuple[str, Phrase | None]]:
    """The text cut into the lexicon's phrases and the stretches between them."""
    tokens = _tokens(normalised)
    spaced = [token if _CHARACTER.match(token) else f" {token} " for token in tokens]
    done = 0
    for start, end, phrase in _matches(tokens, languages_of(normalised)):
        yield "".join(spaced[done:start]), None
        yield "".join(spaced[start:end]), phrase
        # The rest of a Korean word is its ending.
        done = tokens.index(" ", end) if _HANGUL_WORD.match(tokens[end - 1]) else end
    yield "".join(spaced[done:]), None


def concepts_of(text: str) -> set[str]:
    """Every concept that `text` names or implies."""
    plain, found = normalise(text), set[str]()
    languages = languages_of(plain)
    for _, _, phrase in _matches(_tokens(plain), languages):
        found |= phrase.implies
    for language in languages:
        for concept, form in language.forms.items():
            if pattern(form).search(text):
                found |= with_broader(concept)
    return found


def names_in(text: str) -> list[str]:
    """A term for each name that `text` gives to a person or a pet."""
    namings = (pattern(language.naming).finditer(text) for language in languages_of(normalise(text)))
    names = (name for matches in namings for match in matches for name in match.groups() if name)
    return [found[-1] for name in names if (found := terms(name))]
