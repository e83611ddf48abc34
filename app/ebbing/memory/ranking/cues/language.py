"""The shape of a language's cues. Unless noted, they are matched against normalised text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Literal

Signal = Literal[
    "question",
    "statement",  # a whole sentence, however short
    "recollection",  # a question in a form that only asks for something known before
    "advice",  # asks for a choice or a recommendation
    "task",  # asks for something to be made
    "how_to",  # asks how something is done, by anyone
    "mine",  # speaks of the user
    "takes_part",  # the user is in what a memory tells, whoever else is
    "world",  # asks for general knowledge
    "about_you",  # asks about the assistant
    "past",  # asks about earlier chats
    "your_words",  # asks what the assistant said
    "upcoming",  # asks about what is still to come
    "everything",  # "what do you know about me?"
    "follow_up",  # leans on the previous message
]


@dataclass(frozen=True, eq=False)
class Language:
    script: re.Pattern[str]  # finds text in this language
    signals: Mapping[Signal, str]
    # A regular expression and the fields that it sets; see dates.py. Earlier ones use up their text.
    dates: Mapping[str, str]
    numbers: Mapping[str, int]  # the values of the words that `dates` captures
    # Entries of the form `concept: names | signs`. A name means the concept ("dog"); a sign only
    # implies it ("beagle"). `_` joins the words of a phrase. concepts.py relates the concepts.
    lexicon: str
    # The next two are matched against the text as it was typed, where capitals mark names.
    forms: Mapping[str, str]  # for a concept, a regular expression that shows it where no list could
    naming: str  # captures the name given to a person or a pet
    grammar: str = ""  # matches the last term of a word that is more likely grammar than a subject
    stop_words: str = ""
    endings: str = ""  # particles and the like, written onto a word
    derivations: str = ""  # endings that make another word, so that "designer" is not "design"
    unstemmed: str = ""  # words whose stem means something else, as "train" does for "training"
    base_forms: Mapping[str, str] = field(default_factory=dict)  # what a stemmer can't undo


@cache
def pattern(cue: str) -> re.Pattern[str]:
    """A signal, a form or a naming: a regular expression where `_` is a space, and spaces are layout."""
    return re.compile(cue.replace("_", r"\ "), re.VERBOSE)
