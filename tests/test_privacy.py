"""A module keeps to what other modules offer: no private name of theirs, no way round __init__."""

import ast
from pathlib import Path

import pytest

import tilewright as tw

PACKAGE = Path(tw.__file__).parent
NAMED_TUPLE = {"_asdict", "_field_defaults", "_fields", "_make", "_replace"}
# Of other libraries: the first is documented, and the second is read only where it is there.
ALLOWED = {"os._exit", "renderer._renderer"}
BY_NAME = {"getattr", "hasattr", "setattr", "delattr", "__setattr__", "attrgetter"}


def is_private(name):
    """A name such as `_repr_svg_`, with an underscore at each end, belongs to a protocol."""
    return name.startswith("_") and not name.endswith("_") and name not in NAMED_TUPLE


def is_self(node):
    return ast.unparse(node) in ("self", "cls", "super()")


def own_names(nodes):
    """What a module defines: names, attributes that it sets on `self`, and slots."""
    for node in nodes:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                yield node.name
            case ast.Name(id=name, ctx=ast.Store()):
                yield name
            case ast.Attribute(value=owner, attr=name, ctx=ast.Store()) if is_self(owner):
                yield name
            case ast.Assign(targets=[ast.Name(id="__slots__")], value=ast.Tuple(elts=slots)):
                yield from map(ast.literal_eval, slots)


def trespasses(source):
    nodes = list(ast.walk(ast.parse(source)))
    own = set(own_names(nodes))
    classes = {node.name for node in nodes if isinstance(node, ast.ClassDef)} | {
        "cls",
        "type(self)",
    }
    imported = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}

    def is_foreign(owner, name):
        if not is_private(name) or f"{ast.unparse(owner)}.{name}" in ALLOWED:
            return False
        return name not in own or ast.unparse(owner) in imported

    for node in nodes:
        match node:
            case ast.ImportFrom(module=module, names=names):
                # The packages at the top are private only to users.
                if module != "tilewright" and any(is_private(each.name) for each in names):
                    yield node
            case ast.Attribute(value=owner, attr=name) if is_foreign(owner, name):
                yield node
            case ast.Attribute(value=owner, attr="__new__"):
                calls = [call for call in nodes if getattr(call, "func", None) is node]
                # Under another name, it may make whatever that name is called with.
                for alias in (each for each in nodes if getattr(each, "value", None) is node):
                    names = set(map(ast.unparse, getattr(alias, "targets", ())))
                    calls += [
                        c for c in nodes if isinstance(c, ast.Call) and ast.unparse(c.func) in names
                    ]
                made = [call.args[0] for call in calls if call.args] or [owner]
                if not classes.issuperset(map(ast.unparse, made)):
                    yield node
            case ast.Call(func=function, args=[owner, ast.Constant(value=str(name)), *_]):
                if ast.unparse(function).split(".")[-1] in BY_NAME and is_foreign(owner, name):
                    yield node


def test_no_module_reaches_into_another():
    modules = sorted(PACKAGE.rglob("*.py"))
    assert len(modules) > 100
    found = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}: {ast.unparse(node)}"
        for path in modules
        for node in trespasses(path.read_text("utf-8"))
    ]
    assert not found, "\n".join(found)


@pytest.mark.parametrize(
    ("source", "number"),
    [
        ("from a.b import _c", 1),
        ("problem._storage", 1),
        ("problem._storage = 1", 1),
        ("puzzle._TilingPuzzle__model", 1),
        ("getattr(problem, '_storage')", 1),
        ("from a import b\n_LIMIT = b._LIMIT", 1),
        ("class A(B):\n def f(self): return self._of_b", 1),
        ("from a import B\nB.__new__(B)", 1),
        ("from a import B\nnew = object.__new__\nnew(B)", 1),
        ("class A: pass\nobject.__new__(A)", 0),
        ("class A:\n def f(self, other): self._x = other._x", 0),
        ("from tilewright._a.b import c as _c\nc._replace()._repr_svg_()", 0),
    ],
)
def test_the_check_itself(source, number):
    assert len(list(trespasses(source))) == number
