"""Any input gives a result or an InputError, and input past a limit is refused in little memory."""

import gzip
import os
import random
import re
import sysconfig
from contextlib import suppress
from pathlib import Path

import pytest
from support import SAMPLES
from support.documents import ONE_OF_EACH, PAIR, TSJ, TSX, xml

import tilewright as tw

ROUNDS = 30 * int(os.environ.get("TILEWRIGHT_TEST_ROUNDS", 8))
BRIEFLY = "--time-limit 0.05 --threads 1"
SHAPES = "shapes polyiamonds 20 --count"


def sample(name):
    return (SAMPLES / name).read_text()


READERS = [
    ("p.dlx", sample("v1.dlx"), f"solve FILE --cheapest 2 {BRIEFLY}"),
    ("p.dlx", sample("v1.dlx"), f"count FILE --method memo {BRIEFLY}"),
    ("p.toml", sample("v1-tiling.toml"), f"count FILE --up-to symmetry {BRIEFLY}"),
    ("p.toml", sample("v1-edges.toml"), f"solve FILE {BRIEFLY}"),
    ("p.txt", "0 1 2 0\n0 0 2 1\n2 1 0 0\n2 0 0 1\n", f"count FILE {BRIEFLY}"),
    ("p.xmpuzzle", xml(["#1", "##", "#2#+1"], ONE_OF_EACH, PAIR), f"solve FILE {BRIEFLY}"),
    ("t.tsj", TSJ, f"fill FILE --size 3x3 {BRIEFLY}"),
    ("t.tsx", TSX, f"fill FILE --size 3x3 {BRIEFLY}"),
    ("s.txt", "##.\n.##\n", "label FILE"),
    ("s.txt", "##/#.//#./..\n", "label FILE --grid cube"),
    ("e.txt", "XX-\nXXX\n-X-\n", "edges FILE"),
    ("w.csv", 'otter,"red fox"\nnewt;żółw\n', f"wordsearch FILE --seed 1 {BRIEFLY}"),
    ("c.json", sample("v1-checkpoint-shapes.json"), f"{SHAPES} --checkpoint FILE {BRIEFLY}"),
]
ODDITIES = [
    "0",
    "-1",
    "2",
    "64",
    "1e9",
    "9" * 19,
    "9" * 5000,
    "nan",
    "[]",
    "{}",
    '""',
    "true",
    "null",
]
ODDITIES += ["|", ":", "?", "#", "/", "\n", "\0", "é", "٣", "\u202e", "any", "[[1]]", "<a/>", " "]


def mutated(text, rng):
    tokens = (
        re.findall(r'"[^"\n]*"|\w+|\W', text) if rng.random() < 0.5 else re.findall(r"\w+|\W", text)
    )
    for _ in range(rng.choice([1, 1, 1, 2, 4])):
        place = rng.choice([k for k, token in enumerate(tokens) if token != " "] or [0])
        new = rng.choice(
            [[], [rng.choice(ODDITIES)], [rng.choice(ODDITIES)], tokens[place - 2 : place]]
        )
        tokens[place : place + rng.choice([0, 1, 1, 1])] = new
    return "".join(tokens)


@pytest.mark.parametrize(
    ("name", "text", "command"), READERS, ids=[f"{k} {r[0]}" for k, r in enumerate(READERS)]
)
def test_fuzzed_files(cli, name, text, command):
    rng, statuses = random.Random(name), set()
    for case in [text, *(mutated(text, rng) for _ in range(ROUNDS))]:
        Path(name).write_text(case, "utf-8")
        status, _, err = cli(*command.replace("FILE", name).split())
        assert status in ((0, 3) if case is text else (0, 1, 2, 3)), (case, err)
        statuses.add(status)
    assert 2 in statuses or name == "w.csv"


def test_fuzzed_labels():
    rng, read = random.Random(1), []
    for _ in range(10 * ROUNDS):
        label = list(rng.choice(["s2x3-cc", "h3x3-4e0", tw.Shape("##//#.", "cube").label()]))
        label[rng.randrange(len(label))] = rng.choice(["", "0", "f", "x", "-", "99", "t", "c"])
        with suppress(tw.InputError):
            read.append(tw.Shape.from_label("".join(label)))
    assert len(set(read)) > 3
    assert [tw.Shape.from_label(shape.label("fixed")) for shape in read] == read


@pytest.mark.skipif(
    bool(sysconfig.get_config_var("Py_GIL_DISABLED")),
    reason="this Python alone fills the cap",
)
def test_oversized_input_is_refused_under_a_memory_cap(python, tmp_path):
    files = {
        "board.toml": 'board = "1000000x1000000"\npieces = "pentominoes"',
        "count.toml": f'board = "6x10"\npieces = "dominoes"\ncount = {10**19}',
        "far.toml": f'board = [[0, 0], [{10**15}, 0]]\npieces = "dominoes"',
        "edges.toml": 'board = "1000000x1000000"\ntiles = ["aaaa"]',
        "bound.dlx": f"{10**19}|a\na",
        "bomb.xmpuzzle": None,
    }
    for name, text in files.items():
        (tmp_path / name).write_bytes(
            text.encode() if text else gzip.compress(bytes(1 << 24)) * 1000
        )
    (tmp_path / "copies.toml").write_text(f'board = "6x10"\npieces = "dominoes"\ncount = {10**18}')
    script = f"""
import os, resource, sys
os.chdir({str(tmp_path)!r})
resource.setrlimit(resource.RLIMIT_DATA, (500 << 20, 500 << 20))
from tilewright._cli.app import run
sys.stderr = open(os.devnull, "w")
commands = [["count", name] for name in {list(files)}]
commands += [["wordsearch", "--words", "a", "--size", "1000000x1000000"]]
commands += [["shapes", "hinged", str(10**18)]]
commands += [["solve", "queens", "--sample", str(10**18)], ["label", "s1000000x1000000-f"]]
print(*map(run, commands))
import tilewright
print(tilewright.load("copies.toml").notes)
"""
    statuses, notes = python(script, OPENBLAS_NUM_THREADS="1").splitlines()
    assert statuses.split() == ["2"] * 10
    assert "the areas differ" in notes
