"""Recognises "forget that …"."""

from ebbing.memory.extraction.cues import LANGUAGES, cue

LONGEST_REQUEST = 300


def forget_request(text: str) -> str | None:
    """What the user asks to have forgotten, or None if the message asks no such thing."""
    text = text.strip()
    if len(text) > LONGEST_REQUEST:
        return None
    for language in LANGUAGES:
        asked = cue(r"(?:<SHIFT>\W*|<FILLER>\W*)*" + language.FORGET + r"[\s.!?。！？]*").fullmatch(text)
        if asked and not cue("<NOTHING_IN_PARTICULAR>").fullmatch(asked["what"].strip()):
            return asked["what"].strip()
    return None
