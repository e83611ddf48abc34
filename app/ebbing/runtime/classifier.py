"""Loads the fact classifier's weights, which ship in the package."""

from functools import cache
from importlib.resources import files

from safetensors import SafetensorError
from safetensors.numpy import load

from ebbing.errors import ModelError
from ebbing.memory.extraction import Classifier

WEIGHTS = files("ebbing.runtime") / "classifier.safetensors"


@cache
def load_classifier() -> Classifier:
    try:
        return Classifier(load(WEIGHTS.read_bytes()))
    except (OSError, SafetensorError):
        raise ModelError(f"{WEIGHTS} is missing or damaged. Install ebbing again.") from None
