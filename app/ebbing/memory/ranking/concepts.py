"""How the lexicon's concepts relate, in any language."""

from functools import cache


def _table(rows: dict[str, str]) -> dict[str, frozenset[str]]:
    return {concept: frozenset(others.split()) for concept, others in rows.items()}


# A question about the concept is answered by any of these.
NARROWER = _table(
    {
        "person": "family friend boss colleague neighbour landlord roommate teacher",
        "family": "partner parent child sibling grandparent grandchild uncle aunt cousin nephew niece in_law",
        "partner": "wife husband",
        "parent": "mother father",
        "child": "son daughter",
        "sibling": "brother sister",
        "grandparent": "grandmother grandfather",
        "pet": "dog cat bird rabbit rodent reptile horse aquarium",
        "vehicle": "car bicycle motorbike",
        "food": "fruit sweet meal",
        "drink": "coffee tea alcohol",
        "health": "allergy condition injury medicine",
        "hobby": "sport instrument game craft garden outdoors",
        "sport": "running swimming gym",
        "device": "phone computer camera",
        "study": "school",
        "age": "birth_year",
        "plan": "appointment",
        "time": "weekday",
        "city": "home hometown",
    }
)

# A question about the concept may be answered by one of these.
HINTS = _table(
    {
        "job": "role",
        "city": "place",
        "leisure": "hobby",
        "routine": "hobby",
        "regimen": "medicine vital",
        "music": "instrument",
        "home": "house",
        "hobby": "like music book film routine",
        "own_name": "name vital",
        "medicine": "vital",
        "health": "vital",
        "age": "birthday",
        "birthday": "birth_year",
        "diet": "allergy dislike",
        "allergy": "diet food_allergy vital",
        "condition": "health vital",
        "study": "language",
        "school": "study",
        "commute": "vehicle",
        "game": "hobby",
        "vehicle": "commute",
        "mother": "parent",
        "father": "parent",
        "son": "child",
        "daughter": "child",
        "wife": "partner",
        "husband": "partner",
    }
)

# A request or a remark about the concept could go wrong without these.
CAUTIONS = _table(
    {
        "meal": "food_allergy diet",
        "food": "food_allergy diet",
        "fruit": "food_allergy",
        "sweet": "food_allergy diet",
        "alcohol": "alcohol pregnancy",
        "medicine": "drug_allergy medicine pregnancy",
        "doctor": "allergy medicine condition pregnancy",
        "regimen": "regimen",
        "dentist": "drug_allergy medicine",
        "symptom": "drug_allergy medicine",
        "sport": "injury pregnancy",
        "running": "injury pregnancy",
        "gym": "injury pregnancy",
        "outdoors": "injury",
        "nearby": "home",
        "signature": "own_name",
        "own_name": "own_name",
        "career": "job",
    }
)

# A request about the concept is met better with these.
BEARS_ON = _table(
    {
        "meal": "food",
        "food": "food",
        "drink": "food_allergy",
        "alcohol": "medicine",
        "medicine": "condition vital",
        "doctor": "vital",
        "signature": "vital",
        "symptom": "allergy condition",
        "health": "health",
        "sport": "condition",
        "running": "condition",
        "swimming": "injury",
        "gym": "condition",
        "outdoors": "condition fear",
        "flight": "fear height",
        "colour": "eyesight",
        "gift": "hobby",
        "travel": "fear condition",
        "leisure": "hobby",
        "clothes": "size",
        "shoes": "size",
        "pet": "allergy",
        "commute": "vehicle",
        "code": "code",
    }
)

# A memory about one of these is no answer to a question about another.
RIVALS = tuple(
    frozenset(group.split())
    for group in (
        "dog cat bird rabbit rodent reptile horse aquarium",
        "car bicycle motorbike",
        "phone computer camera",
        "colour season food drink book film music sport game flower animal",
        "height weight size age",
        "mother father",
        "son daughter",
        "wife husband",
        "home hometown",
    )
)

# A memory about one of these needs no other to be understood, and is seldom about anything else.
SELF_CONTAINED = frozenset(
    {"person", "pet", "home", "hometown", "job", "study", "health", "diet", "own_name", "age", "birthday"}
    | {"vehicle", "instrument", "sport", "language", "like", "dislike"}
)
# A question about nothing but these is about the user, though it may not say so.
PERSONAL = frozenset(
    {"home", "hometown", "job", "commute", "study", "school", "hobby", "routine", "diet"}
    | {"birthday", "appointment"}
)
# A question that touches these is about something that the user is going to do.
ERRANDS = frozenset({"signature", "regimen", "dentist", "doctor", "gift"})
# What is asked of a subject, not the subject: alone, they say little about which memory is meant.
ASPECTS = frozenset({"name", "like", "dislike", "time", "amount", "place", "plan", "minor", "who"})
# Phrases that carry no subject at all.
EMPTY = frozenset({"chatter", "role"})


@cache
def with_broader(concept: str) -> frozenset[str]:
    broader = (with_broader(other) for other, narrower in NARROWER.items() if concept in narrower)
    return frozenset({concept}).union(*broader)


def inferred(concepts: set[str], *, lasting: bool) -> set[str]:
    """What a memory with these concepts tells of besides."""
    if "allergy" in concepts:
        kinds = {"food": "food_allergy", "medicine": "drug_allergy"}
        causes = concepts & {*kinds, "irritant", "pet"}
        return {kind for cause, kind in kinds.items() if cause in causes or not causes}
    if "medicine" in concepts:
        return {"regimen"}
    if not lasting or concepts & {"person", "pet", "style", "own_name", "health"}:
        return set()
    # What never fades is a name or a matter of health, even in words that the lexicon lacks.
    return {"food_allergy"} if "food" in concepts else {"vital"}


def is_someone(concept: str) -> bool:
    """Whether it is a person or a pet, whom a memory may be about in the user's stead."""
    return not with_broader(concept).isdisjoint(("person", "pet"))
