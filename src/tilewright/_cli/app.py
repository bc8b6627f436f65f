"""The group of commands, and the one place where errors become messages and exit statuses."""

import io
import os
import sys
from collections import UserDict
from importlib import import_module
from typing import Any

import click

import tilewright
from tilewright._errors import InputError, Stopped
from tilewright._files.atomic import is_closed_pipe
from tilewright._files.reading import taking_notes
from tilewright._front import status
from tilewright._front.terminal import say, say_note
from tilewright._puzzles.kinds import KINDS

_HOMES = dict.fromkeys(["solve", "count", "why", "export", "examples"], "_cli.puzzle_commands")
_HOMES |= {name: f"_puzzles.{k.folder}.command" for k in KINDS for name in k.commands.split()}
_HOMES |= {"serve": "_cli.serve_command"}


class _Commands(UserDict[str, Any]):
    """Name -> its module, which is imported only when the command is asked for."""

    def __getitem__(self, name: str) -> Any:
        return getattr(import_module(f"tilewright.{self.data[name]}"), name)


@click.group(
    commands=_Commands(_HOMES),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="Try:  tilewright count queens",
)
@click.version_option(tilewright.__version__, prog_name="tilewright")
def app() -> None:
    """Solve exact-cover problems, and the grid puzzles that stand on them."""


def run(arguments: list[str]) -> int:
    # A stream that was closed before the start is None.
    sys.stderr = sys.stderr or io.StringIO()
    if not sys.stdout:
        say("error: standard output is closed")
        return status.BAD_INPUT
    if isinstance(sys.stdout, io.TextIOWrapper):
        # What is piped is a file in the making, and files are UTF-8 whatever the locale.
        encoding = sys.stdout.encoding if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        try:
            # Click's own main() would turn a closed pipe or Ctrl-C into status 1, "impossible".
            with taking_notes(say_note), app.make_context("tilewright", arguments) as context:
                return app.invoke(context) or status.DONE
        except click.exceptions.Exit as finished:
            return finished.exit_code
        except click.ClickException as error:
            error.show()
            return status.BAD_INPUT
        finally:
            sys.stdout.flush()
    except InputError as error:
        say(f"error: {error}")
        return status.BAD_INPUT
    except Stopped as stop:
        say(str(stop))
        return status.STOPPED
    except MemoryError:
        say("stopped: out of memory")
        return status.STOPPED
    except KeyboardInterrupt:
        say("interrupted")
        return status.INTERRUPTED
    except OSError as error:
        # Python flushes standard output again at exit, which must not fail a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if is_closed_pipe(error):
            return status.DONE
        say(f"error: {error.filename or 'cannot write the output'}: {error.strerror or error}")
        return status.BAD_INPUT
    except Exception as error:
        say(f"internal error, please report it: {error!r}")
        return status.INTERNAL_ERROR
