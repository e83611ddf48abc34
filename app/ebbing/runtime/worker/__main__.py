"""Serves one model over JSON lines on stdin and stdout.

A request is `{"id", "op", ...arguments}`. Its answers carry the same id, and the last has `done` or `error`.
The first request is `load`. Any other op is a method of what was loaded, called with a function to send
answers and an event that cancels it. `count` and `cancel` are handled at once; the rest take turns.
"""

import json
import os
import pkgutil
import queue
import signal
import sys
import threading
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from ebbing.errors import ModelError

INTERRUPTS = {"stream": ("warm", "complete"), "wipe": ("warm", "complete"), "warm": ("warm",)}


@dataclass(frozen=True, slots=True)
class Job:
    id: int
    op: str
    arguments: dict[str, Any]
    cancelled: threading.Event = field(default_factory=threading.Event)


class Server:
    def __init__(self) -> None:
        # Libraries get the null device: what they print must not look like an answer, and on Windows one
        # that so much as looks at stdin hangs while another thread reads it.
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        for descriptor in (0, 1):
            os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
        self._output_lock = threading.Lock()
        self._model: Any = None
        self._turns: queue.SimpleQueue[Job] = queue.SimpleQueue()
        self._unfinished: dict[int, Job] = {}

    def listen(self) -> None:
        """Ends the process when stdin closes, as it does however the parent dies."""
        try:
            for line in self._input:
                request = json.loads(line)
                self._accept(Job(request.pop("id"), request.pop("op"), request))
        finally:
            os._exit(0)

    def work(self) -> None:
        while True:
            self._answer(self._turns.get())

    def _accept(self, job: Job) -> None:
        for other in self._unfinished.copy().values():
            if other.id == job.id or other.op in INTERRUPTS.get(job.op, ()):
                other.cancelled.set()
                self._send(other.id, done=True)
        if job.op == "count":
            self._answer(job)
        elif job.op != "cancel":
            self._unfinished[job.id] = job
            self._turns.put(job)

    def _answer(self, job: Job) -> None:
        try:
            if not job.cancelled.is_set():
                self._run(job)
            self._send(job.id, done=True)
        except ModelError as error:
            self._send(job.id, error=str(error))
        except Exception as error:  # its message might quote the user
            self._send(job.id, error=f"The model failed ({type(error).__name__}). Try another model.")
        self._unfinished.pop(job.id, None)

    def _run(self, job: Job) -> None:
        if job.op == "load":
            self._model = _load(**job.arguments)
        else:
            getattr(self._model, job.op)(partial(self._send, job.id), job.cancelled, **job.arguments)

    def _send(self, request: int, **answer: object) -> None:
        with self._output_lock:
            self._output.write(json.dumps({"id": request, **answer}).encode() + b"\n")
            self._output.flush()


def _load(kind: str, **options: Any) -> object:
    try:
        model = pkgutil.resolve_name(f"ebbing.runtime.worker.{kind}")
    except (ImportError, OSError, RuntimeError) as error:
        raise ModelError(f"A library does not start ({error}). Install ebbing again.") from None
    return model(**options)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent to handle
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would hold the chat
    server = Server()
    threading.Thread(target=server.listen, daemon=True).start()
    server.work()


if __name__ == "__main__":
    main()
