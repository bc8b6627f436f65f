"""The table of kinds agrees with the folders, and leads only to the kind in use."""

import ast
from pathlib import Path

import click
import pytest
from support.kinds import CASES

import tilewright as tw
from tilewright._puzzles.kinds import EXAMPLES, KINDS

FOLDER = Path(tw.__file__).parent / "_puzzles"
every_kind = pytest.mark.parametrize("kind", KINDS, ids=lambda kind: kind.folder)


def offered(kind, module):
    return vars(kind.module(module)) if (FOLDER / kind.folder / f"{module}.py").exists() else {}


def test_each_folder_has_one_row():
    folders = [path.parent.name for path in FOLDER.glob("*/__init__.py")]
    assert sorted(folders) == sorted(kind.folder for kind in KINDS)


@pytest.mark.parametrize("field", ["suffixes", "examples", "commands"])
def test_no_two_kinds_claim_a_name(field):
    names = [name for kind in KINDS for name in getattr(kind, field).split()]
    assert len(names) == len(set(names)) > 0


@every_kind
def test_a_row_says_what_its_folder_holds(kind):
    assert sorted(offered(kind, "examples").get("EXAMPLES", ())) == sorted(kind.examples.split())
    commands = [c.name for c in offered(kind, "command").values() if isinstance(c, click.Command)]
    assert sorted(commands) == sorted(kind.commands.split())
    assert ("ACTIONS" in offered(kind, "view")) == kind.has_view
    if kind.suffixes or kind.keys:
        assert {"read", "recognizes"} <= offered(kind, "files").keys()


@pytest.mark.parametrize("name", EXAMPLES)
def test_an_example_loads_as_its_own_text_does(cli, name):
    status, text, _ = cli("examples", name)
    Path("copy").write_text(text, "utf-8")
    assert status == 0 and type(tw.load("copy")) is type(tw.load(name))
    exported = cli("export", name)[:2]
    assert exported[0] == 0 and cli("export", "copy")[:2] == exported


@every_kind
def test_a_command_imports_only_its_own_kind(kind, python, monkeypatch, tmp_path):
    case = CASES[kind.folder]
    name, text = case.file or ("unused", "")
    (tmp_path / name).write_text(text)
    monkeypatch.chdir(tmp_path)
    script = f"""
import contextlib, io, sys
from tilewright._cli.app import run
with contextlib.redirect_stderr(io.StringIO()):
    assert run({case.command.replace("FILE", name).split()}) == 0
print(*{{m.split(".")[2] for m in sys.modules if m.startswith("tilewright._puzzles.")}})
"""
    imported = set(python(script).splitlines()[-1].split()) & set(CASES)
    assert imported - ({"shapes"} if kind.folder == "tiling" else set()) == {kind.folder}


def test_importing_the_package_imports_no_kind(python):
    imported = python("import sys, tilewright; print(*sys.modules)").split()
    assert [name for name in imported if "_puzzles." in name] == ["tilewright._puzzles.kinds"]
    assert not {"numpy", "numba", "click"} & set(imported)


def test_the_stub_lists_exactly_the_public_names():
    stub = ast.parse(Path(tw.__file__).with_suffix(".pyi").read_text())
    imports = [node for node in stub.body if isinstance(node, ast.ImportFrom)]
    listed = [(each.asname, each.name, node.module) for node in imports for each in node.names]
    assert sorted(listed) == [(name, name, getattr(tw, name).__module__) for name in tw.__all__]
