"""Adding up the results of independent jobs, on threads that a limit or Ctrl-C can stop."""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait

from tilewright._running.control import POLL_SECONDS, Control

# A job yields a part of the sum every few milliseconds.
Job = Callable[[], Iterator[int]]


def run_jobs(jobs: Sequence[Job], control: Control, divisor: int = 1) -> int:
    """Return the sum over all jobs, divided. Progress takes the jobs to be equally long."""
    sums = [0] * len(jobs)
    # Jobs wait for the last thread to start, which they would otherwise slow.
    all_started, abandoned = threading.Event(), threading.Event()

    def run(number: int) -> None:
        all_started.wait()
        for part in () if abandoned.is_set() else jobs[number]():
            sums[number] += part
            if abandoned.is_set():
                return

    pool = ThreadPoolExecutor(control.threads, "tilewright-job")
    try:
        waiting = {pool.submit(run, number) for number in range(len(jobs))}
        all_started.set()
        while waiting:
            control.check(sum(sums) // divisor, lambda: 1 - len(waiting) / len(jobs))  # noqa: B023
            done, waiting = wait(waiting, POLL_SECONDS, FIRST_EXCEPTION)
            for future in done:
                future.result()
    finally:
        abandoned.set()
        all_started.set()
        pool.shutdown(cancel_futures=True)
    control.finish(sum(sums) // divisor)
    return sum(sums) // divisor
