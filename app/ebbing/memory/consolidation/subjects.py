"""Whom or what a fact is about."""

from typing import NamedTuple

from ebbing.memory.consolidation.cues import Language
from ebbing.memory.consolidation.tokens import TERMS, Clause, Keys, Token, keys

LINKS = ("link", "too")


class Subject(NamedTuple):
    owner: Keys  # the people it is about; none for the user
    head: Keys  # the terms that name it, people included
    verb: Token | None


def subject_of(parts: list[Clause], language: Language) -> Subject:
    return next(filter(None, map(_inverted, parts)), None) or _before_the_verb(parts, language)


def is_defined(subject: Subject, tokens: list[Token]) -> bool:
    """The text gives its subject a value, as in "my locker is 12" but not "my locker is annoying"."""
    _, head, verb = subject
    if not head or verb is None or verb.key not in ("link", "change", "inverse"):
        return False
    rest = [token for token in tokens if token.start >= verb.start]
    if "ended" in keys(rest, "cues"):
        return False
    if verb.key == "inverse" or "favourite" in head or keys(rest, "number", "name", "kinds", "qualifiers"):
        return True
    return bool(keys(rest, *TERMS)) and "remark" not in keys(rest, "cues")


def own_tokens(subject: Subject, parts: list[Clause]) -> list[Token]:
    """The tokens up to the clause where someone else becomes the subject."""
    tokens: list[Token] = []
    for clause in parts:
        first = next((token for token in clause if token.key != "joint"), clause[0])
        is_newcomer = first.key == "self" if subject.owner else first.table == "people"
        if is_newcomer and subject.verb and first.start > subject.verb.start:
            break
        tokens += clause
    return tokens


def _inverted(clause: Clause) -> Subject | None:
    """Reads "Dana is my boss" as "my boss is Dana"."""
    for verb in (token for token in clause if token.key == "inverse"):
        value = [token for token in clause if token.start < verb.start]
        rest = [token for token in clause if token.start >= verb.end]
        if keys(rest, "people", "nouns") and keys(value, *TERMS) and "mine" not in keys(value, "grammar"):
            return Subject(keys(rest, "people"), keys(rest, *TERMS), verb)
    return None


def _before_the_verb(parts: list[Clause], language: Language) -> Subject:
    owner: Keys = frozenset()
    for clause in parts:
        head: list[Token] = []
        is_user = False
        for token in clause:
            if token.key == "self" and not _is_possessive(token, clause):
                owner, is_user = frozenset(), True
            elif token.key == "mine" and not owner:
                head = []  # whatever came before "my" only set the scene
            elif _is_verb(token) and (head or token.key not in LINKS):
                has_head = token.key in LINKS or not (is_user or language.verb_last)
                terms = keys((term for term in head if has_head and term.start < token.start), *TERMS)
                return Subject(owner, terms | owner, token)
            elif token.table in TERMS:
                head.append(token)
                if token.table == "people" and not is_user and not _is_object(token, clause, language):
                    owner |= {token.key}
    return Subject(owner, owner, None)


def _is_verb(token: Token) -> bool:
    if token.table == "cues":
        return token.key in ("change", "ended", "negation", "acquired")
    return token.table == "states" or token.key in (*LINKS, "like", "dislike")


def _is_possessive(pronoun: Token, clause: Clause) -> bool:
    """Chinese says "I sister" for "my sister"."""
    is_followed = any(token.table == "people" and 0 <= token.start - pronoun.end <= 1 for token in clause)
    return is_followed and pronoun.end - pronoun.start == 1


def _is_object(person: Token, clause: Clause, language: Language) -> bool:
    markers = (token for token in clause if token.key in ("with", "some"))
    if language.verb_last:
        return any(person.start < marker.end and marker.start <= person.end for marker in markers)
    return any(0 <= person.start - marker.end <= 1 for marker in markers)
