"""Cues of form, as regular expressions: a file per language, each with the names that it needs.

People mix languages in one message, so every cue is tried in all of them. A cue may run over several
lines; line breaks and the indentation after them are not part of it.
"""

import re
from functools import cache

from ebbing.memory.extraction.cues import en, ja, ko, zh

LANGUAGES = (en, ja, ko, zh)
# ASCII, so that \b falls between a Latin word and the Japanese or Chinese that touches it.
# \W still means no letter of any script, and so can't stand inside square brackets.
FLAGS = re.IGNORECASE | re.ASCII


def _expanded(template: str) -> str:
    return re.sub(r"<([A-Z_]+)>", lambda name: _in_any_language(name[1]), re.sub(r"\n *", "", template))


def _in_any_language(name: str) -> str:
    sources = [getattr(language, name) for language in LANGUAGES if hasattr(language, name)]
    if not sources:
        raise KeyError(name)
    return "(?:" + "|".join(map(_expanded, sources)) + ")"


@cache
def cue(template: str) -> re.Pattern[str]:
    """Compile a pattern in which each `<NAME>` stands for that cue in any language."""
    return re.compile(_expanded(template).replace(r"\W", r"(?u:\W)"), FLAGS)
