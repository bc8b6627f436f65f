import contextlib
import errno
import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support.oracle import all_pairs, endless
from support.pacing import AMPLE, command_after, run_out_of_time
from support.processes import running

import tilewright as tw

COMMAND = [sys.executable, "-m", "tilewright"]


def test_count_prints_the_bare_number(cli):
    assert cli("count", "queens") == (0, "92\n", "")
    result = json.loads(cli("count", "queens", "--json", "--force", 0)[1])
    assert (result["count"], result["complete"], type(result["seconds"])) == (4, True, float)


def test_solve_as_text_and_json(cli):
    Path("p.dlx").write_text("a b | x\nx\na x:R |2\nb x:R\nb x:G\n")
    note = "tilewright: note: ignored for holding no primary item: option 0\n"
    text = "option 1: a x:R\noption 2: b x:R\ncolors: x:R\ncost: 2\n"
    assert cli("solve", "p.dlx") == (0, text, note)
    expected = {"options": [1, 2], "colors": {"x": "R"}, "cost": 2}
    assert json.loads(cli("solve", "p.dlx", "--json")[1]) == expected


def test_all_limit_and_output(cli):
    every = cli("solve", "queens", "--all", "--json")[1].splitlines()
    assert len(set(every)) == 92
    assert cli("solve", "queens", "--limit", 5, "-o", "five.json") == (0, "", "")
    assert Path("five.json").read_text().splitlines() == every[:5]


def test_impossible_says_why_and_leaves_the_output_file(cli, ample_hints):
    Path("p.dlx").write_text("a b c\na\nb\n")
    Path("old.txt").write_text("precious")
    status, out, err = cli("solve", "p.dlx", "-o", "old.txt")
    assert (status, out, Path("old.txt").read_text()) == (1, "", "precious")
    assert "no option holds item 'c'" in err
    assert cli("count", "p.dlx")[:2] == (0, "0\n")


def test_unique(cli):
    assert cli("solve", "sudoku", "--unique")[0] == 0
    assert cli("solve", "queens", "--unique")[0] == 1


def test_a_stopped_count_is_never_a_bare_number(cli, monkeypatch):
    tw.save(all_pairs(60), "p.dlx")
    run_out_of_time(monkeypatch.setattr, lambda found: found > 0)
    arguments = ["count", "p.dlx", "--method", "search", "--time-limit", AMPLE]
    status, out, err = cli(*arguments)
    assert (status, out) == (3, "")
    assert "stopped" in err and "at least" in err
    assert json.loads(cli(*arguments, "--json")[1])["complete"] is False


def test_a_stopped_listing_keeps_what_it_found(cli, monkeypatch):
    run_out_of_time(monkeypatch.setattr, lambda found: found > 1000)
    tw.save(all_pairs(60), "p.dlx")
    status, _, err = cli("solve", "p.dlx", "--all", "--time-limit", AMPLE, "-o", "some.json")
    assert status == 3
    assert f"at least {len(Path('some.json').read_text().splitlines()):,} solution" in err


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("count queen", "did you mean 'queens'"),
        ("count .", "Is a directory"),
        ("count queens --threads 0", "threads"),
        ("count queens --time-limit -1", "time limit"),
        ("count queens --force 64", "no option 64"),
        ("solve queens --all --limit 2", "only one of"),
        ("solve queens --limit 0", "limit"),
        ("solve queens -o missing/out.txt", "does not exist"),
        ("export queens -o out.png", "saved as .dlx"),
        ("examples nothing", "lists them"),
        ("nonsense", "No such command"),
    ],
)
def test_bad_usage(cli, line, message):
    status, out, err = cli(*line.split())
    assert (status, out) == (2, "")
    assert message in err


def test_every_example_prints_and_exports_as_the_same_problem(cli):
    names = [json.loads(line)["name"] for line in cli("examples", "--json")[1].splitlines()]
    assert {"queens", "soma", "macmahon"} < set(names)
    for name in names:
        Path("printed").write_text(cli("examples", name)[1])
        assert cli("export", name, "-o", "exported.dlx")[0] == 0
        assert cli("export", "printed")[1] == cli("export", "exported.dlx")[1] != ""


def test_control_characters_never_reach_the_terminal(cli):
    Path("p.dlx").write_text("\x1b[2J\n\x1b[2J\n")
    assert cli("solve", "p.dlx")[1] == "option 0: \\x1b[2J\n"


def test_a_dash_is_standard_output_and_other_formats_are_refused(cli):
    assert cli("export", "queens", "-o", "-") == cli("export", "queens")
    Path("p.toml").write_text('board = "6x10"')
    assert cli("count", "p.toml")[:2] == (2, "")


def test_closed_streams(cli, monkeypatch):
    monkeypatch.setattr(sys, "stderr", None)
    assert cli("count", "queens")[:2] == (0, "92\n")
    monkeypatch.setattr(sys, "stdout", None)
    assert cli("count", "queens")[0] == 2


def test_standard_input():
    result = subprocess.run([*COMMAND, "count", "-"], input=b"2|a\na\na\na", capture_output=True)
    assert (result.returncode, result.stdout, result.stderr) == (0, b"3\n", b"")


@pytest.mark.parametrize(("ending", "status"), [("closed pipe", 0), ("Ctrl-C", 130)])
def test_a_run_ends_quietly(tmp_path, ending, status):
    tw.save(all_pairs(60), tmp_path / "p.dlx")
    with subprocess.Popen(
        [*COMMAND, "solve", tmp_path / "p.dlx", "--all"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        process.stdout.readline()
        if ending == "Ctrl-C":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        process.stdout.close()
        assert process.stderr.read() in (b"", b"tilewright: interrupted\n")
        assert process.wait(30) == status


@pytest.mark.parametrize(
    ("command", "unused"),
    [
        ("--help", "numpy"),
        ("label ##../..## --json", "numpy"),
        ("edges XX/X-", "numpy"),
        (
            "count queens",
            "concurrent.futures logging tilewright._engine.memo tilewright._draw.marks",
        ),
        ("solve queens", "concurrent.futures tilewright._engine.memo"),
    ],
)
def test_a_command_imports_only_what_it_uses(python, command, unused):
    script = f"""
import sys
from tilewright._cli.app import run
print(run({command!r}.split()), *sys.modules)
"""
    status, *imported = python(script).splitlines()[-1].split()
    heavy = "numba llvmlite matplotlib PIL rich psutil filelock"
    assert (status, set(imported) & {*unused.split(), *heavy.split()}) == ("0", set())


def test_a_pattern_of_files_is_expanded(cli):
    """The shells of Windows leave that to the program."""
    for name, picture in (("b[1].txt", "###"), ("a.txt", "##")):
        Path(name).write_text(picture)
    assert cli("label", "*.txt")[1] == cli("label", "##", "###")[1]
    assert cli("label", "*.*")[1] == cli("label", "#.#")[1]


def test_a_closed_pipe_on_windows(cli, monkeypatch):
    def closed(*_, **__):
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr("builtins.print", closed)
    monkeypatch.setattr(os, "dup2", lambda *_: None)
    monkeypatch.setattr(sys.stdout, "fileno", lambda: 1)
    assert cli("count", "queens")[0] == 2
    monkeypatch.setattr("tilewright._files.atomic._IS_WINDOWS", True)
    assert cli("count", "queens")[0] == 0


@pytest.mark.parametrize(("refusals", "status"), [(2, 0), (99, 2)])
def test_an_output_that_is_open_elsewhere_on_windows(cli, monkeypatch, refusals, status):
    replace, tries = os.replace, []

    def busy(*paths):
        tries.append(paths)
        if len(tries) <= refusals:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(*paths)

    monkeypatch.setattr("tilewright._files.atomic._IS_WINDOWS", True)
    monkeypatch.setattr("tilewright._files.atomic._RETRY_SECONDS", (0, 0, 0))
    monkeypatch.setattr(os, "replace", busy)
    Path("out.txt").write_text("before")
    result = cli("solve", "queens", "-o", "out.txt")
    assert (result[0], "open in another program" in result[2]) == (status, status == 2)
    assert (Path("out.txt").read_text() == "before", os.listdir()) == (status == 2, ["out.txt"])


def test_a_terminal_gets_a_progress_bar(tmp_path):
    tw.save(endless(), tmp_path / "p.dlx")
    environment = {"TERM": "xterm", "LANG": "C.UTF-8", "PYTHONPATH": os.getenv("PYTHONPATH", "")}
    screen, terminal = os.openpty()
    command = command_after("run_out_of_time(setattr, lambda _: os.path.exists('seen'))")
    command += ["count", "p.dlx", "--method", "search", "--time-limit", str(AMPLE)]
    with running(command, cwd=tmp_path, env=environment, stderr=terminal) as process:
        os.close(terminal)
        shown = b""
        with contextlib.suppress(OSError):
            while chunk := os.read(screen, 4096):
                shown += chunk
                if b"0.0%" in shown:
                    (tmp_path / "seen").touch()
        os.close(screen)
        assert process.wait() == 3
    assert re.search(rb"0\.0%.*stopped at the time limit", shown, re.DOTALL)


@pytest.mark.parametrize(
    "command", ["solve calendar --limit 2", "solve macmahon --limit 2", "shapes hinged 2"]
)
def test_json_is_printed_beside_a_picture(cli, command):
    status, out, _ = cli(*command.split(), "--json", "-o", "picture.svg")
    assert (status, out.count("\n")) == (0, 2)
    assert out == cli(*command.split(), "--json")[1]
    assert Path("picture.svg").read_text(encoding="utf-8").startswith("<?xml")
