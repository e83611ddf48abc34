"""Writes one reply: first its thought, however the model marks that, and then its words."""

import codecs
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

from ebbing.runtime.worker.context import Context
from ebbing.runtime.worker.endings import until_loop, until_text
from ebbing.runtime.worker.sampling import Sampling
from ebbing.runtime.worker.thought_marks import LONGEST_MARK, MARKS, Marks
from ebbing.runtime.worker.vocabulary import Vocabulary


@dataclass
class Reply:
    context: Context  # which holds the prompt
    vocabulary: Vocabulary
    sampling: Sampling
    cancelled: threading.Event
    words: Iterable[str] = ()  # known once `thought` has been read to its end
    _written: list[int] = field(default_factory=list)

    def thought(self, prompt: list[int], *, thinking_tokens: int, reply_tokens: int) -> Iterator[str]:
        """A thought that outruns its budget, loops or breaks off is closed here, so that words follow."""
        tokens = self._tokens()
        marks, start = self._opening(prompt, tokens)
        stop = self.vocabulary.template.stop_text
        if marks is None:
            self.words = until_text(self._texts(islice(chain(self._written[:], tokens), reply_tokens)), stop)
            return
        closing = self.vocabulary.tokenise(marks.closing)
        room = self.context.size - len(prompt) - len(self._written) - len(closing)
        budget = max(0, min(thinking_tokens, room - min(reply_tokens, room // 2)))
        thought = chain([start], self._texts(islice(tokens, budget), controls=True))
        rest = yield from until_text(thought, marks.closing)
        if rest is None and room > 0:
            self.context.evaluate([*prompt, *self._written, *closing], self.cancelled)
            tokens = self._tokens()
        if rest is not None or room > 0:
            words = chain([rest or ""], self._texts(islice(tokens, reply_tokens)))
            self.words = until_text(words, stop or marks.reply_end)

    def _opening(self, prompt: list[int], tokens: Iterator[int]) -> tuple[Marks | None, str]:
        """The marks of the thought that the template or the first tokens open, and its text so far."""
        prompt_end = "".join(self._texts(prompt[-LONGEST_MARK:], controls=True)).rstrip()
        if opened := next((marks for marks in MARKS if prompt_end.endswith(marks.opening)), None):
            return opened, ""
        text = ""
        for piece in self._texts(islice(tokens, LONGEST_MARK), controls=True):
            text = (text + piece).lstrip()
            if opened := next((marks for marks in MARKS if text.startswith(marks.opening)), None):
                return opened, text.removeprefix(opened.opening)
            if not any(marks.opening.startswith(text) for marks in MARKS):
                break
        return None, ""

    def _tokens(self) -> Iterator[int]:
        for token in until_loop(self.context.sample(self.sampling, self.cancelled)):
            if self.vocabulary.ends_reply(token):
                return
            self._written.append(token)
            yield token

    def _texts(self, tokens: Iterable[int], *, controls: bool = False) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")  # a character may span tokens
        return (decoder.decode(self.vocabulary.piece(token, controls=controls)) for token in tokens)
