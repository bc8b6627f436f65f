"""The routes: the page's own files, and its actions. They are private to the page."""

import json
from functools import partial
from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.middleware.exceptions import ExceptionMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route, Router
from starlette.types import ASGIApp, Receive, Scope, Send

from tilewright._front import limits
from tilewright._front.fields import Json
from tilewright._front.jobs import Action, Job
from tilewright._puzzles.kinds import KINDS
from tilewright._web.guard import Guard
from tilewright._web.runner import Runner

ACTIONS = {
    name: action
    for kind in KINDS
    if kind.has_view
    for name, action in kind.module("view").ACTIONS.items()
}

_STATIC = Path(__file__).parent / "static"
# Not from `mimetypes`: on Windows that can call a script plain text, which no browser will run.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def make_app(runner: Runner) -> ASGIApp:
    """Give each file a route of its own, so that no request ever names a path."""
    files = {
        f"/{path.relative_to(_STATIC).as_posix()}": path
        for path in _STATIC.rglob("*")
        if path.suffix in _MEDIA_TYPES
    }
    files["/"] = files.pop("/index.html")
    routes = [Route(address, partial(_file, path)) for address, path in files.items()]
    routes += [
        Route(f"/api/{name}", _Endpoint(runner, action), methods=["POST"])
        for name, action in ACTIONS.items()
    ]
    return Guard(ExceptionMiddleware(Router(routes, redirect_slashes=False)))


async def _file(path: Path, _: Request) -> Response:
    return Response(path.read_bytes(), media_type=_MEDIA_TYPES[path.suffix])


class _Endpoint:
    def __init__(self, runner: Runner, action: Action) -> None:
        self._runner, self._action = runner, action

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            job = Job(await _read_json(Request(scope, receive)))
        except ClientDisconnect:
            return
        await self._runner.answer(self._action, job, receive, send)


async def _read_json(request: Request) -> Json:
    # Another site's form cannot send this type, whatever its browser does about Origin.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "a request must be application/json")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.REQUEST_BYTES:
            most = limits.REQUEST_BYTES >> 20
            raise HTTPException(413, f"the page's limit for a request is {most} MiB")
    try:
        table = json.loads(body)
    except (ValueError, RecursionError):
        table = None
    if not isinstance(table, dict):
        raise HTTPException(400, "a request must be a JSON object")
    return table
