"""Workers on a Dask cluster."""

import io
import logging
import operator
import pickle
import pkgutil
import signal
import threading
import time
import uuid
from collections import Counter
from collections.abc import Collection
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from functools import reduce
from typing import Any

from tilewright._engine.running import remote
from tilewright._engine.running.ledger import Job, Task
from tilewright._engine.running.run import Run
from tilewright._errors import InputError, Stopped, missing_extra, quote

_LOST = "stopped: the scheduler of the cluster was lost"
_DEADLY = "stopped: one part has killed worker after worker"
_NO_CERTIFICATES = (
    "it needs certificates; set ca-file, client.cert and client.key"
    " under distributed.comm.tls in Dask's configuration"
)
_CONNECT_SECONDS, _SILENT_SECONDS = 5, 60
_SLOWEST_LINK = 1e5  # bytes a second
_POLL_SECONDS, _WAIT_SECONDS = 0.5, 0.05
# A task cannot be recalled from afar. So tasks are short while workers lack parts, and never
# more than a small share of the run so far, which bounds the wait for the last of them.
_SCARCE_SECONDS, _USUAL_SECONDS, LONGEST_TASK, _TASK_SHARE = 0.03, 0.2, 10.0, 0.05
_TASKS_PER_THREAD = 2  # One waits at the worker, to hide the round trip.
_MOST_LOSSES = 3  # of one task, as Dask allows a task


@dataclass(eq=False)
class _Submission(Future[Any]):
    """A task. Dask gives up one whose data is lost, so it may have to be submitted again."""

    part: bytes
    seconds: float
    sent: Any = None  # Dask's future
    home: str | None = None  # the worker that it was meant for
    jobs: set[str] = field(default_factory=set)  # the scattered copies that it has run on

    def __post_init__(self) -> None:
        super().__init__()


class Cluster:
    """Each task has a key of its own, and only one result is taken for a key.

    So it does not matter if Dask runs a task twice.
    """

    def __init__(self, job: Job[Any], run: Run) -> None:
        cluster, self._run = run.settings.cluster, run
        try:
            import distributed
        except ImportError:
            raise missing_extra("a cluster needs Dask", "cluster") from None
        self._payload = pickle.dumps(job)
        self._job: Any = None  # the future of the scattered payload
        self._threads: dict[str, int] = {}
        self._tasks: list[_Submission] = []
        self._some_done, self._ended = threading.Event(), threading.Event()
        self._cause = _LOST  # of an early end
        with ExitStack() as stack:
            if isinstance(cluster, str):
                cluster = _connect(cluster, run.threads, stack)
            elif not isinstance(cluster, distributed.Client):
                raise InputError(f"a cluster is an address or a Dask Client, not {quote(cluster)}")
            elif cluster.asynchronous or cluster.status in ("closing", "closed"):
                state = "asynchronous" if cluster.asynchronous else "closed"
                raise InputError(f"the Dask Client is {state}, and cannot be used for a count")
            self._client: Any = cluster
            self._poll_workers()
            self._resources = stack.pop_all()
        self._began = time.monotonic()
        # On a thread, so that a slow or silent scheduler holds up no save and no time limit.
        threading.Thread(target=self._watch, name="tilewright-workers", daemon=True).start()

    def _poll_workers(self) -> None:
        try:
            self._threads = self._client.nthreads(callback_timeout=_SILENT_SECONDS)
        except Exception:
            self._ended.set()

    def _watch(self) -> None:
        failures, seconds = 0, _SILENT_SECONDS + len(self._payload) / _SLOWEST_LINK
        while not self._ended.is_set():
            if self._threads and not self._is_scattered():
                try:
                    self._job = self._client.sync(self._scatter, callback_timeout=seconds)
                    failures = 0
                    self._some_done.set()
                except Exception as error:  # The worker may just have gone, so try again.
                    if (failures := failures + 1) > _MOST_LOSSES:
                        self._cause = f"stopped: no worker would take the problem: {error!r}"
                        self._ended.set()
            if not self._ended.wait(_POLL_SECONDS):
                self._poll_workers()
        self._job = None

    async def _scatter(self) -> Any:
        # Through the scheduler, since the workers may be out of this machine's reach.
        data = [io.BytesIO(self._payload)]
        return (await self._client.scatter(data, hash=False, direct=False, asynchronous=True))[0]

    def _is_scattered(self) -> bool:
        return getattr(self._job, "status", None) == "finished"

    @property
    def size(self) -> int:
        return _TASKS_PER_THREAD * max(1, sum(self._threads.values()))

    def submit(self, part: Any, seconds: float, scarce: bool) -> tuple[Any, Task]:
        usual = max(_USUAL_SECONDS, _TASK_SHARE * (time.monotonic() - self._began))
        seconds = min(seconds, _SCARCE_SECONDS if scarce else usual, LONGEST_TASK)
        self._tasks.append(task := _Submission(pickle.dumps(part), seconds))
        return task, Task()

    def _send_tasks(self) -> None:
        job, threads = self._job, self._threads
        if job is None or job.status != "finished" or not threads:
            return
        load = Counter(task.home for task in self._tasks)
        for task in self._tasks:
            if task.sent is None:
                # Left to itself, Dask piles tasks on the workers that already hold the job.
                task.home = min(threads, key=lambda worker: load[worker] / threads[worker])
                load[task.home] += 1
                # A worker that cannot unpickle a task never answers. So a task holds only what
                # Python itself has, and looks up our function by name once it runs.
                order = [remote.RELEASE, job, task.part, task.seconds]
                task.sent = self._client.submit(
                    reduce,
                    operator.call,
                    [pkgutil.resolve_name, f"{remote.__name__}:do_task", order],
                    key=f"tilewright-{uuid.uuid4().hex}",
                    workers=task.home,
                    allow_other_workers=True,
                )
                task.jobs.add(job.key)
                task.sent.add_done_callback(lambda _, event=self._some_done: event.set())

    def wait(self, futures: Collection[Any]) -> Collection[Any]:
        self._run.advice = "" if self._threads else "; the cluster has no workers"
        try:
            self._send_tasks()
        except Exception:
            if self._client.status == "running" and self._is_scattered():
                raise
        self._some_done.wait(_WAIT_SECONDS)
        self._some_done.clear()
        for task in self._tasks:
            if self._ended.is_set() or self._client.status != "running":
                raise Stopped(self._cause)
            if task.sent is not None and task.sent.done():
                self._fetch(task)
        done = [task for task in self._tasks if task.done()]
        self._tasks = [task for task in self._tasks if not task.done()]
        return done

    def _fetch(self, task: _Submission) -> None:
        from distributed import CancelledError, KilledWorker

        try:
            outcome = task.sent.result(_CONNECT_SECONDS)
        except KilledWorker:
            raise Stopped(_DEADLY) from None
        except CancelledError:
            task.sent = task.home = None
            if len(task.jobs) > _MOST_LOSSES:
                raise Stopped(_DEADLY) from None
        except ImportError as error:
            need = f"every worker needs tilewright {remote.RELEASE}"
            cause = self._odd_worker() or f"one has another release, or none: {error}"
            self._ended.set()
            raise InputError(f"{need}, but {cause}") from None
        except Exception:
            if task.sent.status == "error":  # If not, it was the link, and the next poll will tell.
                raise
        else:
            task.set_result(pickle.loads(outcome))

    def _odd_worker(self) -> str | None:
        with suppress(Exception):
            settings = {"on_error": "return", "callback_timeout": _CONNECT_SECONDS}
            releases = self._client.run(pkgutil.resolve_name, remote.RELEASE_NAME, **settings)
            for worker, release in releases.items():
                if isinstance(release, ImportError):
                    return f"{worker} cannot import it"
                if isinstance(release, str) and release != remote.RELEASE:
                    return f"{worker} has {quote(release)}"
        return None

    def close(self) -> None:
        self._ended.set()
        # Unlike cancelling, releasing does not wait for a scheduler that may be gone.
        for future in filter(None, [self._job, *(task.sent for task in self._tasks)]):
            future.release()
        self._resources.close()


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _connect(address: str, threads: int, stack: ExitStack) -> Any:
    from distributed import Client, LocalCluster
    from distributed.comm import get_address_host_port

    # The client logs a lost scheduler at length, which our own message says in a line.
    logger, reject = logging.getLogger("distributed.client"), lambda _: False
    logger.addFilter(reject)
    stack.callback(logger.removeFilter, reject)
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
    except Exception as error:  # Each of Dask's transports fails in a way of its own.
        cause = _NO_CERTIFICATES if "ssl_context" in str(error) else " ".join(str(error).split())
        raise InputError(f"cannot reach a Dask scheduler at {quote(address)}: {cause}") from None
    stack.enter_context(client)
    if target is not address:  # A terminal sends Ctrl-C to the workers too.
        client.run(_ignore_ctrl_c)
    return client
