"""DLX text in and out."""

import json
import os
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import SAMPLES
from support.oracle import solved_cases

import tilewright as tw
from tilewright._files.writing import write_lines
from tilewright._puzzles.cover.dlx_reader import read_dlx
from tilewright._puzzles.cover.dlx_writer import dlx_lines, knuth_note

SAMPLE = SAMPLES / "v1.dlx"
TEXT = SAMPLE.read_text(encoding="utf-8")


def contents(problem):
    return dict(problem.primary), problem.secondary, list(problem.options.values())


def test_the_stored_sample():
    assert contents(tw.load(SAMPLE)) == (
        {"a": (1, 1), "b": (2, 2), "c": (0, 3)},
        ("x", "größe"),
        [
            tw.Option(0, ("a", "b", "x"), {"x": "R"}, 8),
            tw.Option(1, ("b", "c", "x", "größe"), {"x": "R", "größe": "dunkelgrün"}, 0),
            tw.Option(2, ("b", "x"), {"x": "0"}, 0),
        ],
    )


@pytest.mark.parametrize("ending", ["\r\n", "\r", " \t\n\n"])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_files_as_people_save_them(encoding, ending, tmp_path):
    path = tmp_path / "PUZZLE.DLX"
    path.write_bytes(TEXT.rstrip().replace("\n", ending).encode(encoding))
    assert contents(tw.load(path)) == contents(tw.load(SAMPLE))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"| only a comment\n", "there is no item line"),
        (b"a a", "line 1: item 'a' is declared twice"),
        (b"a | a", "line 1: item 'a' is declared twice"),
        (b"a | b | c", "line 1: .* second divider"),
        (b"0|a", "line 1: the upper bound"),
        (b"3:2|a", "line 1: the lower bound"),
        (b"a | 2|x", "line 1: .* cannot have bounds"),
        (b"a b| x", r"line 1: 'b\|' is not an item"),
        (b"9" * 5000 + b"|a", "line 1: a number is above the limit"),
        (b"a\r\n\r\nA", "line 3: option 0: item 'A' is not declared; did you mean 'a'"),
        (b"a | x\na x:R x:R", "line 2: .* 'x' twice"),
        (b"a\na:R", "line 2: .* 'a' is primary"),
        (b"a | x\na x:", "line 2: the color of item 'x' is empty"),
        (b"a\na | why", "line 2: .* comments need their own line"),
        (b"a | x\na x:R|7", "line 2: .* needs a space"),
        (b"a\n\ncaf\xe9", "line 3: .* is not declared"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
    ],
)
def test_errors_give_file_line_and_cause(data, message, tmp_path):
    (tmp_path / "bad.dlx").write_bytes(data)
    with pytest.raises(tw.InputError, match=rf"bad\.dlx.*{message}"):
        tw.load(tmp_path / "bad.dlx")


def test_a_huge_file_is_refused_unread(tmp_path):
    with open(tmp_path / "huge.dlx", "wb") as file:
        file.truncate(2**31)
    with pytest.raises(tw.InputError, match="larger than the limit"):
        tw.load(tmp_path / "huge.dlx")


@given(st.lists(st.text("ab x|:012", max_size=12), max_size=6))
def test_any_text_gives_a_count_or_an_input_error(lines):
    try:
        problem = read_dlx(lines, "text")
    except tw.InputError as error:
        assert str(error).startswith("text")
    else:
        assert all(not tw.violations(problem, found) for found in tw.solutions(problem))


@pytest.mark.parametrize("knuth", [False, True])
def test_saving_keeps_the_solutions_and_their_positions(knuth, tmp_path):
    for _, case, truth in solved_cases(2):
        tw.save(case.problem(), tmp_path / "out.dlx", knuth=knuth)
        assert sorted(s.options for s in tw.solutions(tw.load(tmp_path / "out.dlx"))) == truth


def test_saving_keeps_names_colors_and_costs(tmp_path):
    tw.save(tw.load(SAMPLE), tmp_path / "out.dlx")
    assert contents(tw.load(tmp_path / "out.dlx")) == contents(tw.load(SAMPLE))


awkward = st.text(max_size=10) | st.sampled_from([1, "1", (1,), "_0", "//", "a b", "|", None, ()])


@given(st.lists(awkward, unique=True, max_size=6), st.booleans())
def test_any_names_can_be_written(values, knuth):
    problem = tw.Problem(values, [("secondary", "item")])
    for item in values:
        for color in values:
            problem.add([item], {("secondary", "item"): color})
    lines = list(dlx_lines(problem, knuth))
    again = read_dlx("\n".join(lines).splitlines(), "text")
    assert [s.options for s in tw.solutions(again)] == [s.options for s in tw.solutions(problem)]
    if knuth:
        assert all(len(item.encode()) <= 8 for item in [*again.primary, *again.secondary])
        assert all(len(c.encode()) == 1 for o in again.options.values() for c in o.colors.values())


def test_too_many_colors_for_knuth_leave_the_old_file(tmp_path):
    problem = tw.Problem("a", "x")
    for color in range(100):
        problem.add("a", {"x": color})
    (tmp_path / "out.dlx").write_text("precious")
    with pytest.raises(tw.InputError, match="item 'x' has 100 colors"):
        tw.save(problem, tmp_path / "out.dlx", knuth=True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    ("bounds", "written", "count"),
    [
        ((0, 10**7), "0:3|a", 8),
        ((2, 10**18), "2:3|a", 4),
        ((10**7, 10**7), "4|a", 0),
        ((1, 10**7 - 1), "1:9999999|a", 7),
    ],
)
def test_bounds_for_knuth_have_seven_digits_at_most(bounds, written, count):
    problem = tw.Problem({"a": bounds})
    for _ in range(3):
        problem.add("a")
    lines = list(dlx_lines(problem, knuth=True))
    assert lines[-4:] == [written, "a", "a", "a"]
    assert tw.count(read_dlx(lines, "text")) == count
    assert (knuth_note(problem, knuth=False) is None) == (bounds[1] < 10**7)


def test_a_bound_that_cannot_be_cut_is_refused(monkeypatch):
    monkeypatch.setattr("tilewright._puzzles.cover.knuth_limits.MAX_BOUND", 2)
    with pytest.raises(tw.InputError, match="item 'a' needs a bound of 3"):
        list(dlx_lines(read_dlx(["0:9|a", "a", "a", "a"], "text"), knuth=True))


def test_costs_for_knuth_add_up_within_64_bits():
    def lines(items):
        problem = tw.Problem(range(items))
        for item in range(items):
            problem.add([item], cost=10**18)
        return list(dlx_lines(problem, knuth=True))

    assert len(lines(18)) == 19
    with pytest.raises(tw.InputError, match="64 bits"):
        lines(19)


@pytest.mark.parametrize(
    ("items", "bounds", "program"),
    [(9000, 2, None), (10_001, 2, "DLX3"), (9000, (10, 20), "DLX3"), (10_001, 1, None)],
)
def test_a_problem_past_knuths_constants_says_which_to_raise(items, bounds, program):
    problem = tw.Problem({f"i{k:05}": bounds for k in range(items)})
    note, lines = knuth_note(problem, knuth=True), list(dlx_lines(problem, knuth=True))
    if program is None:
        assert (note, len(lines)) == (None, 1)
    else:
        columns = int(note.partition(f"{program} with max_cols at ")[2])
        assert columns > items and 9 * columns > len(lines[1])
        assert note in lines[0]


def test_comments_for_knuth_fit_his_buffer():
    assert max(map(len, dlx_lines(tw.Problem(["x" * 10**5]), knuth=True))) < 90_000


# Only the first and third options agree. In Latin-1, 0x85 and 0xA0 would be white space.
HIGH_BYTES = b"a\xe9 a\xe8 | x\xff\na\xe9 x\xff:\x85\na\xe8 x\xff:\xa0\na\xe8 x\xff:\x85\n"


def test_bytes_that_are_not_utf8_are_kept_apart_and_shown(cli):
    Path("p.dlx").write_bytes(HIGH_BYTES)
    assert cli("solve", "p.dlx", "--all")[1].splitlines() == [
        r"option 0: a\xe9 x\xff:\x85",
        r"option 2: a\xe8 x\xff:\x85",
        r"colors: x\xff:\x85",
    ]
    assert json.loads(cli("solve", "p.dlx", "--json")[1])["colors"] == {r"x\xff": r"\x85"}


@pytest.mark.parametrize("flags", [[], ["--knuth"]])
def test_bytes_that_are_not_utf8_can_be_exported(cli, flags):
    Path("p.dlx").write_bytes(HIGH_BYTES)
    Path("again.dlx").write_text(cli("export", "p.dlx", *flags)[1], encoding="utf-8")
    assert [found.options for found in tw.solutions(tw.load("again.dlx"))] == [(0, 2)]


def test_other_kinds_of_file_are_read_as_western_text_with_a_note(cli):
    Path("p.csv").write_bytes("caf\xe9,th\xe9\n1,0\n0,1\n".encode("cp1252"))
    status, out, err = cli("solve", "p.csv")
    assert (status, "café" in out, err.count("p.csv is not Unicode")) == (0, True, 1)


def test_writing_keeps_links_and_permissions(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    write_lines(str(tmp_path / "link"), ["new"])
    assert (tmp_path / "real").read_text() == "new\n"
    assert os.stat(tmp_path / "real").st_mode & 0o777 == 0o600


def test_solutions_are_saved_by_suffix(tmp_path):
    solution = tw.solve(tw.load(SAMPLE))
    tw.save(solution, tmp_path / "answer.JSON")
    assert json.loads((tmp_path / "answer.JSON").read_text()) == {
        "options": [0, 1],
        "colors": {"x": "R", "größe": "dunkelgrün"},
        "cost": 8,
    }
    tw.save(tw.solutions(tw.load("queens")), tmp_path / "all.txt")
    assert (tmp_path / "all.txt").read_text().count("\n\n") == 91
    with pytest.raises(tw.InputError, match=r"saved as \.txt or \.json"):
        tw.save(solution, tmp_path / "answer.svg")


@pytest.mark.parametrize(
    ("name", "count"),
    [("queens", 92), ("sudoku", 1), ("langford", 300), ("map-coloring", 6), ("number-words", 352)],
)
def test_examples_have_their_published_counts(name, count):
    assert tw.count(tw.load(name)) == count


@pytest.mark.parametrize("odd", ["", "x", "a |7", "b x:0"])
def test_a_long_file_gives_what_adding_each_line_does(tmp_path, odd):
    lines = [["a", "b y", "a x:r", f"y:{k % 7} b x"][k % 4 * (k > 9000)] for k in range(30_000)]
    lines.insert(20_000, odd)
    (tmp_path / "p.dlx").write_text("\n".join(["a b | x y", *lines]))
    problem, added = tw.load(tmp_path / "p.dlx"), tw.Problem(["a", "b"], ["x", "y"])
    for line in filter(None, lines):
        line, _, cost = line.partition("|")
        tokens = [token.partition(":") for token in line.split()]
        added.add([t[0] for t in tokens], {t[0]: t[2] for t in tokens if t[2]}, cost=int(cost or 0))
    assert dict(problem.options) == dict(added.options)
    assert problem.notes == added.notes


@pytest.mark.parametrize("wrong", ["a a", "a x x:r", "a:r", "a x:", "c", "a x:r|3"])
def test_a_wrong_line_is_found_among_many(tmp_path, wrong):
    (tmp_path / "p.dlx").write_text("\n".join(["a | x", *["a x:r"] * 9000, wrong, "a", "d"]))
    with pytest.raises(tw.InputError, match="line 9002: "):
        tw.load(tmp_path / "p.dlx")


@pytest.mark.parametrize("items", [3, 300, 20_000])
def test_odd_names_and_spaces_are_read_as_python_splits_them(items):
    rng = random.Random(items)

    def word():
        return "".join(rng.choices("ab\0é\udc80", k=rng.randint(1, 14)))

    names = list(dict.fromkeys(word() for _ in range(2 * items)))
    primary, secondary = names[::2], names[1::2]
    colors = [word() + rng.choice(["", ":", "|x"]) for _ in range(200)]
    added, lines = tw.Problem(primary, secondary), [" ".join([*primary, "|", *secondary])]
    for _ in range(3000):
        held, cost = rng.sample(names, rng.randint(1, 4)), rng.choice([0, 0, 0, 7, 10**18, -3, 0.5])
        given = {name: rng.choice(colors) for name in held[1:] if name not in added.primary}
        added.add(held, given, cost=cost)
        tokens = [f"{name}:{given[name]}" if name in given else name for name in held]
        gap = rng.choice([" "] * 6 + ["\t", "  ", "\f", "\xa0"])
        lines += [gap * rng.randrange(2) + gap.join(tokens + [f"|{cost}"] * bool(cost))]
        lines += rng.choice([[]] * 5 + [[""], [f"{gap}| {held[0]}"], [gap]])
    problem = read_dlx(lines, "text")
    assert (dict(problem.options), problem.notes) == (dict(added.options), added.notes)
