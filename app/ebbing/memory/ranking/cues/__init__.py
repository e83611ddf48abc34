"""What recall knows of each language, a file per language."""

from ebbing.memory.ranking.cues import en, ja, ko, zh
from ebbing.memory.ranking.cues.language import Language, Signal, pattern

LANGUAGES = (en.LANGUAGE, ja.LANGUAGE, ko.LANGUAGE, zh.LANGUAGE)

__all__ = ["LANGUAGES", "Language", "languages_of", "pattern", "shows"]


def languages_of(text: str) -> list[Language]:
    """The languages whose script is in this normalised text."""
    if text.isascii():
        return [en.LANGUAGE]
    return [language for language in LANGUAGES if language.script.search(text)]


def shows(signal: Signal, text: str) -> bool:
    """Whether this normalised text has a cue for `signal`."""
    return any(pattern(language.signals[signal]).search(text) for language in languages_of(text))
