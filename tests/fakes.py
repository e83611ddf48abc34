"""A scripted chat model, for prompt logic and UI states. The main paths use the real starter."""

import copy
import re

from ebbing.runtime.chat_model import Thought


class FakeModel:
    """Replies with `replies` in turn, then repeats the last. A reply may be a function of the prompt,
    an exception to raise, or an iterable of pieces. A text may open with a <think>.
    A word counts as a token."""

    name = "fake"
    last_evaluated = 0

    def __init__(self, *replies, context_size=4096):
        self.replies = list(replies) or ["Noted."]
        self.context_size = context_size
        self.prompts = []
        self.read_ahead = []
        self.wipes = 0

    @property
    def prompt_text(self):
        return "\n".join(message["content"] for message in self.prompts[-1])

    def count(self, messages):
        return sum(4 + len(message["content"].split()) for message in messages)

    def stream(self, messages, *, stop=None):
        assert self.count(messages) < self.context_size
        self.prompts.append(copy.deepcopy(list(messages)))
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(messages) if callable(reply) else reply
        if isinstance(reply, Exception):
            raise reply
        for piece in _pieces(reply) if isinstance(reply, str) else reply:
            if stop and stop.is_set():
                return
            yield piece

    def complete(self, messages, *, max_tokens):
        return "".join(piece for piece in self.stream(messages) if isinstance(piece, str))

    def wipe(self):
        self.wipes += 1

    def load(self):
        pass

    def warm(self, messages, *, stop=None):
        self.read_ahead.append(copy.deepcopy(list(messages)))

    def close(self):
        pass


def _pieces(reply):
    if reply.startswith("<think>"):
        thought, _, reply = reply.removeprefix("<think>").partition("</think>")
        yield Thought(thought)
    yield from re.findall(r"\s*\S+", reply.lstrip())
