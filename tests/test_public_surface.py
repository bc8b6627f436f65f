"""What is public is promised for good: the pinned list may only gain names and options."""

import dataclasses
import inspect
from pathlib import Path

from support import SAMPLES

import tilewright as tw
from tilewright._cli.app import app

PINNED = SAMPLES / "public-surface.txt"


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in parameters if p.name[0] != "_"]
    return str(inspect.Signature(bare))


def surface():
    for name in tw.__all__:
        thing = getattr(tw, name)
        is_plain_error = inspect.isclass(thing) and not inspect.isfunction(thing.__init__)
        yield name + ("" if is_plain_error else signature(thing))
        if not inspect.isclass(thing):
            continue
        fields = dataclasses.fields(thing) if dataclasses.is_dataclass(thing) else ()
        own = [kind for kind in thing.__mro__ if kind.__module__.startswith("tilewright")]
        members = {member for kind in own for member in vars(kind)} | {f.name for f in fields}
        for member in sorted(member for member in members if member[0] != "_"):
            value = getattr(thing, member, None)
            yield f"{name}.{member}" + (signature(value) if inspect.isroutine(value) else "")
    for name, command in sorted(app.commands.items()):
        for parameter in command.params:
            flags = [flag for flag in parameter.opts if flag[0] == "-"]
            yield f"tilewright {name} {' '.join(flags) or parameter.name.upper()}"


def test_the_public_names_signatures_and_flags():
    assert list(surface()) == PINNED.read_text().splitlines()


def test_nothing_else_looks_public():
    assert {name for name in dir(tw) if name[0] != "_"} == set(tw.__all__)
    assert not list(Path(tw.__file__).parent.glob("[a-z]*.py"))
