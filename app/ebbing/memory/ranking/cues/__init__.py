"""What recall knows of each language, a file per language."""

import re

from ebbing.memory.ranking.cues import en, ja, ko, zh
from ebbing.memory.ranking.cues.language import Language, Signal

LANGUAGES = (en.LANGUAGE, ja.LANGUAGE, ko.LANGUAGE, zh.LANGUAGE)


def languages_of(text: str) -> list[Language]:
    """The languages whose script is in this normalised text."""
    return [language for language in LANGUAGES if language.script.search(text)]


def shows(signal: Signal, text: str) -> bool:
    """Whether this normalised text has a cue for `signal`."""
    return any(re.search(language.signals[signal], text, re.VERBOSE) for language in languages_of(text))
