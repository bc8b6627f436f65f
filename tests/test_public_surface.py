"""What is public is promised for good: the pinned list may only gain names and options."""

import dataclasses
import hashlib
import inspect
import pkgutil

import pytest
from support import SAMPLES

import tilewright as tw
from tilewright._cli.app import app

PINNED = SAMPLES / "public-surface.txt"
RELEASED = SAMPLES / "v1-public-surface.txt"  # It never changes.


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
    """So that nothing becomes public by accident. Add a line when that is meant."""
    assert list(surface()) == PINNED.read_text().splitlines()


def test_the_released_list_is_as_it_was_released():
    assert hashlib.sha256(RELEASED.read_text().encode()).hexdigest()[:16] == "b5ac613f4b1d0415"


def parameters(text):
    return inspect.signature(eval(f"lambda {text[1:-1]}: None")).parameters


def breaks(old, new):
    """List the ways in which a call that fitted one signature may not fit another."""
    old, new = parameters(old), parameters(new)
    for place, (name, was) in enumerate(old.items()):
        if (now := new.get(name)) is None:
            yield f"{name} is gone"
        elif was.default is not was.empty and repr(now.default) != repr(was.default):
            yield f"{name} has another default"
        elif was.kind is was.KEYWORD_ONLY:
            if now.kind not in (now.KEYWORD_ONLY, now.POSITIONAL_OR_KEYWORD):
                yield f"{name} is no keyword"
        elif (now.kind, list(new).index(name)) != (was.kind, place):
            yield f"{name} has moved"
    for name, now in new.items():
        is_starred = now.kind in (now.VAR_POSITIONAL, now.VAR_KEYWORD)
        if name not in old and now.default is now.empty and not is_starred:
            yield f"{name} is required"


@pytest.mark.parametrize(
    "new",
    [
        "(a, b=1)",
        "(b=1, a=0, *, c=2)",
        "(a, b=2, *, c=2)",
        "(a, *, b=1, c=2)",
        "(a, b=1, *, c=2, d)",
    ],
)
def test_a_break_is_noticed(new):
    assert list(breaks("(a, b=1, *, c=2)", new))
    assert not list(breaks("(a, b=1, *, c=2)", "(a=0, b=1, c=2, *more, d=3)"))


def entries(lines):
    """Map each name, and each spelling of a flag, to its signature if it has one."""
    for line in lines:
        if line.startswith("tilewright "):
            _, command, *flags = line.split()
            yield from ((f"tilewright {command} {flag}", "") for flag in flags)
        else:
            name, bracket, rest = line.partition("(")
            yield name, bracket + rest


def test_all_that_was_released_can_still_be_called_as_it_was():
    released, now = dict(entries(RELEASED.read_text().splitlines())), dict(entries(surface()))
    assert not released.keys() - now.keys()
    broken = {name: list(breaks(old, now[name])) for name, old in released.items() if old}
    assert not {name: ways for name, ways in broken.items() if ways}
    assert not [
        name for name, old in released.items() if "." in name and bool(old) != bool(now[name])
    ]


def test_nothing_else_looks_public():
    # Not `dir`, which the package answers from `__all__` itself.
    for name in tw.__all__:
        getattr(tw, name)
    assert {name for name in vars(tw) if name[0] != "_"} == set(tw.__all__)
    assert not [
        module.name for module in pkgutil.iter_modules(tw.__path__) if module.name[0] != "_"
    ]


@pytest.mark.parametrize(
    ("verb", "keyword"),
    [
        (tw.solve, "checkpoint"),
        (tw.solutions, "size"),
        (tw.count, "timelimit"),
        (tw.explain, "reject"),
        (tw.backbone, "up_to"),
        (tw.symmetries, "seed"),
    ],
)
def test_a_verb_refuses_a_keyword_that_it_lacks(verb, keyword):
    message = rf"{verb.__name__}\(\) got an unexpected keyword argument '{keyword}'"
    with pytest.raises(TypeError, match=message):
        verb(tw.Problem(), **{keyword: None})
