"""A job: one request's work, on a thread of its own so that it holds up no other."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal

import tilewright as tw
from tilewright._files.reading import taking_notes
from tilewright._front.fields import FieldError, Json


class Canceled(Exception):  # noqa: N818
    """Nobody waits for the answer any more."""


class Job:
    def __init__(self, request: Json) -> None:
        self.request = request
        self.status: Json = {"state": "preparing"}
        self.canceled = threading.Event()

    def check(self) -> None:
        if self.canceled.is_set():
            raise Canceled

    def report(self, progress: tw.Progress) -> None:
        """Serve as a verb's `progress`, which is also how a search comes to be canceled."""
        self.check()
        self.status = {
            "state": "searching",
            "fraction": progress.fraction,
            "count": exact(progress.count),
            "seconds": progress.seconds,
        }

    def outcome(self, work: Callable[["Job"], Json]) -> Json:
        """Do the work, and give the last line of the answer."""
        try:
            notes: list[str] = []
            with taking_notes(notes.append):
                result = work(self)
            if notes:
                result["notes"] = [*dict.fromkeys(notes), *result.get("notes", ())]
            return {"result": result}
        except tw.InputError as error:
            field = error.field if isinstance(error, FieldError) else None
            return failure("input", str(error), field=field)
        except tw.Stopped as stop:
            return failure("stopped", str(stop), count=exact(stop.count))
        except Canceled:
            return failure("canceled", "canceled")
        except MemoryError:
            return failure("stopped", "stopped: out of memory")
        except Exception as error:
            return failure("internal", f"internal error, please report it: {error!r}")


@dataclass(frozen=True)
class Action:
    """A search may last, and is canceled."""

    work: Callable[[Job], Json]
    is_search: bool = False


@dataclass(frozen=True)
class Tab:
    """A view's link. The `name` follows the # in its address, and its work is stored under it."""

    name: str
    title: str


def failure(kind: str, message: str, **details: object) -> Json:
    return {"failure": {"kind": kind, "message": message, **details}}


def exact(count: int) -> str:
    """Write a count as text: JavaScript rounds numbers above 2^53, and `str` refuses vast ones."""
    return f"{Decimal(count):,f}"
