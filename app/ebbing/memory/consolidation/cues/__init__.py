"""The words that consolidation looks for, a file per language."""

from ebbing.memory.consolidation.cues.brands import BRANDS
from ebbing.memory.consolidation.cues.chinese import CHINESE
from ebbing.memory.consolidation.cues.english import ENGLISH
from ebbing.memory.consolidation.cues.japanese import JAPANESE
from ebbing.memory.consolidation.cues.korean import KOREAN
from ebbing.memory.consolidation.cues.language import Language

__all__ = ["BRANDS", "LANGUAGES", "Language"]

LANGUAGES = (KOREAN, JAPANESE, CHINESE, ENGLISH)  # a text's language is the first whose script it holds
