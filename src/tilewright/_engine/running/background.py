"""Long calls into compiled code, made without leaving the calling thread deaf to Ctrl-C."""

import threading
from collections.abc import Callable
from typing import TypeVar

from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import POLL_SECONDS, Run

_Result = TypeVar("_Result")


def call_aside(
    function: Callable[[], _Result], while_waiting: Callable[[], object] = lambda: None
) -> _Result:
    """Call a function in another thread and wait for it. If interrupted, let it finish alone."""
    from concurrent.futures import Future, wait

    future: Future[_Result] = Future()

    # An error refers to both frames. If they referred to it, the cycle would keep all they hold.
    def call(future: Future[_Result]) -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)
            del future

    threading.Thread(target=call, args=[future], name="tilewright-aside", daemon=True).start()
    try:
        while not wait([future], POLL_SECONDS).done:
            while_waiting()
        return future.result()
    finally:
        del future


def run_task(function: Callable[[Task], _Result], run: Run) -> _Result:
    """Call a function aside, report its progress, and cancel its task at a limit or Ctrl-C."""
    task = Task()
    try:
        return call_aside(lambda: function(task), lambda: run.check(task.found, lambda: task.done))
    finally:
        task.cancelled = True
