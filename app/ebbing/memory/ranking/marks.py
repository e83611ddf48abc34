"""The terms that a memory is indexed under: its words, its concepts, and marks of what it is about."""

from ebbing.memory.ranking.concepts import ASPECTS, EMPTY, inferred
from ebbing.memory.ranking.cues import en, shows
from ebbing.memory.ranking.lexicon import concepts_of, entries, names_in
from ebbing.memory.ranking.words import normalise, terms
from ebbing.memory.records import Memory


def concept_term(concept: str) -> str:
    return f"#{concept}"


def name_term(term: str) -> str:
    """For a word that is known to be someone's name."""
    return f"@{term}"


HAS_SUBJECT = concept_term("has a subject")
ABOUT_ANOTHER = concept_term("about another")
_INFERRED = ("food_allergy", "drug_allergy", "vital")
CONCEPT_TERMS = (
    ABOUT_ANOTHER,
    *map(concept_term, [*_INFERRED, *(name for name, _, _ in entries(en.LANGUAGE))]),
)


def index_terms(memory: Memory) -> set[str]:
    text = memory.text
    concepts = concepts_of(text) | ({"style"} if "instruction" in memory.topics else set())
    if "medicine" in concepts and "allergy" not in concepts:
        concepts -= {"food", "meal"}  # in Korean and Chinese, a pill is eaten
    found = {*terms(text), *map(concept_term, concepts | inferred(concepts, lasting=memory.lasting))}
    if concepts - ASPECTS - EMPTY:
        found.add(HAS_SUBJECT)
    if "person" in concepts or "pet" in concepts:
        found.update(map(name_term, names_in(text)))
        if not shows("takes_part", normalise(text)):
            found.add(ABOUT_ANOTHER)
    return found


def same_terms(one: Memory, other: Memory) -> bool:
    return (one.text, one.topics, one.lasting) == (other.text, other.topics, other.lasting)
