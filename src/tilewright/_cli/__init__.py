"""The `tilewright` command: it parses, calls the library and shows the result."""

import os
import sys
from contextlib import suppress
from typing import NoReturn

from tilewright._cli import status


def main() -> NoReturn:
    try:
        # Imported here, so that an early Ctrl-C is caught too.
        from tilewright._cli.app import run

        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = status.INTERRUPTED
    if code in (status.INTERRUPTED, status.STOPPED):
        # A thread may still be compiling or in a long step, and an orderly exit would wait.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)
    sys.exit(code)
