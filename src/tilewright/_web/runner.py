"""Running jobs, each for just as long as its request stays open.

The answer is JSON, an object a line: a `status` ten times a second, then a `result` or a
`failure`. Cancel and a closed tab both end the connection, and that ends the job.
"""

import asyncio
import json
import threading
import time
from collections.abc import AsyncGenerator
from concurrent.futures import Future
from contextlib import aclosing

from starlette.types import Receive, Send

from tilewright._engine.running.memory import return_freed_memory
from tilewright._front import limits
from tilewright._front.fields import Json
from tilewright._front.jobs import Action, Job, failure

_TICK_SECONDS = 0.1


class Runner:
    def __init__(self) -> None:
        self.closing = False
        # Searches have slots of their own, so that they can never hold up drawing and saving.
        self.running: dict[bool, set[Job]] = {True: set(), False: set()}

    async def answer(self, action: Action, job: Job, receive: Receive, send: Send) -> None:
        headers = [(b"content-type", b"application/x-ndjson")]
        await send({"type": "http.response.start", "status": 200, "headers": headers})
        # The body has been read, so all that can still arrive is the end of the connection.
        hung_up = asyncio.ensure_future(receive())
        try:
            async with aclosing(self._lines(action, job)) as lines:
                async for line in lines:
                    if hung_up.done() or self.closing:
                        break
                    body = f"{json.dumps(line)}\n".encode()
                    await send({"type": "http.response.body", "body": body, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            job.canceled.set()
            hung_up.cancel()

    async def _lines(self, action: Action, job: Job) -> AsyncGenerator[Json, None]:
        # A job that was canceled a moment ago may not have left its slot yet.
        running, patience = self.running[action.is_search], time.monotonic() + limits.SLOT_SECONDS
        while len(running) >= limits.JOBS_AT_ONCE:
            if time.monotonic() > patience:
                jobs = f"{len(running)} {'searches' if action.is_search else 'jobs'}"
                yield failure("busy", f"{jobs} are running already; cancel one, or wait")
                return
            yield {"status": {"state": "waiting"}}
            await asyncio.sleep(_TICK_SECONDS)

        finished = asyncio.wrap_future(_start(action, job, running))
        while not (await asyncio.wait([finished], timeout=_TICK_SECONDS))[0]:
            yield {"status": job.status}
        yield finished.result()


def _start(action: Action, job: Job, running: set[Job]) -> Future[Json]:
    """Start a thread that keeps its slot until it has really ended."""
    finished: Future[Json] = Future()

    def run() -> None:
        outcome = job.outcome(action.work)
        running.discard(job)
        finished.set_result(outcome)
        if not running:
            return_freed_memory()

    running.add(job)
    threading.Thread(target=run, name="tilewright-job", daemon=True).start()
    return finished
