"""How firmly a fact is held."""

from ebbing.memory.extraction.classifier import Verdict
from ebbing.memory.extraction.cues import cue

LASTING_FROM = 0.3  # keeping too much costs less than losing an allergy
WEIGHTS = {"instruction": 3.0, "personal": 2.5, "preference": 2.0, "detail": 1.5}
HEAVIEST = 3.0


def is_lasting(text: str, verdict: Verdict) -> bool:
    """Names, family, allergies, medication, serious conditions and standing instructions."""
    if verdict.topic == "instruction" or has_lasting_cue(text, verdict.topic):
        return True
    # To the classifier, a pet's name is a name like any other.
    return verdict.lasting >= LASTING_FROM and not cue("<PET>").search(text)


def has_lasting_cue(text: str, topic: str) -> bool:
    is_family = cue("<KIN>").search(text) and (topic == "personal" or cue("<MILESTONE>").search(text))
    return bool(is_family or cue("<VITAL>").search(text))


def weight(topic: str, *, stressed: bool) -> float:
    return HEAVIEST if stressed else WEIGHTS[topic]
