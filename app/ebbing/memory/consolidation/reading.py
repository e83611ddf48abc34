"""What a fact says, in terms that are the same in every language."""

from dataclasses import dataclass
from functools import lru_cache

from ebbing.memory.consolidation.cues import Language, language_of
from ebbing.memory.consolidation.states import states_of
from ebbing.memory.consolidation.subjects import is_defined, own_tokens, subject_of
from ebbing.memory.consolidation.tokens import TERMS, WORDS, Clause, Keys, Token, clauses, is_within, keys

DENIALS = frozenset({"ended", "negation"})


@dataclass(frozen=True, slots=True)
class Reading:
    """For "my brother Emeric's locker is 318": owner brother, head {brother, emeric, locker}, number 318."""

    language: Language
    owner: Keys  # the people it is about; none for the user
    head: Keys  # the terms before the verb
    defines: bool  # it has the form "head is value"
    terms: Keys  # all its content: people, nouns and words
    people: Keys
    words: Keys  # the terms that only its own language can match
    order: tuple[str, ...]  # its terms, as they came
    names: Keys
    numbers: Keys
    measures: Keys
    states: Keys  # the one-valued attributes that it gives a value
    kinds: Keys
    choices: Keys  # the words that belong to those kinds
    qualifiers: Keys
    cues: Keys
    asides: Keys  # the cues of clauses that hold nothing else: "oops, my mistake"
    denials: tuple[Keys, ...]  # the terms and attributes of each clause that denies or ends something
    affirmed: Keys  # those of the other clauses

    @property
    def about(self) -> Keys:
        """Its terms, and what they imply: "I drive a Corolla" is about a car."""
        return self.terms | self.states | self.kinds

    @property
    def values(self) -> Keys:
        return (self.terms - self.head - self.states) | self.numbers

    @property
    def size(self) -> int:
        """How much it says. Without spaces, a word comes to about two terms."""
        return len(self.terms) - sum(not word.isascii() for word in self.words) // 2

    @property
    def is_episode(self) -> bool:
        """It tells of one occasion, which stays true whatever happens next."""
        return self.says("event") and not self.says("change", "now", "correction")

    def says(self, *cues: str) -> bool:
        return not self.cues.isdisjoint(cues)


@lru_cache(maxsize=4096)
def read(text: str) -> Reading:
    language = language_of(text)
    parts = clauses(text, language)
    tokens = [token for clause in parts for token in clause]
    subject = subject_of(parts, language)
    cues = keys(tokens, "cues", "grammar")
    defines = is_defined(subject, tokens)
    denied = [clause for clause in parts if keys(clause, "cues") & DENIALS]
    kept = [clause for clause in parts if clause not in denied]
    states = states_of(own_tokens(subject, kept), subject.head, cues, defines=defines)
    denials = [keys(clause, *TERMS, "states") for clause in denied]
    if "from" in cues and (former := _former(tokens)):
        denials.append(former)
        cues |= {"ended"}
    return Reading(
        language=language,
        owner=subject.owner - states - ({"partner"} if "status" in states else set()),
        head=subject.head,
        defines=defines,
        terms=keys(tokens, *TERMS),
        people=keys(tokens, "people"),
        words=keys(tokens, *WORDS),
        order=tuple(token.key for token in tokens if token.table in TERMS),
        names=keys(tokens, "name"),
        numbers=keys(tokens, "number"),
        measures=_measures(tokens),
        states=states,
        kinds=keys(tokens, "kinds"),
        choices=keys((token for token in tokens if is_within(token, tokens, "kinds")), *TERMS),
        qualifiers=keys(tokens, "qualifiers"),
        cues=cues,
        asides=keys((token for clause in parts if _is_aside(clause) for token in clause), "cues"),
        denials=tuple(denials),
        affirmed=keys((token for clause in kept for token in clause), *TERMS, "states", "number"),
    )


def _former(tokens: list[Token]) -> Keys:
    """What was given up in "from tea to coffee": the first of two alternatives."""
    options = [t for t in tokens if t.table == "name" or (t.table in TERMS and is_within(t, tokens, "kinds"))]
    return keys(options[:1], *TERMS) if len(options) > 1 else frozenset()


def _is_aside(clause: Clause) -> bool:
    return len(keys(clause, *TERMS)) <= 1 and not keys(clause, "states", "kinds", "number", "name")


def _measures(tokens: list[Token]) -> Keys:
    """What its figures count. A weekday or month is a date, and a figure with no unit is just a number."""
    measures = set(keys(tokens, "measures"))
    if any(t.table == "number" and not is_within(t, tokens, "measures") for t in tokens):
        measures.add("number")
    if any(key.startswith(("day:", "month:")) for key in keys(tokens, "qualifiers")):
        measures.add("date")
    return frozenset(measures)
