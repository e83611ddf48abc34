"""Loads the weights of recall's subject tagger, which ship in the package."""

from functools import cache
from importlib.resources import files

from safetensors import SafetensorError
from safetensors.numpy import load

from ebbing.errors import ModelError
from ebbing.memory.ranking import Tagger
from ebbing.settings import DEFAULT_EMBEDDER

WEIGHTS = files("ebbing.runtime") / "tagger.safetensors"


@cache
def load_tagger(embedder: str) -> Tagger | None:
    """The tagger for that embedder's vectors, if there is one."""
    if embedder != DEFAULT_EMBEDDER:
        return None
    try:
        return Tagger(load(WEIGHTS.read_bytes()))
    except (OSError, SafetensorError):
        raise ModelError(f"{WEIGHTS} is missing or damaged. Install ebbing again.") from None
