"""Where model files are kept. They are shared by every home and profile."""

import os
from collections.abc import Collection
from pathlib import Path

import platformdirs

from ebbing.runtime.advice import AdvisedError
from ebbing.settings import expanded

CHECKOUT = Path(__file__).resolve().parents[3]
READER = Path(__file__).with_name("reader")  # its weights ship in the package
DAMAGED_READER = f"The weights in {READER} are missing or damaged. Install ebbing again."
EMBEDDER_PARTS = (  # one file of each line
    {"config.json"},
    {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin"},
    {"tokenizer.json", "vocab.txt", "vocab.json", "spiece.model", "sentencepiece.bpe.model"},
)


def models_folder() -> Path:
    """Where downloads go."""
    if chosen := os.environ.get("EBBING_MODELS_DIR"):
        return expanded(chosen).absolute()
    return platformdirs.user_cache_path("ebbing", False) / "models"


def gguf_folders() -> list[Path]:
    in_checkout = (CHECKOUT / "app" / "ebbing").is_dir()
    return [models_folder(), CHECKOUT / "models"] if in_checkout else [models_folder()]


def embedder_repository(name: str) -> str:
    """A bare name means one of sentence-transformers' own models, as it does in that library."""
    return name if "/" in name else f"sentence-transformers/{name}"


def embedder_place(models: Path, name: str) -> Path:
    """Where a models folder keeps an embedder, be `name` a repository or a folder on another machine."""
    parts = embedder_repository(name.replace("\\", "/")).rstrip("/").split("/")
    return models / "embedders" / "--".join(parts[-2:]).replace(":", "")


def find_embedder(name: str) -> Path | None:
    places = (as_path(name), embedder_place(models_folder(), name), _in_hugging_face_cache(name))
    return next((place for place in places if place and _holds_embedder(place)), None)


def require_embedder(name: str) -> Path:
    if folder := find_embedder(name):
        return folder
    raise AdvisedError(f"The embedder {name} is not on this machine.", "Run: ebbing models pull embedder")


def as_path(text: str) -> Path:
    """A path as people paste it: perhaps in quotes, perhaps starting with ~."""
    return Path(os.path.expanduser(text.strip().strip("\"'"))).absolute()  # noqa: PTH111  Path's can raise


def is_whole_embedder(files: Collection[str]) -> bool:
    return all(not choices.isdisjoint(files) for choices in EMBEDDER_PARTS)


def _holds_embedder(folder: Path) -> bool:
    try:
        return is_whole_embedder({file.name for file in folder.iterdir() if file.exists()})
    except (OSError, ValueError):
        return False


def hugging_face_cache() -> Path:
    """Worked out by hand: importing huggingface_hub would slow every start."""
    home = os.environ.get("HF_HOME") or f"{os.environ.get('XDG_CACHE_HOME') or '~/.cache'}/huggingface"
    return as_path(os.environ.get("HF_HUB_CACHE") or f"{home}/hub")


def _in_hugging_face_cache(name: str) -> Path | None:
    repository = hugging_face_cache() / ("models--" + embedder_repository(name).replace("/", "--"))
    try:
        snapshot = repository / "snapshots" / (repository / "refs" / "main").read_text().strip()
    except (OSError, ValueError):
        return None
    return snapshot if (snapshot / "modules.json").exists() else None  # other programs fetch only the network
