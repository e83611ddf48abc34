"""Rules of the design that import-linter can't see."""

import ast
from collections import Counter
from pathlib import Path

import ebbing

PACKAGE = Path(ebbing.__file__).parent


def nodes():
    for path in PACKAGE.rglob("*.py"):
        yield from ((path.relative_to(PACKAGE), node) for node in ast.walk(ast.parse(path.read_bytes())))


def test_no_front_end_reaches_past_the_bank():
    reaches = [
        f"{path}:{node.lineno}"
        for path, node in nodes()
        if isinstance(node, ast.Attribute)
        and node.attr in ("store", "cache")
        and ast.unparse(node.value) != "functools"
        and path.parts[0] not in ("bank", "admin", "store")
    ]
    assert reaches == []


def test_the_app_and_the_chat_leave_the_tables_to_the_bank():
    reaches = {
        path.as_posix()
        for path, node in nodes()
        if isinstance(node, ast.Attribute) and node.attr == "tables" and path.parts[0] in ("tui", "chat")
    }
    assert reaches <= {"chat/prompt.py"}


def test_no_two_classes_share_a_name():
    """A message class inside a widget also goes by the name of its widget, so it is left out."""
    names = Counter(n.name for _, n in nodes() if isinstance(n, ast.ClassDef) and n.col_offset == 0)
    assert [name for name, count in names.items() if count > 1] == []
