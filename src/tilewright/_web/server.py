"""Listening on the loopback address, until Ctrl-C."""

import os
import socket
from types import FrameType

import uvicorn

from tilewright._engine.running.memory import use_one_heap
from tilewright._errors import InputError
from tilewright._front import limits
from tilewright._web.app import make_app
from tilewright._web.runner import Runner

_LOOPBACK = "127.0.0.1"


class PageServer(uvicorn.Server):
    """It listens from the moment that it is made, so `address` can be handed out at once."""

    def __init__(self, port: int) -> None:
        try:
            self._listener = socket.create_server((_LOOPBACK, port))
        except OSError as error:
            cause = os.strerror(error.errno or 0).lower()
            raise InputError(f"cannot listen on port {port}: {cause}; try --port 0") from None
        self.address = f"http://{_LOOPBACK}:{self._listener.getsockname()[1]}/"
        self.runner = Runner()
        super().__init__(
            uvicorn.Config(
                make_app(self.runner),
                lifespan="off",
                ws="none",
                proxy_headers=False,
                log_config=None,
                log_level="error",
                limit_concurrency=limits.CONNECTIONS,
            )
        )

    def serve_until_stopped(self) -> None:
        use_one_heap()
        with self._listener:
            self.run([self._listener])

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        # Uvicorn waits for open requests, and a count could stay open for an hour.
        self.runner.closing = True
        super().handle_exit(sig, frame)
