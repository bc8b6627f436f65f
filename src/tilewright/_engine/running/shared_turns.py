"""Short pieces of work that any thread may take."""

from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait

from tilewright._engine.running.run import POLL_SECONDS


def share_turns(
    turns: Iterable[Callable[[], object]],
    pool: ThreadPoolExecutor,
    threads: int,
    pause: Callable[[], object],
) -> None:
    """Take turns on this thread and some of a pool's. `pause` comes after each, and may raise."""
    waiting = deque(turns)  # Unlike an iterator, a deque may be shared without the GIL.

    def work(pause: Callable[[], object] = int) -> None:
        while True:
            try:
                turn = waiting.popleft()
            except IndexError:
                return
            turn()
            pause()

    try:
        helpers = [pool.submit(work) for _ in range(min(threads, len(waiting)) - 1)]
        work(pause)
    finally:
        waiting.clear()
    while helpers and wait(helpers, POLL_SECONDS).not_done:
        pause()
    for helper in helpers:
        helper.result()
