"""How each family of models sets its thought apart from its reply."""

from typing import NamedTuple


class Marks(NamedTuple):
    opening: str
    closing: str
    reply_end: str = ""  # besides the end token


FINAL_CHANNEL = "<|end|><|start|>assistant<|channel|>final<|message|>"
MARKS = (
    Marks("<think>", "</think>"),  # Qwen, DeepSeek and most others
    Marks("[THINK]", "[/THINK]"),  # Mistral
    Marks("<|channel>thought", "<channel|>"),  # Gemma 4
    Marks("<|channel|>analysis<|message|>", FINAL_CHANNEL, "<|end|>"),  # gpt-oss
    Marks("<|channel|>commentary<|message|>", FINAL_CHANNEL, "<|end|>"),
    Marks("<|channel|>final", "<|message|>", "<|end|>"),  # a reply at once, after a header to drop
)
LONGEST_MARK = 64  # tokens
