"""Which one-valued attributes a fact gives a value: the home in "I moved to Lyon"."""

from itertools import pairwise

from ebbing.memory.consolidation import attributes
from ebbing.memory.consolidation.tokens import TERMS, WORDS, Keys, Token, is_within, keys

NONE: Keys = frozenset()


def states_of(tokens: list[Token], head: Keys, cues: Keys, *, defines: bool) -> Keys:
    states = keys(tokens, "states") - _misread(tokens, head, cues, defines=defines)
    if "home" in states and head & keys(tokens, "nouns") - {"home", "address", "name"}:
        states = head & {"office"}  # it was the office or the team that moved
    elif defines:
        states |= _defined(tokens, head)
    elif not states and cues & {"becomes", "fresh", "change"}:
        states = _renewed(tokens, cues)
    if not states and len(terms := keys(tokens, *TERMS)) == 1:
        states = terms & attributes.COUNTED  # "rent 950"
    if not keys(tokens, "number", "qualifiers"):
        states -= attributes.COUNTED
    if not keys(tokens, *WORDS, "number", "kinds") and not cues & {"change", "now"}:
        states &= attributes.SELF_VALUED  # "I work at night" names no employer
    return states


def _misread(tokens: list[Token], head: Keys, cues: Keys, *, defines: bool) -> Keys:
    """Attributes whose phrases mean something else here."""
    misread = set()
    if "remark" in cues and not keys(tokens, "name"):
        misread.add("name")  # "my name is hard to spell"
    is_a_time = keys(tokens, "measures", "qualifiers") and keys(tokens, *WORDS, "kinds") <= head
    if is_a_time or keys(tokens, "kinds") - attributes.PLACES - {"role", "language"}:
        misread.add("home")  # "moved to Friday", "moved to Linux"
    is_a_thing = head - keys(tokens, "people", "name") if defines else not head and {"mine", "link"} <= cues
    if is_a_thing or keys(tokens, "people") - head:
        misread.add("age")  # "my locker is 12", "a book for my five-year-old son"
    return frozenset(misread)


def _defined(tokens: list[Token], head: Keys) -> Keys:
    """The X of "my X is …", unless the rest only describes it: "my boss is a vegan", "my car is blue"."""
    people = keys(tokens, "people") & head
    subject = head - people - {"name"} or people & attributes.ROLES or head - people
    subject = subject or keys(tokens, "nouns") & {"name"}  # "my dog is called Rolo"
    if len(subject) > 1 or not subject <= attributes.SINGLE:
        return NONE
    kinds = keys((token for token in tokens if not is_within(token, tokens, "people")), "kinds")
    if subject <= attributes.ROLES:
        others = keys(tokens, "people", "nouns", "states", "number") - head - {"name", "job"}
        return NONE if kinds or others or "some" in keys(tokens, "grammar") else subject
    if subject <= attributes.THINGS and keys(tokens, "number") and not keys(tokens, "name", "kinds"):
        return NONE
    return NONE if kinds - subject - attributes.PLACES - {"role"} else subject


def _renewed(tokens: list[Token], cues: Keys) -> Keys:
    """The attribute in "a new landlord, Ms Varga" or "changed my bank to monzo"."""
    subject = keys(tokens, "people", "nouns")
    subject = subject - {"name"} or subject
    if len(subject) != 1 or not subject <= attributes.SINGLE:
        return NONE
    words = [token for token in tokens if token.table == "word"]
    if not words:
        return subject if keys(tokens, "name") else NONE
    is_one_word = all(second.start <= first.end for first, second in pairwise(words))
    return subject if is_one_word and "becomes" in cues else NONE
