"""Workers on a Dask cluster."""

import logging
import pickle
import signal
import threading
import time
from collections import Counter
from collections.abc import Collection
from contextlib import ExitStack, suppress
from typing import Any

from tilewright._errors import InputError, Stopped, missing_extra, quote
from tilewright._running.control import Control
from tilewright._running.ledger import Job, NoResultError, Shift

_LOST = "stopped: the scheduler of the cluster was lost"
_CONNECT_SECONDS = 5
_CENSUS_SECONDS, _WAIT_SECONDS = 0.5, 0.05
# A shift cannot be recalled from afar. So shifts are short while workers lack parts, and never
# more than a small share of the run so far, which bounds the wait for the last of them.
_SCARCE_SHIFT, _USUAL_SHIFT, LONGEST_SHIFT, _SHIFT_SHARE = 0.03, 0.2, 10.0, 0.05
_SHIFTS_PER_THREAD = 2  # One waits at the worker, to hide the round trip.


class _RemoteShift(Shift):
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


def _advance(job: Job[Any], part: Any, seconds: float) -> tuple[int, list[Any]]:
    job.warm_up()
    try:
        return job.advance(part, _RemoteShift(seconds))
    except NoResultError:
        return 0, [part]


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _unpack(payload: bytes) -> Any:
    return pickle.loads(payload)


class Cluster:
    """Each shift is a task with a key of its own, and only one result is taken for a key.

    So it does not matter if Dask runs a task twice.
    """

    def __init__(self, job: Job[Any], control: Control) -> None:
        cluster, self._control = control.cluster, control
        try:
            import distributed
        except ImportError:
            raise missing_extra("a cluster needs Dask", "cluster") from None
        with ExitStack() as stack:
            if isinstance(cluster, str):
                cluster = _connect(cluster, control.threads, stack)
            elif not isinstance(cluster, distributed.Client):
                raise InputError(f"a cluster is an address or a Dask Client, not {quote(cluster)}")
            self._client: Any = cluster
            # As a task, not as scattered data, it can be made again if every worker is lost.
            self._job = self._client.submit(_unpack, pickle.dumps(job), pure=False)
            self._resources = stack.pop_all()
        self._homes: dict[Any, str | None] = {}  # future -> the worker that it was meant for
        self._threads: dict[str, int] = {}
        self._some_done = threading.Event()
        self._began, self._next_census = time.monotonic(), 0.0

    @property
    def size(self) -> int:
        if time.monotonic() > self._next_census:
            try:
                self._threads = self._client.nthreads()
            except Exception:
                raise Stopped(_LOST) from None
            self._control.advice = "" if self._threads else "; the cluster has no workers"
            self._next_census = time.monotonic() + _CENSUS_SECONDS
        return _SHIFTS_PER_THREAD * max(1, sum(self._threads.values()))

    def submit(self, part: Any, seconds: float, scarce: bool) -> tuple[Any, Shift]:
        usual = max(_USUAL_SHIFT, _SHIFT_SHARE * (time.monotonic() - self._began))
        seconds = min(seconds, _SCARCE_SHIFT if scarce else usual, LONGEST_SHIFT)
        # Left to itself, Dask piles tasks on the workers that already hold the job.
        load = Counter(self._homes.values())
        home = min(self._threads, key=lambda w: load[w] / self._threads[w], default=None)
        future = self._client.submit(
            _advance,
            self._job,
            part,
            seconds,
            pure=False,
            workers=home,
            allow_other_workers=home is not None,
        )
        self._homes[future] = home
        future.add_done_callback(lambda _: self._some_done.set())
        return _Outcome(future), Shift()

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        self._some_done.wait(_WAIT_SECONDS)
        self._some_done.clear()
        done = [outcome for outcome in futures if outcome.future.done()]
        for outcome in done:
            del self._homes[outcome.future]
        return done

    def close(self) -> None:
        with suppress(Exception):  # The scheduler may be gone.
            self._client.cancel([*self._homes, self._job])
        self._resources.close()


class _Outcome:
    def __init__(self, future: Any) -> None:
        self.future = future

    def result(self) -> Any:
        from distributed import CancelledError, KilledWorker

        try:
            return self.future.result()
        except KilledWorker:
            raise Stopped("stopped: one part has killed worker after worker") from None
        except (CancelledError, OSError):
            raise Stopped(_LOST) from None
        except ImportError as error:
            raise InputError(f"every worker needs this release of tilewright: {error}") from None


def _connect(address: str, threads: int, stack: ExitStack) -> Any:
    from distributed import Client, LocalCluster
    from distributed.comm import get_address_host_port

    target: Any = address
    if address.lower() == "local":
        target = stack.enter_context(
            LocalCluster(
                n_workers=threads,
                threads_per_worker=1,
                host="127.0.0.1",
                # Its HTTP server starts even without a dashboard, by default on every interface.
                dashboard_address="127.0.0.1:0",
                scheduler_kwargs={"dashboard": False},
                memory_limit=0,
                silence_logs=logging.CRITICAL,
            )
        )
    try:
        if target is address:
            get_address_host_port(address)  # A client would spend its whole timeout on a typo.
        client = Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, NotImplementedError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {quote(address)}: {error}") from None
    stack.enter_context(client)
    if target is not address:  # A terminal sends Ctrl-C to the workers too.
        client.run(_ignore_ctrl_c)
    return client
