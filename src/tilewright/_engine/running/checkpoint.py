"""A ledger in a file."""

import hashlib
import json
import os
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any, Generic

import filelock

from tilewright._engine.running.ledger import AnyPart, Job, Ledger
from tilewright._errors import InputError
from tilewright._files.atomic import check_writable, replacing

FORMAT, VERSION = "tilewright checkpoint", 2

_MAX_BYTES = 256 << 20


class _Terminated(BaseException):
    """SIGTERM has come."""


class Checkpoint(Generic[AnyPart]):
    def __init__(self, path: str, job: Job[AnyPart]) -> None:
        self._path, self._job = path, job
        self._fingerprint = digest(job.fingerprint())
        self._saved: Ledger[AnyPart] | None = None
        self._has_failed = False

    @contextmanager
    def held(self) -> Iterator[Ledger[AnyPart] | None]:
        """Keep other runs from the file, and give the ledger in it, if there is one."""
        if (ledger := self._load()) and not ledger.parts:  # A finished file needs no lock.
            yield ledger
            return
        check_writable(self._path)
        lock = filelock.FileLock(f"{os.path.realpath(self._path)}.lock")
        with suppress(OSError):
            # A lock is emptied and then removed, so it must not be a link, or somebody's data.
            if os.lstat(lock.lock_file).st_size:
                raise self._unwritable(f"cannot lock {self._path}: {lock.lock_file} is in the way")
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(f"{self._path}: another run is using this checkpoint") from None
        except OSError as error:
            raise self._unwritable(f"cannot lock {self._path}: {error.strerror}") from None
        with _unwinding_at_sigterm():
            try:
                yield self._load()
            finally:
                lock.release()
                # Should two runs slip in at this moment, each still saves a whole ledger.
                with suppress(OSError):
                    os.unlink(lock.lock_file)

    def save(self, ledger: Ledger[AnyPart]) -> bool:
        """Return whether the file now has this ledger. Only its first failure is raised."""
        for part in ledger.parts:
            if (form := self._job.saved_form(part)) != (0, [part]):
                ledger = ledger.settled(part, *form)
        if self._has_failed or self._saved == ledger:
            return not self._has_failed
        body = {
            "format": FORMAT,
            "version": self._job.format_version(ledger.parts),
            "fingerprint": self._fingerprint,
            "totals": [hex(total) for total in ledger.totals],
            "parts": [
                {"term": part.term, "share": part.share, **self._job.describe(part)}
                for part in ledger.parts
            ],
        }
        try:
            with replacing(self._path) as file:
                file.write(f"{json.dumps(body | {'checksum': _checksum(body)})}\n".encode())
        except InputError as error:
            self._has_failed, count = True, sum(ledger.totals) // self._job.divisor
            result = "" if ledger.parts else f"; the count had just finished, at {Decimal(count)}"
            raise self._unwritable(str(error), result) from None
        self._saved = ledger
        return True

    def _unwritable(self, cause: str, more: str = "") -> InputError:
        state = "the last good checkpoint is whole" if self._saved else "nothing was saved"
        return InputError(f"{cause}; {state}{more}")

    def _load(self) -> Ledger[AnyPart] | None:
        if not os.path.exists(self._path):
            return None
        try:
            if not os.path.isfile(self._path):
                raise self._refusal("it is not a file")
            with open(self._path, "rb") as file:
                data = file.read(_MAX_BYTES)
        except OSError as error:
            raise self._refusal(error.strerror or "it cannot be read") from None
        body = None
        with suppress(ValueError, RecursionError):
            body = json.loads(data)
        if not isinstance(body, dict) or body.get("format") != FORMAT:
            raise self._refusal("it is damaged, or is not a checkpoint")
        if isinstance(version := body.get("version"), int) and version > VERSION:
            raise self._refusal(f"its format, version {version}, needs a later tilewright")
        if body.pop("checksum", None) != _checksum(body):
            raise self._refusal("it is damaged: its checksum is wrong")
        stored = str(body.get("fingerprint"))
        earlier = map(digest, self._job.earlier_fingerprints())
        if stored != self._fingerprint and stored not in earlier:
            raise self._refusal("it is the checkpoint of another problem, or of other settings")
        try:
            totals = tuple(int(total, 16) for total in body["totals"])
            ledger = Ledger(totals, tuple(map(self._read_part, body["parts"])))
            if len(totals) != self._job.terms or min(totals) < 0:
                raise ValueError
        except (KeyError, TypeError, ValueError, OverflowError):
            raise self._refusal("it is damaged: its parts do not fit the problem") from None
        self._saved = ledger
        return ledger

    def _read_part(self, fields: Any) -> AnyPart:
        term, share = fields["term"], float(fields["share"])
        if not (isinstance(term, int) and 0 <= term < self._job.terms and 0 <= share <= 2):
            raise ValueError
        return self._job.read(term, share, fields)

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self._path}: {cause}; it was left as it is")


def stored_fingerprint(path: str) -> object:
    """Peek at a file. Whatever is wrong with it is told when it is opened for a count."""
    with suppress(OSError, ValueError, RecursionError, AttributeError):
        if os.path.isfile(path):
            with open(path, "rb") as file:
                return json.loads(file.read(_MAX_BYTES)).get("fingerprint")
    return None


def digest(fingerprint: Iterable[bytes]) -> str:
    hashed = hashlib.sha256()
    for piece in fingerprint:
        hashed.update(len(piece).to_bytes(8, "little") + piece)
    return hashed.hexdigest()


def _checksum(body: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(body, sort_keys=True).encode()).hexdigest()


@contextmanager
def _unwinding_at_sigterm() -> Iterator[None]:
    """Let the block clean up before SIGTERM has its usual effect, unless the program handles it."""
    is_main = threading.current_thread() is threading.main_thread()
    if not is_main or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return

    def unwind(*_: object) -> None:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        raise _Terminated

    signal.signal(signal.SIGTERM, unwind)
    try:
        yield
    except _Terminated:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.raise_signal(signal.SIGTERM)
        raise SystemExit(128 + signal.SIGTERM) from None  # Process 1 of a container survives it.
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
