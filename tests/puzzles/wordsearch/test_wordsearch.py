"""The guarantees of a word search, held to a separate scanner and to brute force."""

import itertools
import random
import unicodedata
from collections import Counter

import pytest
import regex

import tilewright as tw
from bench.word_lists import ELEMENTS, NAMES, broken_promises, made_up_words, readings
from tilewright._puzzles.cover.examples import NUMBER_WORDS

STEPS = [step for step in itertools.product((-1, 0, 1), repeat=2) if step != (0, 0)]


def make(words, size=None, seed=1, **settings):
    puzzle = tw.solve(tw.WordSearch(words, size, **settings), seed=seed, time_limit=120)
    if puzzle is not None:
        placed = [(spelled(puzzle, entry), entry.cells) for entry in puzzle.words]
        assert broken_promises(puzzle.grid, placed, settings.get("avoid", ())) == []
    return puzzle


def spelled(puzzle, entry):
    return [puzzle.grid[row][col] for row, col in entry.cells]


def spellings(puzzle):
    return ["".join(spelled(puzzle, entry)) for entry in puzzle.words]


def step(entry):
    return entry.cells[1][0] - entry.cells[0][0], entry.cells[1][1] - entry.cells[0][1]


@pytest.mark.parametrize(
    ("words", "size"),
    [(NUMBER_WORDS, 6), (NAMES, 13), (ELEMENTS, None), (made_up_words(300, 2), 50)],
    ids=["numbers", "names", "elements", "many"],
)
def test_every_word_is_placed(words, size):
    assert spellings(make(words, size)) == [word.upper() for word in words]


def test_the_published_count_of_layouts():
    assert tw.count(tw.WordSearch(NUMBER_WORDS, 6)) == 168
    assert make(NUMBER_WORDS, (5, 6)) is None


def brute_force_layouts(words, rows, cols, alphabet, avoid):
    """Try every grid, and collect the layouts of those that keep the guarantees."""
    layouts = set()
    for letters in itertools.product(sorted({*"".join(words), *alphabet}), repeat=rows * cols):
        grid = [letters[k * cols : (k + 1) * cols] for k in range(rows)]
        for cells in itertools.product(*[readings(grid, word) for word in words]):
            unused = set(itertools.product(range(rows), range(cols))).difference(*cells)
            filler_fits = all(grid[row][col] in alphabet for row, col in unused)
            if filler_fits and not broken_promises(
                grid, list(zip(words, cells, strict=True)), avoid
            ):
                ways = [step_of(grid, word, its) for word, its in zip(words, cells, strict=True)]
                layouts.add(tuple(ways))
    return layouts


def step_of(grid, word, cells):
    forward = tuple(sorted(cells))
    return forward if "".join(grid[r][c] for r, c in forward) == word else forward[::-1]


@pytest.mark.parametrize("seed", range(40))
def test_possible_and_impossible_agree_with_brute_force(seed):
    rng = random.Random(seed)
    rows, cols = rng.choice([(1, 6), (2, 3), (2, 3), (2, 4), (3, 3)])
    words = sorted(
        {
            "".join(rng.choices("AB", k=rng.randint(1 + (rows * cols > 6), 3)))
            for _ in range(rng.randint(1, 3))
        }
    )
    alphabet = rng.choice(["A", "AB", "AB", "C"] if rows * cols < 8 else ["A", "AB"])
    avoid = [w for w in [rng.choice(["AAA", "BBB", "BAB"])] if not any(w in x for x in words)]
    truth = brute_force_layouts(words, rows, cols, alphabet, avoid)
    settings = {"alphabet": alphabet, "avoid": avoid}
    assert tw.count(tw.WordSearch(words, (rows, cols), **settings), seed=seed) == len(truth)
    assert (make(words, (rows, cols), seed, **settings) is None) == (not truth)


@pytest.mark.parametrize("letters", ["ABC", "ABCD", "ABCDEFGH"])
def test_random_lists_in_tiny_alphabets(letters):
    for seed in range(12):
        rng = random.Random(seed)
        words = {
            "".join(rng.choices(letters, k=rng.randint(4, 6))) for _ in range(rng.randint(1, 6))
        }
        assert sorted(spellings(make(words, seed=seed, alphabet=letters))) == sorted(words)


@pytest.mark.parametrize(
    ("words", "size", "settings"),
    [
        (["CAT"], 3, {"alphabet": "CAT"}),
        (["CAT"], 20, {"alphabet": "CAT"}),
        (["DOG"], 15, {"alphabet": "BAD", "avoid": ["BAD"]}),
        (["ABBA"], 12, {"alphabet": "AB"}),
    ],
)
def test_filler_never_spells(words, size, settings):
    assert all(make(words, size, seed, **settings) for seed in range(8))


def test_words_may_overlap_along_a_line():
    puzzle = make(["BASEBALL", "BALLOON"], "1x11")
    assert "".join(puzzle.grid[0]) in ("BASEBALLOON", "NOOLLABESAB")


def test_words_within_words_have_their_own_places_and_a_note():
    words = ["CAT", "CATALOG", "STOP", "POTS", "LEVEL"]
    assert all(spellings(make(words, 7, seed)) == words for seed in range(10))
    assert [note.split(";")[0] for note in tw.WordSearch(words).notes] == [
        "'CAT' can also be read inside 'CATALOG'",
        "'STOP' can also be read inside 'POTS'",
        "'POTS' can also be read inside 'STOP'",
    ]


@pytest.mark.parametrize(
    ("words", "cause"), [("CAT,DOG,HEN,FLY", "at least 12 cells"), ("horse", "'horse' has 5")]
)
def test_impossible_has_a_cause_and_a_size_that_works(words, cause):
    puzzle = tw.WordSearch(words, 3)
    assert tw.solve(puzzle) is None
    assert cause in puzzle.notes[-1]
    assert make(words, puzzle.working_size(1))


def test_a_hard_grid_is_stopped_and_not_impossible(clock):
    with pytest.raises(tw.Stopped):
        tw.solve(tw.WordSearch(NAMES, 11), time_limit=0.3, seed=1)


def test_smallest_says_whether_it_is_proved(clock):
    puzzle = make(["CAT", "DOG", "HEN", "FLY"], "smallest")
    assert (len(puzzle.grid), puzzle.proved_smallest) == (4, True)
    assert tw.solve(tw.WordSearch(NAMES, "smallest"), time_limit=1).proved_smallest is False


def test_a_seed_is_reported_and_gives_the_same_puzzle(python):
    puzzle = make(NAMES, seed=None)
    assert tw.solve(tw.WordSearch(NAMES), seed=puzzle.seed, threads=3) == puzzle
    script = "import tilewright as t; print(t.solve(t.WordSearch({'ab', 'cde', 'efg'}), seed=1))"
    assert python(script, PYTHONHASHSEED="1") == python(script, PYTHONHASHSEED="2")


def test_puzzles_are_spread_out_crossed_and_different():
    puzzles = [make(ELEMENTS[:24], seed=seed) for seed in range(10)]
    for puzzle in puzzles:
        directions = Counter(map(step, puzzle.words))
        assert len(directions) >= 7 and max(directions.values()) <= 7
        cells = [cell for entry in puzzle.words for cell in entry.cells]
        assert 3 <= len(cells) - len(set(cells)) <= 30
        half = len(puzzle.grid) / 2 - 0.5
        quarters = Counter((row < half, col < half) for row, col in cells if half not in (row, col))
        assert len(quarters) == 4 and max(quarters.values()) < 2.5 * min(quarters.values())
    for one, other in itertools.combinations(puzzles, 2):
        assert len(set(one.words) & set(other.words)) <= 2


@pytest.mark.parametrize(
    ("words", "directions", "steps"),
    [
        (NAMES, "easy", {(0, 1), (1, 0)}),
        (NAMES, "medium", {(0, 1), (1, 0), (1, 1), (-1, 1)}),
        (NAMES, ["NW", "Up"], {(-1, -1), (-1, 0)}),
        ("שלום,חתול,כלב,ציפור", "easy", {(0, -1), (1, 0)}),
    ],
)
def test_directions(words, directions, steps):
    assert set(map(step, make(words, directions=directions).words)) == steps


def test_a_mask_keeps_words_and_filler_to_its_cells():
    picture = [".####.", "######", "##..##", "######", ".####."]
    puzzle = make("ring,hoop,loop", mask="\n".join(picture))
    assert ["".join("#" if cell else "." for cell in row) for row in puzzle.grid] == picture


def test_the_first_unused_cells_spell_the_message():
    puzzle = make(NUMBER_WORDS, 8, message="Well done, you!")
    used = {cell for entry in puzzle.words for cell in entry.cells}
    unused = [cell for cell in itertools.product(range(8), repeat=2) if cell not in used]
    assert "".join(puzzle.grid[r][c] for r, c in unused).startswith("WELLDONEYOU")
    assert puzzle.message_cells == tuple(unused[:11])
    snug = make(ELEMENTS[:16], message="Periodic table of the elements")
    used = {cell for entry in snug.words for cell in entry.cells}
    assert len(used) + len(snug.message_cells) == len(snug.grid) * len(snug.grid[0])
    assert make(["AB"], (1, 4), message="xyz") is None


@pytest.mark.parametrize(
    ("words", "settings", "cells"),
    [
        ("New York\no'clock\nT-Rex", {}, ["N E W Y O R K", "O C L O C K", "T R E X"]),
        (["café", unicodedata.normalize("NFD", "thé")], {}, ["C A F É", "T H É"]),
        ("café,żółw,йод", {"strip_accents": True}, ["C A F E", "Z O L W", "Й О Д"]),
        ("हिन्दी,भारत", {"strip_accents": True}, ["हि न्दी", "भा र त"]),
        ("Fuß", {"case": "lower"}, ["f u ß"]),
        ("Maße,Masse", {}, ["M A ẞ E", "M A S S E"]),
        ("kir,kır", {}, ["K İ R", "K I R"]),
        ("KİR,KIR", {"case": "lower"}, ["k i r", "k ı r"]),
        ("ﬁsh,R2-D2", {}, ["F I S H", "R 2 D 2"]),
    ],
)
def test_a_cell_holds_one_grapheme(words, settings, cells):
    puzzle = make(words, **settings)
    assert [" ".join(spelled(puzzle, entry)) for entry in puzzle.words] == cells
    typed = regex.split("[,\n]", words) if isinstance(words, str) else words
    assert [entry.word for entry in puzzle.words] == typed


@pytest.mark.parametrize(
    ("words", "script"), [("γάτα,σκύλος", "GREEK"), ("кот", "CYRILLIC"), ("a", "LATIN")]
)
def test_filler_keeps_to_the_script(words, script):
    letters = {cell for row in make(words).grid for cell in row}
    assert len(letters) > 5
    assert {unicodedata.name(letter).split()[0] for letter in letters} == {script}


def test_filler_follows_the_frequencies():
    letters = Counter(cell for row in make(["ABCDEFG", "AAAAAAAAAH"], 40).grid for cell in row)
    assert letters["A"] / 1600 == pytest.approx(10 / 17, abs=0.06)


def test_lists_as_typed_or_saved():
    text = 'sep=;\ncat;;dog\t hen \r\n"Washington, D.C.","say ""hi"""\n\nCat,---\n'
    assert [entry.word for entry in make(text).words] == [
        "cat",
        "dog",
        "hen",
        "Washington, D.C.",
        'say "hi"',
    ]
    assert tw.WordSearch(text).notes == [
        "'Cat' is spelled like 'cat'; they are one entry",
        "'---' has no letters, and is left out",
    ]


@pytest.mark.parametrize(
    ("words", "settings", "message"),
    [
        ("", {}, "no words"),
        ([1], {}, "word 1 must be a string"),
        ("a\x1bb", {}, r"U\+001B"),
        ("cat", {"size": "big"}, "the size must be like"),
        ("cat", {"size": (10**6, 10**6)}, "from 1 to 200"),
        ("cat", {"size": 5, "mask": "#"}, "not both"),
        ("cat", {"mask": "#?"}, "the mask: line 1, column 2"),
        ("cat", {"directions": "rihgt"}, "did you mean 'right'"),
        ("cat", {"alphabet": "!"}, "has no letters"),
        (made_up_words(2001, 1), {}, "the limit is 2,000"),
    ],
)
def test_bad_input(words, settings, message):
    with pytest.raises(tw.InputError, match=message):
        tw.WordSearch(words, **settings)


def test_a_message_that_repeats_the_words_is_named_as_the_cause():
    puzzle = tw.WordSearch("love,hope,joy", 15, message="love hope love")
    with pytest.raises(tw.Stopped, match="the message spells 'love', 'hope', which"):
        tw.solve(puzzle, seed=1, time_limit=0)
    assert "spells 'love', 'hope'" in puzzle.notes[0]
    assert "spells 'rat'" in tw.WordSearch("joy", avoid="rat", message="a star").notes[0]


def test_a_message_with_a_word_of_one_letter_is_impossible():
    puzzle = tw.WordSearch("a,joy", 15, message="a star")
    assert tw.solve(puzzle, time_limit=60) is None
    assert "the message has the letter 'a'" in puzzle.notes[-1]


def test_a_message_that_repeats_the_words_is_no_crash(clock):
    puzzle = tw.WordSearch("love,hope", 15, message="love hope love")
    with pytest.raises(tw.Stopped):
        tw.solve(puzzle, seed=1, time_limit=0.5)


@pytest.mark.parametrize(
    ("words", "settings", "shown"),
    [
        ("İzmir,Italy", {"avoid": "tit", "alphabet": "TIX"}, "TIT"),
        ("γάτα", {"avoid": "ΣΟΣ", "alphabet": "σοα", "case": "lower"}, "σοσ"),
    ],
)
def test_lookalikes_of_avoided_words_are_avoided(words, settings, shown):
    grid = tw.solve(tw.WordSearch(words, 15, **settings), seed=0).grid
    assert not any(shown in "".join(line) for line in [*grid, *zip(*grid, strict=True)])
