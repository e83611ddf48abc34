"""Cuts a message into stretches that the embedder can read whole."""

import re
import textwrap

from ebbing.memory.ranking.words import CJK, sentences

PIECE = 400  # letters that fit in the embedder's 128 tokens; a CJK character counts as three

_WIDE = re.compile(f"[{CJK}]")


def pieces(text: str) -> list[str]:
    """What to embed for an event: runs of its sentences, without the marks of forgotten words."""
    found: list[str] = []
    for sentence in sentences(re.sub("░+", " ", text)):
        if not any(map(str.isalnum, sentence)):
            continue
        for part in textwrap.wrap(sentence, PIECE * len(sentence) // _size(sentence)):
            if found and _size(found[-1]) + _size(part) < PIECE:
                found[-1] += f" {part}"
            else:
                found.append(part)
    return found


def _size(text: str) -> int:
    return len(text) + 2 * len(_WIDE.findall(text))
