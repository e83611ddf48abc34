"""Hands a text to the user's own editor, and takes it back."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from ebbing.errors import InputError

USUAL_EDITORS = ("notepad",) if sys.platform == "win32" else ("nano", "vi")


def edited(text: str) -> str:
    """Blocks until the editor ends. The file is in a private folder, deleted with any swap files."""
    chosen = os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()
    if not (editor := chosen or next(filter(shutil.which, USUAL_EDITORS), "")):
        raise InputError("No editor was found. Name one in the variable EDITOR.")
    in_ram = os.environ.get("XDG_RUNTIME_DIR", "")
    on_interrupt = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is meant for the editor
    try:
        with tempfile.TemporaryDirectory(dir=in_ram if os.access(in_ram, os.W_OK) else None) as folder:
            file = Path(folder, "ebbing.md")
            file.write_text(text, encoding="utf-8")
            if status := _run(editor, file):
                raise InputError(f"{editor} ended with status {status}, so the text is unchanged.")
            return file.read_text(encoding="utf-8-sig", errors="replace").rstrip("\n")
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"Can't edit with {editor}: {reason}. Check the variable EDITOR.") from None
    finally:
        signal.signal(signal.SIGINT, on_interrupt)


def _run(editor: str, file: Path) -> int:
    if sys.platform == "win32":
        return subprocess.call(f'{editor} "{file}"', shell=True)  # only the shell finds code.cmd
    return subprocess.call([*shlex.split(editor), file])
