"""The threads of a sweep."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import TypeVar

from tilewright._engine.running.run import POLL_SECONDS

_Result = TypeVar("_Result")


class SweepThreads:
    """The calling thread is number 0. Only that one pauses, and a pause may raise."""

    def __init__(self, threads: int) -> None:
        self.threads = threads
        self._pool = ThreadPoolExecutor(max(1, threads - 1), "tilewright-sweep")

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def share(
        self,
        ranges: Sequence[tuple[int, int]],
        work: Callable[[int, int, int], int],
        pause: Callable[[], object],
        threads: int,
    ) -> None:
        """Call `work(thread, first, stop)`, which returns how far it came, until all are done."""
        left, lock, has_failed = deque(ranges), threading.Lock(), threading.Event()

        def serve(thread: int) -> None:
            while True:
                with lock:
                    if not left:
                        return
                    first, stop = left.popleft()
                while first < stop:
                    if has_failed.is_set():
                        return
                    first = work(thread, first, stop)
                    if not thread:
                        pause()

        def help_out(thread: int) -> None:
            try:
                serve(thread)
            except BaseException:
                has_failed.set()
                raise

        helpers = [self._pool.submit(help_out, k) for k in range(1, min(threads, len(left)))]
        try:
            serve(0)
            while wait(helpers, POLL_SECONDS).not_done:
                pause()
        finally:
            has_failed.set()
            wait(helpers)
        while helpers:  # One that stayed in the list would form a cycle with its error.
            helpers.pop().result()

    def ahead(self, calls: Iterable[Callable[[], _Result]], depth: int) -> Iterator[_Result]:
        """Yield the results of some calls in order, while other threads make up to `depth` more."""
        coming: deque[tuple[Callable[[], _Result], Future[_Result]]] = deque()

        def first() -> _Result:
            # Rather than wait, take over the last call that no thread has begun.
            for place in reversed(range(len(coming))):
                call, future = coming[place]
                if not coming[0][1].done() and future.cancel():
                    made = Future[_Result]()
                    coming[place] = call, made
                    made.set_result(call())
            return coming.popleft()[1].result()

        for call in calls:
            coming.append((call, self._pool.submit(call)))
            if len(coming) > depth:
                yield first()
        while coming:
            yield first()
