"""Messages to tokens, and tokens to bytes."""

import ctypes
import re
import secrets
from collections import defaultdict
from collections.abc import Iterable

import llama_cpp

from ebbing.runtime.worker.template import ChatTemplate, Messages

SPECIAL = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_UNKNOWN


class Vocabulary:
    def __init__(self, model: llama_cpp.llama_model_p) -> None:
        vocab = llama_cpp.llama_model_get_vocab(model)
        assert vocab is not None
        self._vocab = vocab
        self._bos = llama_cpp.llama_vocab_bos(vocab)
        tokens = range(llama_cpp.llama_vocab_n_tokens(vocab))
        controls = {self._text(t) for t in tokens if llama_cpp.llama_vocab_get_attr(vocab, t) & SPECIAL}
        self._control_start = _first_characters(controls)
        self._cut = secrets.token_hex(16)
        self._last: tuple[str, list[int]] = ("", [])  # a prompt is counted, and then sent
        self.template = ChatTemplate(
            (llama_cpp.llama_model_chat_template(model, None) or b"").decode(errors="replace"),
            bos=self._text(self._bos),
            eos=self._text(llama_cpp.llama_vocab_eos(vocab)),
            knows_chatml="<|im_start|>" in controls,
        )

    def prompt(self, messages: Messages, *, for_reply: bool = True, may_think: bool = True) -> list[int]:
        """Only the template can write control tokens.

        One that is spelled out in a message is cut after its first character, and the two sides are
        tokenised apart. A prompt without any is tokenised in one piece.
        """
        marked = [
            {"role": m["role"], "content": self._control_start.sub(rf"\g<0>{self._cut}", m["content"])}
            for m in messages
        ]
        text = self.template.render(marked, for_reply=for_reply, may_think=may_think)
        known, tokens = self._last
        if text != known:
            tokens = [token for part in text.split(self._cut) for token in self._tokenise(part)]
            self._last = text, tokens
        lacks_bos = llama_cpp.llama_vocab_get_add_bos(self._vocab) and tokens[:1] != [self._bos]
        return [self._bos, *tokens] if lacks_bos else tokens

    def wipe(self) -> None:
        self._last = ("", [])

    def piece(self, token: int) -> bytes:
        size = -llama_cpp.llama_token_to_piece(self._vocab, llama_cpp.llama_token(token), b"", 0, 0, False)
        buffer = ctypes.create_string_buffer(size)
        llama_cpp.llama_token_to_piece(self._vocab, llama_cpp.llama_token(token), buffer, size, 0, False)
        return buffer.raw

    def ends_reply(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocab, token))

    def _tokenise(self, text: str) -> list[int]:
        raw = text.encode(errors="replace")
        room = 3 * len(raw) + 8  # SentencePiece may spell a space with three bytes
        tokens = (llama_cpp.llama_token * room)()
        count = llama_cpp.llama_tokenize(self._vocab, raw, len(raw), tokens, room, False, True)
        return list(tokens[:count])

    def _text(self, token: int) -> str:
        return (
            llama_cpp.llama_vocab_get_text(self._vocab, token).decode(errors="replace") if token >= 0 else ""
        )


def _first_characters(words: Iterable[str]) -> re.Pattern[str]:
    """Matches the first character of any of the words, wherever the rest of it follows."""
    endings = defaultdict(list)
    for word in filter(None, words):
        endings[re.escape(word[0])].append(re.escape(word[1:]))
    return re.compile("|".join(f"{first}(?={'|'.join(rest)})" for first, rest in endings.items()) or "(?!)")
