"""Where ebbing keeps things, and the settings file."""

import difflib
import os
import reprlib
import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import platformdirs

from ebbing.decoding import decode_text
from ebbing.errors import InputError, SettingsError
from ebbing.memory.forgetting import MODES, Mode
from ebbing.memory.topics import Topics

DEFAULT_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
FILE_NAME = "settings.toml"
TEMPLATES = "templates"
MODEL_SETTINGS = (
    "model",
    "context_size",
    "temperature",
    "reply_tokens",
    "thinking",
    "thinking_tokens",
    "gpu_layers",
    "threads",
)

Home = str | os.PathLike[str] | None


@dataclass(frozen=True, slots=True)
class Settings:
    model: str = ""  # a listed name or a GGUF's path; empty until one is chosen
    context_size: int = 4096
    temperature: float | Literal["auto"] = "auto"  # as the model's makers advise
    reply_tokens: int = 512
    thinking: bool = False  # where the model's template leaves the choice
    thinking_tokens: int = 1024
    gpu_layers: int = -1  # all of them, when the llama.cpp build has a GPU backend
    threads: int = 0  # the cores that the process may use
    embedder: str = DEFAULT_EMBEDDER
    forgetting: Mode = "gentle"
    erase_after_days: int = 0  # never
    lock_after_minutes: int = 0  # never
    recall_count: int = 5
    persona: str = "default"
    reflect_when_idle: bool = True
    theme: str = "dark"
    topics: Mapping[str, str] = field(default_factory=dict)
    topics_off: tuple[str, ...] = ()
    system_prompt: str = ""  # takes the persona's place for one run; not a key of the file

    @property
    def topic_set(self) -> Topics:
        return Topics(self.topics, frozenset(self.topics_off))


Rule = tuple[str, Callable[[Any], bool]]


def _whole(least: int) -> Rule:
    return f"a whole number of {least} or more", lambda value: type(value) is int and value >= least


def _one_of(*choices: str) -> Rule:
    return "one of " + ", ".join(f'"{choice}"' for choice in choices), lambda value: value in choices


def _is_text(value: object) -> bool:
    return isinstance(value, str) and bool(value.strip())


_SWITCH: Rule = ("true or false", lambda value: isinstance(value, bool))
RULES: dict[str, Rule] = {
    "model": ("a model's name or path, in quotes", lambda value: isinstance(value, str)),
    "context_size": _whole(512),
    "temperature": (
        'a number from 0 to 2, or "auto"',
        lambda value: value == "auto" or (type(value) in (int, float) and 0 <= value <= 2),
    ),
    "reply_tokens": _whole(1),
    "thinking": _SWITCH,
    "thinking_tokens": _whole(0),
    "gpu_layers": _whole(-1),
    "threads": _whole(0),
    "embedder": ("a model's name or folder, in quotes", _is_text),
    "forgetting": _one_of(*MODES),
    "erase_after_days": (  # more days would reach back past the year 1
        "a whole number from 0 (never) to 700000",
        lambda value: type(value) is int and 0 <= value <= 700_000,
    ),
    "lock_after_minutes": _whole(0),
    "recall_count": _whole(1),
    "persona": ("a persona's name, in quotes", _is_text),
    "reflect_when_idle": _SWITCH,
    "theme": _one_of("dark", "light"),
    "topics": (
        'a table of label = "description"',
        lambda value: isinstance(value, dict) and all(map(_is_text, [*value, *value.values()])),
    ),
    "topics_off": ("a list of topics", lambda value: isinstance(value, list) and all(map(_is_text, value))),
}


def expanded(path: str | os.PathLike[str]) -> Path:
    """A path that the user gave, with its ~ spelled out."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"{reprlib.repr(path)} is not a path.")
    try:
        return Path(path).expanduser()
    except RuntimeError:
        raise InputError(f"Can't find {path}: {Path(path).parts[0]} is no user's home folder.") from None


def data_folder(home: Home = None) -> Path:
    if home is None or home == "":
        home = os.environ.get("EBBING_HOME") or platformdirs.user_data_path("ebbing", False)
    return expanded(home).absolute()


def settings_folder(home: Home = None) -> Path:
    """A chosen home holds its own settings; otherwise they are where the platform keeps them."""
    folder = data_folder(home)
    is_default = folder == platformdirs.user_data_path("ebbing", False)
    return platformdirs.user_config_path("ebbing", False) if is_default else folder


def load_settings(home: Home = None) -> Settings:
    path = settings_folder(home) / FILE_NAME
    values = _parse(_read(path), path)
    if model := os.environ.get("EBBING_MODEL"):
        values["model"] = model
    return Settings(**values)


def save_settings(home: Home = None, **changes: object) -> None:
    """Change some keys, keeping the file's comments and order."""
    import tomlkit

    path = settings_folder(home) / FILE_NAME
    before = _read(path)
    _parse(before, path)
    document = tomlkit.parse(before)
    document.update(changes)
    text = tomlkit.dumps(document)
    _parse(text, path)
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft = path.with_suffix(".new")
        draft.write_text(text, encoding="utf-8")
        draft.replace(path)
    except OSError as error:
        raise SettingsError(f"Can't write {path}: {error.strerror}.") from None


def _read(path: Path) -> str:
    try:
        return decode_text(path.read_bytes(), str(path))
    except (FileNotFoundError, NotADirectoryError):
        return ""
    except OSError as error:
        raise SettingsError(f"Can't read {path}: {error.strerror}.") from None


def _parse(text: str, path: Path) -> dict[str, Any]:
    try:
        values = tomllib.loads(text)
    except RecursionError:
        raise SettingsError(f"{path} is nested too deeply to read.") from None
    except ValueError as error:
        hint = " Put a Windows path in 'single quotes'." if "\\" in text else ""
        raise SettingsError(f"{path} is not valid TOML: {error}.{hint}") from None
    for key, value in values.items():
        if key not in RULES:
            close = difflib.get_close_matches(key, RULES, n=1)
            hint = f"Did you mean `{close[0]}`?" if close else "The keys are: " + ", ".join(RULES) + "."
            raise SettingsError(f"{path}: unknown key `{key}`. {hint}")
        expected, holds = RULES[key]
        if not holds(value):
            raise SettingsError(f"{path}: `{key}` must be {expected}, not {reprlib.repr(value)}.")
    values["topics_off"] = tuple(values.get("topics_off", ()))
    labels = Topics(values.get("topics", {})).labels
    if unknown := [label for label in values["topics_off"] if label not in labels]:
        raise SettingsError(f"{path}: `topics_off` names {unknown[0]!r}; the topics are {', '.join(labels)}.")
    return values
