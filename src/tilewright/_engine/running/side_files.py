"""Work that is too large for a checkpoint, in a folder beside it.

These files only save time. The ledger adds up without them, so one that is missing, damaged or
foreign is passed over, and one that cannot be written does not end the count.
"""

import hashlib
import json
import logging
import os
import re
import shutil
import threading
import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import numpy as np

from tilewright._engine.running.ledger import NoResultError, Part
from tilewright._engine.running.run import POLL_SECONDS
from tilewright._errors import InputError
from tilewright._files.atomic import replacing
from tilewright._kernels.layout import Ints

_LEAST_SECONDS, _LEAST_TIMES = 10.0, 20  # between saves; the second in times what the last took
_NAME_LENGTH = 24
_OURS = re.compile(rf"[0-9a-f]{{{_NAME_LENGTH}}}\..*")
_DRAFT = re.compile(r"\.tilewright-[0-9a-f]+\.tmp")
_CHUNK = 1 << 21  # numbers, between two checks
_MOST_HEADER_BYTES = 64 << 20
_FORMAT = b"tilewright sweep 1\n"
_SPARE_BYTES = 16 << 20  # are left on the disk for the ledger

_Check = Callable[[], object]


class SideFiles:
    """The folder of one checkpoint. Any thread may use it, while the checkpoint is held."""

    def __init__(self, checkpoint: str) -> None:
        self.folder = f"{os.path.realpath(checkpoint)}.sweeps"
        self.is_stopping = False  # Work that is canceled now is wanted by the next run.
        self._lock = threading.Lock()
        self._begun: dict[Part, SideFile] = {}
        self._users = 0
        self._is_closed = self._has_warned = False
        self._remove(_DRAFT.fullmatch)  # A kill in the middle of a save leaves one.
        self.is_ahead = False  # whether the last run saved work here after its last ledger
        with suppress(OSError):
            times = (os.path.getmtime(os.path.join(self.folder, name)) for name in self._listing())
            self.is_ahead = max(times, default=0) > os.path.getmtime(checkpoint)

    def of(self, part: Part, fingerprint: str) -> "SideFile":
        """Give a part its file, which stays until a ledger is saved without that part."""
        with self._lock:
            file = self._begun[part] = SideFile(self, fingerprint)
        return file

    def has(self, fingerprint: str) -> bool:
        return any(name.startswith(fingerprint[:_NAME_LENGTH]) for name in self._listing())

    def has_advanced(self, part: Part) -> bool:
        """Tell whether this run has saved some of a part's work."""
        with self._lock:
            return part in self._begun and self._begun[part].has_advanced

    def keep_only(self, parts: Collection[Part]) -> None:
        with self._lock:
            ended = {self._begun.pop(part).name for part in list(self._begun) if part not in parts}
            ended -= {file.name for file in self._begun.values()}
        if not parts:
            self._remove(_OURS.fullmatch)
        elif ended:
            self._remove(lambda name: name.partition(".")[0] in ended)

    @contextmanager
    def stopping(self, is_done: bool) -> Iterator[None]:
        """The block cancels the tasks. Then wait while they save, unless Ctrl-C comes again."""
        self.is_stopping, self._is_closed = not is_done, is_done
        try:
            yield
            while self._users:
                time.sleep(POLL_SECONDS / 4)
        finally:
            self._is_closed = True

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """A stop waits for this block."""
        with self._lock:
            self._users += 1
        try:
            self.check()
            yield
        finally:
            with self._lock:
                self._users -= 1

    def check(self) -> None:
        if self._is_closed:
            raise NoResultError

    @contextmanager
    def warning_of_failure(self) -> Iterator[None]:
        """If the block cannot write, say so, once."""
        try:
            yield
        except (OSError, InputError) as error:
            cause = str(error)
            if isinstance(error, OSError):
                cause = f"cannot write {self.folder}: {error.strerror}"
            if not self._has_warned:
                message = "tilewright: %s; the count goes on, but a stop may lose more of its sweep"
                logging.getLogger("tilewright").warning(message, cause)
            self._has_warned = True

    def _listing(self) -> list[str]:
        try:
            return os.listdir(self.folder)
        except OSError:
            return []

    def _remove(self, is_unwanted: Callable[[str], object]) -> None:
        for name in filter(is_unwanted, self._listing()):
            shutil.rmtree(path := os.path.join(self.folder, name), ignore_errors=True)
            with suppress(OSError):
                os.unlink(path)
        with self._lock, suppress(OSError):
            if not self._users:
                os.rmdir(self.folder)  # if it is empty


class SideFile:
    """One part's file: a line for the format, one of JSON, arrays of int64, and a SHA-256."""

    def __init__(self, files: SideFiles, fingerprint: str) -> None:
        self.files, self._fingerprint, self.name = files, fingerprint, fingerprint[:_NAME_LENGTH]
        self._stem = os.path.join(files.folder, self.name)
        self._path, self._due = f"{self._stem}.sweep", time.monotonic() + _LEAST_SECONDS
        self.has_advanced = False  # whether this run has saved some of the part's work

    @property
    def exists(self) -> bool:
        return os.path.isfile(self._path)

    @property
    def is_due(self) -> bool:
        return time.monotonic() >= self._due

    def checkpoint(self, number: int, is_wanted: bool) -> str | None:
        """Name a checkpoint for a count within the part, if one is wanted or is already there."""
        if os.path.exists(path := f"{self._stem}.{number}.json") or is_wanted:
            with self.files.warning_of_failure():
                os.makedirs(self.files.folder, exist_ok=True)
                self.has_advanced = True
                return path
        return None

    def save(self, fields: dict[str, Any], arrays: Sequence[Ints]) -> None:
        began, lengths = time.monotonic(), list(map(len, arrays))
        header = fields | {"fingerprint": self._fingerprint, "lengths": lengths}
        head = _FORMAT + f"{json.dumps(header)}\n".encode()
        with self.files.warning_of_failure():
            os.makedirs(self.files.folder, exist_ok=True)
            if 8 * sum(lengths) + _SPARE_BYTES > shutil.disk_usage(self.files.folder).free:
                raise InputError(f"cannot write {self._path}: the disk has too little room")
            with replacing(self._path) as file:
                file.write(head)
                hashed = hashlib.sha256(head)
                for chunk in _chunks(arrays, self.files.check):
                    hashed.update(data := np.ascontiguousarray(chunk, "<i8").data)
                    file.write(data)
                file.write(hashed.digest())
            self.has_advanced = True
        now = time.monotonic()
        self._due = now + max(_LEAST_SECONDS, _LEAST_TIMES * (now - began))

    def load(self, memory: int, check: _Check) -> tuple[dict[str, Any], list[Ints]] | None:
        """Return what was saved, if it is whole, is this part's, and fits in so much memory."""
        if not self.exists:
            return None
        errors = OSError, ValueError, TypeError, LookupError, RecursionError, MemoryError
        with suppress(*errors), open(self._path, "rb") as file:
            if file.read(len(_FORMAT)) != _FORMAT:
                return None
            header = json.loads(line := file.readline(_MOST_HEADER_BYTES))
            size = 8 * sum(map(abs, header["lengths"]))
            if header["fingerprint"] != self._fingerprint or size > memory:
                return None
            arrays: list[Ints] = [np.empty(length, "<i8") for length in header["lengths"]]
            hashed = hashlib.sha256(_FORMAT + line)
            for chunk in _chunks(arrays, check):
                file.readinto(chunk.data)
                hashed.update(chunk.data)
            if file.read(hashed.digest_size + 1) == hashed.digest():
                return header, arrays
        return None


def _chunks(arrays: Sequence[Ints], check: _Check) -> Iterator[Ints]:
    for array in arrays:
        for start in range(0, len(array), _CHUNK):
            check()
            yield array[start : start + _CHUNK]
