"""Starting an outside process, talking to it, and ending it."""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from tilewright._engine.outside import serve

_PROGRAM = f"import sys; sys.path[:] = sys.argv[1:]; import {serve.__name__} as s; s.main()"

# One process for each solver waits for its next use, which saves importing that again.
_idle: dict[tuple[int, str], "subprocess.Popen[bytes]"] = {}  # by the process that owns it


class OutsideError(Exception):
    """The solver could not start, ran out of memory, or gave a wrong answer."""


class Process:
    """One thread at a time asks. Any thread may close it, which makes a waiting `ask` fail."""

    def __init__(self, solver: str, is_small: bool) -> None:
        self._key, self._is_small = (os.getpid(), solver), is_small
        self._child: subprocess.Popen[bytes] | None = None
        self._lock, self._is_busy, self._is_closed = threading.Lock(), False, False

    def make(self, *arguments: Any) -> None:
        list(self.ask(serve.MAKE, self._key[1], *arguments))

    def ask(self, method: str, *arguments: Any) -> Iterator[tuple[Any, ...]]:
        """Call a method of the solver, and yield what it reports."""
        child = self._claim()
        assert child.stdin and child.stdout
        try:
            pickle.dump((method, arguments), child.stdin)
            child.stdin.flush()
            while (answer := pickle.load(child.stdout))[0] == serve.PART:
                yield answer[1]
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise OutsideError("its process ended") from None
        if answer[0] == serve.FAULT:
            raise OutsideError(answer[1])
        self._is_busy = False

    def _claim(self) -> "subprocess.Popen[bytes]":
        with self._lock:
            if self._is_closed:
                raise OutsideError("its process ended")
            self._child = self._child or _idle.pop(self._key, None)
            if self._child is not None and self._child.poll() is not None:
                _end(self._child)
                self._child = None
            self._child, self._is_busy = self._child or _start(), True
            return self._child

    def close(self) -> None:
        with self._lock:
            child, self._child, self._is_closed = self._child, None, True
        is_kept = self._is_small and not self._is_busy and not sys.is_finalizing()
        if child is not None and not (is_kept and _idle.setdefault(self._key, child) is child):
            _end(child)


def _start() -> "subprocess.Popen[bytes]":
    if getattr(sys, "frozen", False) or not sys.executable:
        raise OutsideError("this program cannot start another Python")
    command = [sys.executable, "-P", "-c", _PROGRAM, *map(str, sys.path)]
    pipe, environment = subprocess.PIPE, os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    try:
        return subprocess.Popen(
            command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=environment
        )
    except OSError as error:
        raise OutsideError(f"its process did not start: {error.strerror}") from None


def _end(child: "subprocess.Popen[bytes]") -> None:
    child.kill()
    with suppress(OSError), child:  # This closes the pipes and waits.
        pass


@atexit.register
def _end_idle() -> None:
    for key in _idle.copy():  # Other threads may still add processes, or take them.
        if key[0] == os.getpid() and (child := _idle.pop(key, None)):
            _end(child)
