"""Workers on a Dask cluster."""

import logging
import pickle
import time
from collections.abc import Collection
from contextlib import ExitStack, suppress
from typing import Any

from tilewright._errors import InputError, Stopped, missing_extra, quote
from tilewright._running.control import POLL_SECONDS
from tilewright._running.ledger import Job, NoResultError, Shift

_CONNECT_SECONDS = 5
_CENSUS_SECONDS = 0.5
# A shift cannot be recalled from afar. So shifts are short while workers lack parts, and never
# more than a small share of the run so far, which bounds the wait for the last of them.
_SHORTEST_SHIFT, LONGEST_SHIFT, _SHIFT_SHARE = 0.1, 10.0, 0.03
_SHIFTS_PER_THREAD = 2  # One waits at the worker, to hide the round trip.


def _advance(job: Job[Any], part: Any, seconds: float) -> tuple[int, list[Any]]:
    job.warm_up()
    return job.advance(part, Shift(seconds))


def _unpack(payload: bytes) -> Any:
    return pickle.loads(payload)


class Cluster:
    """Each shift is a task with a key of its own, and only one result is taken for a key.

    So it does not matter if Dask runs a task twice.
    """

    def __init__(self, cluster: Any, job: Job[Any], threads: int) -> None:
        try:
            import distributed
        except ImportError:
            raise missing_extra("a cluster needs Dask", "cluster") from None
        with ExitStack() as stack:
            if isinstance(cluster, str):
                cluster = _connect(cluster, threads, stack)
            elif not isinstance(cluster, distributed.Client):
                raise InputError(f"a cluster is an address or a Dask Client, not {quote(cluster)}")
            self._client: Any = cluster
            # As a task, not as scattered data, it can be made again if every worker is lost.
            self._job = self._client.submit(_unpack, pickle.dumps(job), pure=False)
            self._resources = stack.pop_all()
        self._futures: set[Any] = set()
        self._began = time.monotonic()
        self._threads, self._next_census = 0, 0.0

    @property
    def size(self) -> int:
        if time.monotonic() > self._next_census:
            try:
                self._threads = sum(self._client.nthreads().values())
            except Exception as error:
                raise Stopped(f"stopped: the cluster's scheduler was lost ({error})") from None
            self._next_census = time.monotonic() + _CENSUS_SECONDS
        return _SHIFTS_PER_THREAD * max(1, self._threads)

    def submit(self, part: Any, seconds: float, scarce: bool) -> tuple[Any, Shift]:
        usual = 0 if scarce else _SHIFT_SHARE * (time.monotonic() - self._began)
        seconds = min(seconds, max(_SHORTEST_SHIFT, usual), LONGEST_SHIFT)
        future = self._client.submit(_advance, self._job, part, seconds, pure=False)
        self._futures.add(future)
        return _Outcome(future), Shift()

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        time.sleep(POLL_SECONDS / 2)
        done = [outcome for outcome in futures if outcome.future.done()]
        self._futures.difference_update(outcome.future for outcome in done)
        return done

    def close(self) -> None:
        with suppress(Exception):  # The scheduler may be gone.
            self._client.cancel([*self._futures, self._job])
        self._resources.close()


class _Outcome:
    def __init__(self, future: Any) -> None:
        self.future = future

    def result(self) -> Any:
        from distributed import CancelledError, KilledWorker

        try:
            return self.future.result()
        except KilledWorker:
            raise NoResultError from None
        except (CancelledError, OSError) as error:
            raise Stopped(f"stopped: the cluster's scheduler was lost ({error})") from None
        except ImportError as error:
            raise InputError(f"every worker needs this release of tilewright: {error}") from None


def _connect(address: str, threads: int, stack: ExitStack) -> Any:
    from distributed import Client, LocalCluster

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
        client = Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {quote(address)}: {error}") from None
    return stack.enter_context(client)
