"""The words that consolidation looks for, a file per language."""

import re

from ebbing.memory.consolidation.cues.brands import BRANDS
from ebbing.memory.consolidation.cues.chinese import CHINESE
from ebbing.memory.consolidation.cues.english import ENGLISH
from ebbing.memory.consolidation.cues.japanese import JAPANESE
from ebbing.memory.consolidation.cues.korean import KOREAN
from ebbing.memory.consolidation.cues.language import Language

__all__ = ["BRANDS", "Language", "language_of"]

LANGUAGES = (KOREAN, JAPANESE, CHINESE, ENGLISH)


def language_of(text: str) -> Language:
    """The first language whose script the text holds."""
    return next(language for language in LANGUAGES if re.search(language.script, text))
