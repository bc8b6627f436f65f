"""The `tilewright` command: it parses, calls the library and shows the result."""

import gc
import os
import sys
from contextlib import suppress
from typing import NoReturn

from tilewright._front import status

_OBJECTS_PER_COLLECTION = 50_000  # Importing makes many, and none of them is garbage.


def _leave_ascii() -> None:
    """In an ASCII locale, start again with UTF-8, which is what terminals send there.

    Decoding the arguments alone would not do: Python could then not open files by those names,
    nor by the names that it finds inside other files.
    """
    if sys.getfilesystemencoding() == "ascii" and sys.executable:
        with suppress(OSError):
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def main() -> NoReturn:
    try:
        _leave_ascii()
        # Nothing here multiplies large matrices, and starting those threads takes a while.
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
        # Imported here, so that an early Ctrl-C is caught too.
        from tilewright._cli.app import run

        gc.set_threshold(_OBJECTS_PER_COLLECTION)
        if any(argument.startswith("--memory-limit") for argument in sys.argv):
            from tilewright._engine.running.memory import use_one_heap

            use_one_heap()  # What other heaps keep would count against the limit.
        code = run(sys.argv[1:])
    except KeyboardInterrupt:
        code = status.INTERRUPTED
    if code in (status.INTERRUPTED, status.STOPPED):
        # A thread may still be in a long step, and an orderly exit would wait.
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(code)
    gc.freeze()  # The last collection would only delay the exit.
    sys.exit(code)
