"""What a fact says, in terms that are the same in every language."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.cues import Language
from ebbing.memory.consolidation.tokens import Clause, Token, clauses, language_of

Keys = frozenset[str]

WORDS = ("word", "name")
TERMS = (*WORDS, "people", "nouns")
VERBS = ("like", "dislike")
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


@lru_cache(maxsize=8192)
def read(text: str) -> Reading:
    language = language_of(text)
    parts = clauses(text, language)
    tokens = [token for clause in parts for token in clause]
    owner, head, verb = _inverted_subject(parts) or _subject(parts, language)
    cues = _keys(tokens, "cues") | _keys(tokens, "grammar")
    defines = bool(head) and verb is not None and _is_definition(head, verb, tokens)
    denied = [clause for clause in parts if _keys(clause, "cues") & DENIALS]
    kept = [clause for clause in parts if clause not in denied]
    states = _states(_owners_part(kept, owner, verb), head, cues, defines=defines)
    denials = [_keys(clause, *TERMS, "states") for clause in denied]
    if "from" in cues and (former := _former(tokens)):
        denials.append(former)
        cues |= {"ended"}
    return Reading(
        language=language,
        owner=owner - states - ({"partner"} if "status" in states else set()),
        head=head,
        defines=defines,
        terms=_keys(tokens, *TERMS),
        people=_keys(tokens, "people"),
        words=_keys(tokens, *WORDS),
        order=tuple(token.key for token in tokens if token.table in TERMS),
        names=_keys(tokens, "name"),
        numbers=_keys(tokens, "number"),
        measures=_measures(tokens),
        states=states,
        kinds=_keys(tokens, "kinds"),
        choices=_keys((token for token in tokens if _within(token, tokens, "kinds")), *TERMS),
        qualifiers=_keys(tokens, "qualifiers"),
        cues=cues,
        asides=_keys((token for clause in parts if _is_aside(clause) for token in clause), "cues"),
        denials=tuple(denials),
        affirmed=_keys((token for clause in kept for token in clause), *TERMS, "states", "number"),
    )


def _keys(tokens: Iterable[Token], *tables: str) -> Keys:
    return frozenset(token.key for token in tokens if token.table in tables)


def _within(token: Token, tokens: list[Token], table: str) -> bool:
    return any(t.table == table and t.start <= token.start and token.end <= t.end for t in tokens)


def _former(tokens: list[Token]) -> Keys:
    """What was given up in "from tea to coffee": the first of two alternatives."""
    options = [t for t in tokens if t.table == "name" or (t.table in TERMS and _within(t, tokens, "kinds"))]
    return _keys(options[:1], *TERMS) if len(options) > 1 else frozenset()


def _is_aside(clause: Clause) -> bool:
    return len(_keys(clause, *TERMS)) <= 1 and not _keys(clause, "states", "kinds", "number", "name")


def _is_verb(token: Token) -> bool:
    if token.table == "cues":
        return token.key in ("change", "ended", "negation", "acquired")
    return token.table == "states" or token.key in ("link", "too", *VERBS)


def _inverted_subject(parts: list[Clause]) -> tuple[Keys, Keys, Token] | None:
    """ "Dana is my boss" says what "my boss is Dana" says."""
    for clause in parts:
        for verb in (token for token in clause if token.key == "inverse"):
            rest = [token for token in clause if token.start >= verb.end]
            value = [token for token in clause if token.start < verb.start]
            if (
                _keys(rest, "people", "nouns")
                and _keys(value, *TERMS)
                and "mine" not in _keys(value, "grammar")
            ):
                return _keys(rest, "people"), _keys(rest, *TERMS), verb
    return None


def _subject(parts: list[Clause], language: Language) -> tuple[Keys, Keys, Token | None]:
    """Whom the text is about, the terms that name its subject, and the verb that follows them."""
    owner: set[str] = set()
    for clause in parts:
        head: list[Token] = []
        mine = False
        for token in clause:
            if token.key == "self" and not _is_possessive(token, clause):
                owner, mine = set(), True
            elif _is_verb(token) and (head or token.key not in ("link", "too")):
                is_linked = token.key in ("link", "too")
                named = is_linked or not (mine or language.verb_last)
                terms = _keys((t for t in head if t.start < token.start and named), *TERMS)
                return frozenset(owner), terms | owner, token
            elif token.table == "people" and not mine and not _is_object(token, clause, language):
                owner.add(token.key)
                head.append(token)
            elif token.table in TERMS:
                head.append(token)
    return frozenset(owner), frozenset(owner), None


def _is_possessive(pronoun: Token, clause: Clause) -> bool:
    """Chinese says "I sister" for "my sister"."""
    return any(t.table == "people" and 0 <= t.start - pronoun.end <= 2 for t in clause) and (
        pronoun.end - pronoun.start == 1
    )


def _is_object(person: Token, clause: Clause, language: Language) -> bool:
    markers = (token for token in clause if token.key in ("with", "some"))
    if language.verb_last:
        return any(person.start < marker.end and marker.start <= person.end for marker in markers)
    return any(0 <= person.start - marker.end <= 1 for marker in markers)


def _is_definition(head: Keys, verb: Token, tokens: list[Token]) -> bool:
    if verb.key == "inverse":
        return True
    rest = [token for token in tokens if token.start >= verb.start]
    if verb.key not in ("link", "change") or _keys(rest, "cues") & {"ended"}:
        return False
    if "favourite" in head or _keys(rest, "number", "name", "kinds", "qualifiers"):
        return True
    return bool(_keys(rest, *TERMS)) and "remark" not in _keys(rest, "cues")


def _owners_part(parts: list[Clause], owner: Keys, verb: Token | None) -> list[Token]:
    """The tokens up to the clause where someone else becomes the subject."""
    tokens: list[Token] = []
    for clause in parts:
        is_later = verb is not None and clause[0].start > verb.start
        first = next((token for token in clause if token.key != "joint"), clause[0])
        newcomer = first.key == "self" if owner else first.table == "people"
        if is_later and newcomer:
            break
        tokens += clause
    return tokens


def _states(tokens: list[Token], head: Keys, cues: Keys, *, defines: bool) -> Keys:
    states = set(_keys(tokens, "states"))
    if "remark" in cues and not _keys(tokens, "name"):
        states.discard("name")  # "my name is hard to spell"
    if _keys(tokens, "kinds") - attributes.PLACES - {"role", "language"} or "time" in _measures(tokens):
        states.discard("home")  # "moved to Linux", "moved to 4pm"
    if (defines and head - _keys(tokens, "people", "name")) or _keys(tokens, "people") - head:
        states.discard("age")  # "my locker is 12", "a book for my five-year-old son"
    if "home" in states and head & _keys(tokens, "nouns") - {"home", "address", "name"}:
        states = set(head & {"office"})  # it was the office or the team that moved
    elif defines:
        states |= _defined(tokens, head)
    elif not states and cues & {"becomes", "fresh", "change"}:
        states |= _renewed(tokens, cues)
    if not _keys(tokens, "number", "qualifiers"):
        states -= attributes.COUNTED
    if not _keys(tokens, *WORDS, "number", "kinds") and not cues & {"change", "now"}:
        states &= attributes.SELF_VALUED  # "I work at night" names no employer
    return frozenset(states)


def _defined(tokens: list[Token], head: Keys) -> Keys:
    """The attribute that "my X is …" gives a value, unless the rest only describes X."""
    people = _keys(tokens, "people") & head
    subject = head - people - {"name"} or people & attributes.ROLES or head - people
    if len(subject) > 1 or not subject <= attributes.SINGLE:
        return frozenset()
    kinds = _keys((token for token in tokens if not _within(token, tokens, "people")), "kinds")
    if subject <= attributes.ROLES:
        is_described = kinds or _keys(tokens, "states", "number") or "some" in _keys(tokens, "grammar")
        is_described = is_described or _keys(tokens, "people", "nouns") - head - {"name", "job"}
    else:
        is_figure = _keys(tokens, "number") and not _keys(tokens, "name", "kinds")
        is_described = kinds - subject - attributes.PLACES - {"role"} or (
            is_figure and subject <= attributes.THINGS
        )
    return frozenset() if is_described else subject


def _renewed(tokens: list[Token], cues: Keys) -> Keys:
    """The attribute in "a new landlord, Ms Varga" or "changed my bank to Monzo"."""
    subject = _keys(tokens, "people", "nouns")
    others = [token for token in tokens if token.table == "word"]
    is_named = _keys(tokens, "name") and not others
    is_plain = "becomes" in cues and others and _are_joined(others)
    return (
        subject
        if len(subject) == 1 and subject <= attributes.SINGLE and (is_named or is_plain)
        else frozenset()
    )


def _are_joined(words: list[Token]) -> bool:
    return all(second.start <= first.end for first, second in pairwise(words))


def _measures(tokens: list[Token]) -> Keys:
    """What its figures count. A weekday is a date, and a figure with no unit is just a number."""
    measures = set(_keys(tokens, "measures"))
    if any(t.table == "number" and not _within(t, tokens, "measures") for t in tokens):
        measures.add("number")
    if any(key.startswith("day:") for key in _keys(tokens, "qualifiers")):
        measures.add("date")
    return frozenset(measures)
