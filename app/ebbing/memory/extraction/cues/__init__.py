"""Cues of form, as regular expressions: a file per language, the same names in each.

People mix languages in one message, so every cue is tried in all of them. A cue may run over several
lines; line breaks and the indentation after them are not part of it.
"""

import re
from functools import cache

from ebbing.memory.extraction.cues import en, ja, ko, zh

LANGUAGES = (en, ja, ko, zh)
# ASCII, so that \b falls between a Latin word and the Japanese or Chinese that touches it.
FLAGS = re.IGNORECASE | re.ASCII


def unwrap(source: str) -> str:
    return re.sub(r"\n *", "", source)


@cache
def cue(template: str) -> re.Pattern[str]:
    """Compile a pattern in which each `<NAME>` stands for that cue in any language."""

    def in_any_language(name: re.Match[str]) -> str:
        sources = [getattr(language, name[1]) for language in LANGUAGES if hasattr(language, name[1])]
        if not sources:
            raise KeyError(name[1])
        return "(?:" + "|".join(map(unwrap, sources)) + ")"

    return re.compile(re.sub(r"<([A-Z_]+)>", in_any_language, unwrap(template)), FLAGS)
