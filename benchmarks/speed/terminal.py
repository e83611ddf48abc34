"""A program in a pseudo-terminal, typed at and watched as a person would. POSIX only."""

import fcntl
import itertools
import os
import pty
import random
import select
import struct
import subprocess
import sys
import termios
import time
from typing import Self

PATIENCE = 180  # seconds
BETWEEN_KEYS = (0.06, 0.16)  # seconds: a fast typist
_DICE = random.Random(0)
# Letters that nothing else draws, so that seeing one means that the key has reached the screen.
_LETTERS = itertools.cycle("бгджзилпфцчшщэюя")


class Terminal:
    def __init__(self, *arguments: str, **environment: str) -> None:
        self._screen, side = pty.openpty()
        fcntl.ioctl(side, termios.TIOCSWINSZ, struct.pack("4H", 30, 100, 0, 0))
        self.started = time.perf_counter()
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), side)
        variables = os.environ | {"TERM": "xterm-256color", **environment}
        self.process = subprocess.Popen(
            [sys.executable, *arguments], env=variables, start_new_session=True, **streams
        )
        os.close(side)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._screen)

    def type(self, keys: str) -> None:
        os.write(self._screen, keys.encode())

    def wait_for(self, text: str) -> None:
        seen = b""
        while text.encode() not in seen:
            if not select.select([self._screen], [], [], PATIENCE)[0]:
                raise TimeoutError(f"{text!r} never reached the screen")
            seen = seen[-200:] + os.read(self._screen, 65536)

    def watch(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            if select.select([self._screen], [], [], left)[0]:
                os.read(self._screen, 65536)

    def key_to_screen(self) -> float:
        """Type a letter, time it in milliseconds, and delete it again."""
        letter, start = next(_LETTERS), time.perf_counter()
        self.type(letter)
        self.wait_for(letter)
        took = (time.perf_counter() - start) * 1000
        self.watch(_DICE.uniform(*BETWEEN_KEYS))
        self.type("\x7f")
        self.watch(_DICE.uniform(*BETWEEN_KEYS))
        return took
