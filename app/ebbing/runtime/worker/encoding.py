"""What the reader and any other embedder share in their process."""

import base64
import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ebbing.errors import ModelError
from ebbing.runtime.cores import thread_count

THREADS = min(thread_count(), 8)  # a model this small gains nothing from more
CHARACTERS_PER_TOKEN = 40  # at the very most; the rest of a huge text needn't be tokenised


@contextmanager
def loading(folder: str) -> Iterator[None]:
    gc.disable()  # loading makes a million lasting objects, and the collector would keep rereading them
    try:
        yield
    except Exception as error:  # each library has errors of its own
        reason = str(error).strip().partition("\n")[0].rstrip(".")
        raise ModelError(
            f"The embedder in {folder} does not load ({reason}). "
            "If it is damaged, remove that folder and run: ebbing models pull embedder"
        ) from None
    gc.freeze()
    gc.enable()


def readable(text: str, most_tokens: int) -> str:
    """Tokenizers refuse the lone surrogates that a bad paste can hold."""
    return re.sub("[\ud800-\udfff]", "?", text[: most_tokens * CHARACTERS_PER_TOKEN])


def pack(array: Any) -> tuple[tuple[int, ...], str]:
    """Its shape and bytes, for JSON."""
    floats = np.asarray(array, dtype=np.float32)
    return floats.shape, base64.b64encode(floats.tobytes()).decode()
