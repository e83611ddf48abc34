"""The chat models that ebbing can fetch, and those already on this machine."""

import re
from dataclasses import dataclass
from pathlib import Path

from ebbing.errors import ModelError
from ebbing.runtime.advice import AdvisedError
from ebbing.runtime.gguf_file import check_gguf
from ebbing.runtime.locations import as_path, find_embedder, gguf_folders
from ebbing.settings import DEFAULT_EMBEDDER

DEFAULT_MODEL = "qwen3-4b"
STARTER = "starter"
PART = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)")  # a large model may be split over several files


@dataclass(frozen=True, slots=True)
class CatalogueEntry:
    name: str
    title: str
    size: int  # bytes on disk
    note: str
    repository: str
    file: str
    converted: bool = False  # the repository holds safetensors, and the GGUF is written here


@dataclass(frozen=True, slots=True)
class LocalModel:
    name: str
    path: Path
    size: int


CATALOGUE = (  # best first
    CatalogueEntry(
        DEFAULT_MODEL,
        "Qwen3 4B Instruct 2507",
        2_497_281_120,
        "The default. Multilingual; best with 8 GB of RAM.",
        "unsloth/Qwen3-4B-Instruct-2507-GGUF",
        "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
    ),
    CatalogueEntry(
        "qwen2.5-1.5b",
        "Qwen2.5 1.5B Instruct",
        1_117_320_736,
        "Multilingual, for slower machines.",
        "Qwen/Qwen2.5-1.5B-Instruct-GGUF",
        "qwen2.5-1.5b-instruct-q4_k_m.gguf",
    ),
    CatalogueEntry(
        STARTER,
        "SmolLM2 360M Instruct",
        386_404_512,
        "Small and quick. English only, and often wrong. A 726 MB download.",
        "HuggingFaceTB/SmolLM2-360M-Instruct",
        "SmolLM2-360M-Instruct-Q8_0.gguf",
        converted=True,
    ),
)


def catalogue_entry(name: str) -> CatalogueEntry | None:
    return next((entry for entry in CATALOGUE if entry.name == name.strip().lower()), None)


def model_name(path: Path) -> str:
    return next((entry.name for entry in CATALOGUE if entry.file == path.name), path.stem)


def model_files(path: Path) -> list[Path]:
    """The file itself, or every part of a split model."""
    if part := PART.search(path.name):
        numbers = range(1, int(part[2]) + 1)
        return [path.with_name(PART.sub(f"-{number:05}-of-{part[2]}", path.name)) for number in numbers]
    return [path]


def local_models() -> list[LocalModel]:
    """The GGUFs on this machine, best first. Any that the user brought outranks the starter."""
    found: dict[str, LocalModel] = {}
    for folder in gguf_folders():
        for path in filter(_is_model, sorted(folder.glob("*"))):
            size = sum(file.stat().st_size for file in model_files(path) if file.exists())
            found.setdefault(model_name(path), LocalModel(model_name(path), path, size))
    return sorted(found.values(), key=lambda m: (m.name != DEFAULT_MODEL, m.name == STARTER, -m.size))


def find_model(name_or_path: str) -> Path:
    """The checked file of a model. An empty name means the best one present."""
    if not name_or_path.strip():
        return _best_model()
    path = _locate(name_or_path.strip())
    entry = catalogue_entry(model_name(path))
    for file in model_files(path):
        check_gguf(file, entry.name if entry else "")
    return path


def embedder_is_ready(name: str = DEFAULT_EMBEDDER) -> bool:
    return find_embedder(name) is not None


def _is_model(path: Path) -> bool:
    is_companion = path.name.startswith(".") or "mmproj" in path.name or model_files(path)[:1] != [path]
    return path.suffix.lower() == ".gguf" and not is_companion and path.is_file()


def _best_model() -> Path:
    faults = []
    for model in local_models():
        try:
            return find_model(str(model.path))
        except ModelError as fault:
            faults.append(fault)
    if faults:
        raise faults[0]
    raise AdvisedError(
        "There is no chat model yet.",
        f"Run: ebbing models pull {DEFAULT_MODEL} (or, for a small one: ebbing models pull {STARTER})",
    )


def _locate(text: str) -> Path:
    for model in local_models():
        if text.lower() in (model.name.lower(), model.path.name.lower()):
            return model.path
    if entry := catalogue_entry(text):
        raise AdvisedError(f"{entry.name} is not downloaded yet.", f"Run: ebbing models pull {entry.name}")
    path = as_path(text)
    try:
        is_folder, exists = path.is_dir(), path.exists()
    except OSError as error:
        raise ModelError(f"Can't read {path}: {error.strerror}.") from None
    if is_folder:
        raise ModelError(f"{path} is a folder. Give the path of a .gguf file.")
    if not exists and not re.search(r"[/\\]|\.gguf$", text):
        raise AdvisedError(f"There is no model called {text!r}.", "Run: ebbing models list")
    return path
