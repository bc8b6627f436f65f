"""The keywords that the verbs share. Each set holds the one before it."""

import inspect
import os
from collections.abc import Callable, Iterable
from typing import Any, TypedDict, TypeVar, get_args

from tilewright._engine.running.settings import ProgressCallback, Settings, checked
from tilewright._errors import suggestion

Reject = Callable[[Any], Any]
_Verb = TypeVar("_Verb", bound=Callable[..., Any])

NO_CLUES = ()
_DEFAULTS = Settings()._asdict() | {"threads": None}
_DEFAULTS |= {"force": NO_CLUES, "forbid": NO_CLUES, "reject": None}


class SymmetryKeywords(TypedDict, total=False):
    threads: int | None
    time_limit: float | None
    memory_limit: int | str | None
    progress: ProgressCallback | None
    force: Iterable[Any]
    forbid: Iterable[Any]


class ExplainKeywords(SymmetryKeywords, total=False):
    method: str
    seed: int | None


class BackboneKeywords(ExplainKeywords, total=False):
    reject: Reject | None


class Keywords(BackboneKeywords, total=False):
    up_to: str | None


class CountKeywords(Keywords, total=False):
    checkpoint: str | os.PathLike[str] | None
    cluster: Any


def spelled_out(verb: _Verb) -> _Verb:
    """Show a verb's `**keywords: Unpack[...]` one by one in its signature, for `help`."""
    *parameters, starred = (signature := inspect.signature(verb)).parameters.values()
    types = get_args(starred.annotation)[0].__annotations__
    parameters += [
        inspect.Parameter(name, starred.KEYWORD_ONLY, default=usual, annotation=types[name])
        for name, usual in _DEFAULTS.items()
        if name in types
    ]
    vars(verb)["__signature__"] = signature.replace(parameters=parameters)
    return verb


def read_keywords(verb: Any, given: Any) -> tuple[Settings, Any, Any, Reject | None]:
    """Check a call's keywords. Give its settings, and its `force`, `forbid` and `reject`."""
    for name in given:
        if name not in (known := verb.__signature__.parameters):
            fault = f"got an unexpected keyword argument {name!r}{suggestion(name, known)}"
            raise TypeError(f"{verb.__name__}() {fault}")
    force, forbid = given.pop("force", NO_CLUES), given.pop("forbid", NO_CLUES)
    reject = given.pop("reject", None)
    return checked(**given), force, forbid, reject
