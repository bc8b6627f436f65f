"""The routes: the page's own files, and its actions. They are private to the page."""

import html
import json
from functools import partial
from pathlib import Path
from string import Template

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

VIEWS = [kind.module("view") for kind in KINDS if kind.has_view]

# Not from `mimetypes`: on Windows that can call a script plain text, which no browser will run.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}


def page_files() -> dict[str, str]:
    """Give the text at each address. A view's files are in the folder `page` beside its module."""
    files = _files_in(Path(__file__).parent / "static", "")
    styles, tabs, sections, makers = [], [], [], []
    for view in VIEWS:
        name = view.TAB.name
        files |= _files_in(Path(view.__file__).parent / "page", f"/{name}")
        if f"/{name}/view.css" in files:
            styles.append(f'<link rel="stylesheet" href="{name}/view.css">')
        tabs.append(f'<a href="#{name}">{html.escape(view.TAB.title)}</a>')
        content = files.pop(f"/{name}/view.html")
        sections.append(f'<section id="{name}-view" hidden>\n{content}</section>')
        makers.append(f'export {{ default as "{name}" }} from "../{name}/view.js";')
    files["/js/views.js"] = "\n".join(makers)
    files["/"] = Template(files.pop("/index.html")).substitute(
        styles="\n".join(styles), tabs="\n".join(tabs), views="\n".join(sections)
    )
    return files


def _files_in(folder: Path, address: str) -> dict[str, str]:
    paths = (path for path in folder.rglob("*") if path.suffix in _MEDIA_TYPES)
    return {f"{address}/{p.relative_to(folder).as_posix()}": p.read_text("utf-8") for p in paths}


def make_app(runner: Runner) -> ASGIApp:
    """Give each file a route of its own, so that no request ever names a path."""
    routes = [Route(at, partial(_file, at, text)) for at, text in page_files().items()]
    for view in VIEWS:
        most_bytes = getattr(view, "REQUEST_BYTES", limits.REQUEST_BYTES)
        routes += [
            Route(f"/api/{name}", _Endpoint(runner, action, most_bytes), methods=["POST"])
            for name, action in view.ACTIONS.items()
        ]
    return Guard(ExceptionMiddleware(Router(routes, redirect_slashes=False)))


async def _file(address: str, text: str, _: Request) -> Response:
    return Response(text, media_type=_MEDIA_TYPES[Path(address).suffix or ".html"])


class _Endpoint:
    def __init__(self, runner: Runner, action: Action, most_bytes: int) -> None:
        self._runner, self._action, self._most_bytes = runner, action, most_bytes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            job = Job(await _read_json(Request(scope, receive), self._most_bytes))
        except ClientDisconnect:
            return
        await self._runner.answer(self._action, job, receive, send)


async def _read_json(request: Request, most_bytes: int) -> Json:
    # Another site's form cannot send this type, whatever its browser does about Origin.
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise HTTPException(415, "a request must be application/json")
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most_bytes:
            raise HTTPException(413, f"the page's limit for a request is {most_bytes >> 20} MiB")
    try:
        table = json.loads(body)
    except (ValueError, RecursionError):
        table = None
    if not isinstance(table, dict):
        raise HTTPException(400, "a request must be a JSON object")
    return table
