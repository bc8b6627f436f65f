"""What runs on a Dask worker."""

import io
import pickle
import pkgutil
import threading
from typing import Any
from weakref import WeakKeyDictionary

from tilewright._engine.running.ledger import Job, Task

RELEASE_NAME = "tilewright:__version__"
RELEASE: str = pkgutil.resolve_name(RELEASE_NAME)

# A job is unpickled once, and lives as long as the worker holds the data that it came in.
_jobs: WeakKeyDictionary[io.BytesIO, Job[Any]] = WeakKeyDictionary()
_unpacking = threading.Lock()


class _RemoteTask(Task):
    """It learns from its worker that its task is no longer wanted."""

    def __init__(self, seconds: float) -> None:
        from distributed import get_worker

        super().__init__(seconds)
        worker = get_worker()
        self._task = worker.state.tasks.get(worker.get_current_task())
        # Dask pauses a worker at 80% of its limit.
        self.memory_limit = int(0.7 * (worker.memory_manager.memory_limit or 0)) or None

    def check(self) -> None:
        self.cancelled = self._task is None or self._task.state == "cancelled"
        super().check()


def do_task(order: list[Any]) -> bytes:
    """Every release must keep this name and the first field, so as to refuse the others."""
    if order[0] != RELEASE:
        raise ImportError(f"tilewright {RELEASE}")
    _, data, part, seconds = order
    with _unpacking:
        if (job := _jobs.get(data)) is None:
            job = _jobs[data] = pickle.loads(data.getvalue())
    return pickle.dumps(job.do_task(pickle.loads(part), _RemoteTask(seconds)))
