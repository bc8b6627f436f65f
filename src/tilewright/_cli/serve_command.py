"""The command `serve`."""

import importlib.util
import os
import sys
import threading

import click

from tilewright._errors import missing_extra

# A browser keeps the page's work by address, so the usual one must not change between runs.
_USUAL_PORT = 8453


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=_USUAL_PORT,
    show_default=True,
    metavar="N",
    help="0 takes any free port.",
)
def serve(port: int) -> None:
    """Open a local page for drawing puzzles.

    It has tilings, word searches, tile edges and shapes, and only this computer can reach it.
    Ctrl-C ends it.
    """
    if not all(map(importlib.util.find_spec, ("starlette", "uvicorn"))):
        raise missing_extra("the page needs Starlette and uvicorn", "web")
    from tilewright._web.server import PageServer

    server = PageServer(port)
    print(server.address, flush=True)
    if sys.stdout.isatty() and _has_desktop():
        import webbrowser

        # Some browsers keep their caller waiting until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
    server.serve_until_stopped()


def _has_desktop() -> bool:
    """Without one, `webbrowser` would start a text browser over our own output."""
    displays = {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    return sys.platform in ("win32", "darwin") or bool(displays)
