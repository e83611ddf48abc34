"""Runs `ebbing` inside the test's process, which spares each call the loading of the models."""

import io
import json
import sys
from dataclasses import dataclass


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


def run_here(arguments, answer, monkeypatch, capsys):
    from ebbing.cli import main

    capsys.readouterr()
    monkeypatch.setattr(sys, "argv", ["ebbing", *map(str, arguments)])
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(answer.encode()), encoding="utf-8"))
    code = 0
    try:
        main()
    except SystemExit as stopped:
        code = stopped.code or 0
    return Outcome(code, *capsys.readouterr())
