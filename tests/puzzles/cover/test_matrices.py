"""Matrices as people write them give the answer that they meant."""

import itertools
import json
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

import tilewright as tw

# Knuth's example: its one solution is rows 0, 3 and 4.
MATRIX = ["0010110", "1001001", "0110010", "1001000", "0100001", "0001101"]


def table(separator, header=(), names=False, cell=str):
    rows = [[f"r{k}"] * names + [cell(int(bit)) for bit in row] for k, row in enumerate(MATRIX)]
    return "\n".join(separator.join(row) for row in [*filter(None, [header]), *rows]) + "\n"


MATRICES = {
    "commas": table(","),
    "semicolons": table(";"),
    "tabs": table("\t"),
    "spaces": table(" "),
    "digits": table(""),
    "header": table(",", "ABCDEFG"),
    "spaced header": table(" ", "ABCDEFG"),
    "numbered header": table(" ", "0123456"),
    "title": "My matrix;;;;;;\n;;;;;;\n" + table(";", "ABCDEFG"),
    "columns first": "7\n" + table(" "),
    "size first": "6 7\n" + table(" "),
    "floats": table(" ", cell="{:.18e}".format),
    "words": table(",", cell=lambda bit: str(bool(bit)).upper()),
    "blanks": table(",", "ABCDEFG", cell=lambda bit: "x" * bit),
    "trailing": table(",").replace("\n", ",\n"),
    "windows": "\ufeffsep=;\r\n" + table(";", "ABCDEFG").replace("\n", "\r\n"),
    "json": json.dumps([list(map(int, row)) for row in MATRIX]),
    "named": table(",", ["", *"ABCDEFG"], names=True),
    "named column": table(",", ["name", *"ABCDEFG"], names=True),
}


@pytest.mark.parametrize(("form", "name"), list(itertools.product(MATRICES, ["m.csv", "m"])))
def test_a_matrix_in_a_file(form, name, tmp_path):
    (tmp_path / name).write_bytes(MATRICES[form].encode())
    problem = tw.load(tmp_path / name)
    expected = ("r0", "r3", "r4") if "named" in form else (0, 3, 4)
    assert [solution.options for solution in tw.solutions(problem)] == [expected]
    assert len(problem.primary) == 7


def test_clues_go_by_position_among_named_rows(cli):
    Path("m.csv").write_text(MATRICES["named"])
    assert cli("count", "m.csv", "--forbid", 3)[1] == "0\n"
    assert cli("count", "m.csv", "--force", 3)[1] == "1\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("8\n" + table(" "), "line 1: it gives 8, but 6 rows of 7 columns follow"),
        (table(",") + "1,0\n", "line 7: it has 2 values, but line 1 has 7"),
        (table(",") + "1,0,2,0,0,0,0\n", "line 7: '2' in a matrix is neither 0 nor 1"),
        ("1,0,2,0,0,0,0\n" + table(","), "line 1"),
        ("name,A,B\nr,NaN,1\ns,1,0\nt,0,1\n", "line 2: 'NaN' in a matrix"),
        ("#N/A,0,0,0,0,0,1\n" + table(","), "line 1: '#N/A' in a matrix"),
        (table(",", "ABCDEFA"), "line 1: item 'A' is declared twice"),
        ('{"board": "4x4"}', "this is JSON"),
    ],
)
def test_a_doubtful_file_is_refused(text, message, tmp_path):
    (tmp_path / "m.txt").write_text(text)
    with pytest.raises(tw.InputError, match=message):
        tw.load(tmp_path / "m.txt")


@pytest.mark.parametrize("form", ["csr_array", "csc_matrix", "coo_array", "lil_matrix"])
def test_a_sparse_matrix(form):
    dense = np.array([list(map(int, row)) for row in MATRIX])
    assert tw.solve(tw.Problem.from_matrix(getattr(scipy.sparse, form)(dense))).options == (0, 3, 4)
    dense[4, 2] = 2
    with pytest.raises(tw.InputError, match="row 4, column 2 of the matrix is 2"):
        tw.Problem.from_matrix(getattr(scipy.sparse, form)(dense))
