"""Messages to tokens, and tokens to bytes."""

import ctypes
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable

import llama_cpp

from ebbing.runtime.worker.template import PROBE, ChatTemplate, Messages

SPECIAL = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN
TAG = re.compile(r"<[|/]?\w[\w|:]*>|\[/?[A-Z_]+\]")


class Vocabulary:
    def __init__(self, model: llama_cpp.llama_model_p) -> None:
        vocab = llama_cpp.llama_model_get_vocab(model)
        assert vocab is not None
        self._vocab = vocab
        self._bos = llama_cpp.llama_vocab_bos(vocab)
        tokens = range(llama_cpp.llama_vocab_n_tokens(vocab))
        controls = {self._text(t) for t in tokens if llama_cpp.llama_vocab_get_attr(vocab, t) & SPECIAL}
        self._cut = secrets.token_hex(16)
        self._last: tuple[str, list[int]] = ("", [])  # a prompt is counted, and then sent
        self.template = ChatTemplate(
            (llama_cpp.llama_model_chat_template(model, None) or b"").decode(errors="replace"),
            bos=self._text(self._bos),
            eos=self._text(llama_cpp.llama_vocab_eos(vocab)),
            knows_chatml="<|im_start|>" in controls,
        )
        # A template's tags need not be control tokens: `<think>` and gpt-oss's `<|channel|>` are not.
        self._control_start = _first_characters({*controls, *TAG.findall(self.template.source)})

    def prompt(self, messages: Messages, *, thinking: bool = False) -> list[int]:
        return self._tokens(self.template.render(self._marked(messages), thinking=thinking))

    def start(self, messages: Messages, *, thinking: bool) -> list[int]:
        """What the prompt will begin with once the user adds a message, which many templates require."""
        coming = secrets.token_hex(16)
        chat = [*self._marked(messages), {"role": "user", "content": coming}]
        start = self.template.render(chat, thinking=thinking).partition(coming)[0]
        return self._tokens(start)[:-1]  # the last token may merge with the message

    def cue_length(self, thinking: bool) -> int:
        """The tokens that follow the last message to call for a reply, and one that may merge with them."""
        cued, plain = (self.template.render(PROBE, for_reply=cue, thinking=thinking) for cue in (True, False))
        return max(len(self.tokenise(cued)) - len(self.tokenise(plain)), 0) + 1

    def wipe(self) -> None:
        self._last = ("", [])

    def piece(self, token: int, *, controls: bool = False) -> bytes:
        size = -llama_cpp.llama_token_to_piece(self._vocab, llama_cpp.llama_token(token), b"", 0, 0, controls)
        buffer = ctypes.create_string_buffer(size)
        llama_cpp.llama_token_to_piece(self._vocab, llama_cpp.llama_token(token), buffer, size, 0, controls)
        return buffer.raw

    def ends_reply(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocab, token))

    def tokenise(self, text: str) -> list[int]:
        raw = text.encode(errors="replace")
        room = 3 * len(raw) + 8  # SentencePiece may spell a space with three bytes
        tokens = (llama_cpp.llama_token * room)()
        count = llama_cpp.llama_tokenize(self._vocab, raw, len(raw), tokens, room, False, True)
        return list(tokens[:count])

    def _marked(self, messages: Messages) -> Messages:
        """Only the template can write control tokens.

        One that is spelled out in a message is cut after its first character, and the two sides are
        tokenised apart. A prompt without any is tokenised in one piece.
        """
        return [
            {"role": m["role"], "content": self._control_start.sub(rf"\g<0>{self._cut}", m["content"])}
            for m in messages
        ]

    def _tokens(self, text: str) -> list[int]:
        known, tokens = self._last
        if text != known:
            tokens = [token for part in text.split(self._cut) for token in self.tokenise(part)]
            self._last = text, tokens
        lacks_bos = llama_cpp.llama_vocab_get_add_bos(self._vocab) and tokens[:1] != [self._bos]
        return [self._bos, *tokens] if lacks_bos else tokens

    def _text(self, token: int) -> str:
        raw = llama_cpp.llama_vocab_get_text(self._vocab, token) if token >= 0 else b""
        return raw.decode(errors="replace")


def _first_characters(words: Iterable[str]) -> re.Pattern[str]:
    """Matches the first character of any of the words, wherever the rest of it follows."""
    endings = defaultdict(list)
    for word in filter(None, words):
        endings[re.escape(word[0])].append(re.escape(word[1:]))
    return re.compile("|".join(f"{first}(?={'|'.join(rest)})" for first, rest in endings.items()) or "(?!)")
