"""Adds ebbing's services to the services.yaml that ADK reads, keeping its entries and comments."""

import io
import shutil
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from ebbing.decoding import decode_text
from ebbing.errors import InputError

SCHEME = "ebbing"
CLASSES = {"memory": "ebbing.adk.EbbingMemoryService", "session": "ebbing.adk.EbbingSessionService"}
FILE_NAMES = ("services.yaml", "services.yml")


def register(folder: Path) -> tuple[Path, bool]:
    """The file, and whether it changed. An entry that has the scheme already is left as it is."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Give the one that holds your agents.")
    path = next((folder / name for name in FILE_NAMES if (folder / name).exists()), folder / FILE_NAMES[0])
    try:
        before = decode_text(path.read_bytes(), str(path)) if path.exists() else ""
        after = _with_services(before, path)
        if after != before:
            _replace(path.resolve(), after)
    except OSError as error:
        raise InputError(f"Can't update {path}: {error.strerror}.") from None
    return path, after != before


def _with_services(text: str, path: Path) -> str:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    document = _parsed(yaml, text, path)
    if document is None:  # empty, or only comments, which the parser drops
        document = _parsed(yaml, f"{text}\nservices:\n".lstrip(), path)
    services = (document.get("services") or []) if isinstance(document, dict) else None
    if not isinstance(services, list) or not all(isinstance(entry, dict) for entry in services):
        raise InputError(f"{path} should hold `services:` and a list of entries. It was left untouched.")
    taken = [entry.get("type") for entry in services if entry.get("scheme") == SCHEME]
    missing = [
        {"scheme": SCHEME, "type": kind, "class": name} for kind, name in CLASSES.items() if kind not in taken
    ]
    if not missing:
        return text
    services.extend(missing)
    document["services"] = services
    written = io.StringIO()
    yaml.dump(document, written)
    return written.getvalue()


def _parsed(yaml: YAML, text: str, path: Path) -> Any:
    try:
        return yaml.load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f" at line {mark.line + 1}" if mark else ""
        raise InputError(f"{path} is not valid YAML{where}. It was left untouched.") from None


def _replace(path: Path, text: str) -> None:
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_text(text, encoding="utf-8")
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
