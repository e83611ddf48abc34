"""Separates a model's `<think>` text from its reply, as the pieces arrive."""

from collections.abc import Iterator

from ebbing.chat.steps import Thought, Words

OPEN, CLOSE = "<think>", "</think>"


class ThinkingFilter:
    def __init__(self) -> None:
        self._raw = ""
        self._sent: dict[type[Thought | Words], str] = {Thought: "", Words: ""}

    @property
    def reply(self) -> str:
        return self._split(self._raw)[1].strip()

    def feed(self, piece: str) -> Iterator[Thought | Words]:
        self._raw += piece
        return self._news(_without_half_tag(self._raw))

    def finish(self) -> Iterator[Thought | Words]:
        return self._news(self._raw)

    def _news(self, raw: str) -> Iterator[Thought | Words]:
        for kind, text in zip(self._sent, self._split(raw), strict=True):
            if new := text[len(self._sent[kind]) :]:
                self._sent[kind] = text
                yield kind(new)

    @staticmethod
    def _split(raw: str) -> tuple[str, str]:
        """Only a reply that opens with the tag thinks: further in, it is something being talked about."""
        raw = raw.lstrip()
        if not raw.startswith(OPEN):
            return "", raw
        thought, _, words = raw.removeprefix(OPEN).partition(CLOSE)
        return thought.lstrip(), words.lstrip()


def _without_half_tag(raw: str) -> str:
    start = raw.rfind("<", -len(CLOSE))
    tail = raw[start:]
    is_half = start >= 0 and any(tag.startswith(tail) and tag != tail for tag in (OPEN, CLOSE))
    return raw[:start] if is_half else raw
