"""The shape of a language's cues.

Each table maps a key, shared by all languages, to phrases separated by `|`. In a phrase, `(a|b|)`
gives alternatives, `#` is any number, `*` is a few words of the same clause, `,` is the edge of a
clause, `^` is the edge of a Korean word, and what follows `>` must come next but is not part of it.
Within a table, a longer match hides those inside it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

Table = Mapping[str, str]


@dataclass(frozen=True, eq=False)
class Language:
    script: str  # a pattern that only a text in this language matches
    spellings: Mapping[str, str]  # patterns to rewrite first, such as contractions
    number: str  # a pattern for numbers that are spelled out
    numerals: Mapping[str, int]
    word: str  # a pattern for a word that no table knows
    ending: str  # a pattern for what to strip from such a word
    adjective: str  # a pattern for such a word that describes, and so is no name or value
    reach: int  # how many words or characters `*` may skip
    verb_last: bool
    trust: float  # what a similarity is worth beside one in English; unrelated Korean sentences score 0.7

    people: Table  # relations, roles and pets
    nouns: Table  # words that mean the same, within and across languages
    states: Table  # phrases that give the value of an attribute that holds only one
    kinds: Table  # values that are alternatives to one another
    qualifiers: Table  # "axis:side": what tells look-alikes apart
    measures: Table  # what a number counts
    cues: Table  # change, correction, denial, addition, tense and doubt
    grammar: Table  # pronouns, links between a thing and its value, joints between clauses
    filler: str  # words that say nothing
    plain: str  # ordinary words and idioms that only look like cues
