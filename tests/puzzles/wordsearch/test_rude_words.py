"""Nothing rude can be read, as a scanner that shares no code with the product sees it."""

import json

import pytest

import tilewright as tw
from bench.word_lists import NAMES, made_up_words, rude_words, stray_words

RUDE = rude_words()


def strays(words, rude=RUDE, seeds=6, size=None, **settings):
    search = tw.WordSearch(words, size, **settings)
    puzzles = [tw.solve(search, seed=seed, time_limit=120) for seed in range(seeds)]
    return {w for p in puzzles for w in stray_words(p.grid, (e.cells for e in p.words), rude)}


def test_default_puzzles_spell_nothing_from_the_list():
    assert {"ASS", "TIT", "PUTA", "MERDE", "ХУЙ"} <= RUDE
    assert not any(strays(made_up_words(15, seed), seeds=1) for seed in range(40))
    assert not strays(NAMES, size=13, seeds=2)


@pytest.mark.parametrize(
    ("words", "rude", "settings"),
    [
        ("sass,seas,ears", {"ASS", "ARSE"}, {}),
        ("tips,spit,sits", {"TIT", "PISS"}, {}),
        ("zinnia,pizza", {"NAZI"}, {"alphabet": "nazi"}),
        ("sea", {"ass"}, {"case": "lower", "alphabet": "as"}),
        ("taupe", {"PÚTÁ"}, {"alphabet": "pútá"}),
        ("perro", {"COÑO"}, {"alphabet": "coño"}),
        ("perro", {"PEDE"}, {"alphabet": "p d e", "strip_accents": True}),
        ("кот", {"ХУЙ"}, {"alphabet": "хуй"}),
        ("кот", {"СУКА", "БЛЯ"}, {"alphabet": "сукабля"}),
        ("gato", {"PUTO"}, {"alphabet": "puto"}),
        ("kış", {"SİK", "GÖT"}, {"alphabet": "sikgöt"}),
        ("Fuß", {"AẞA"}, {"alphabet": "aßu"}),
        ("bach", {"TITH"}, {"alphabet": "t i th a"}),
        ("كلب", {"كس"}, {"alphabet": "كسم"}),
    ],
)
def test_what_turns_up_without_the_filter_does_not_with_it(words, rude, settings):
    assert strays(words, rude, size=14, allow_rude=True, **settings) == rude
    assert not strays(words, rude, size=14, **settings)


def test_what_lies_within_a_listed_word_is_the_teachers_choice():
    assert not strays("class,grape,title,Sussex,ass")
    assert not strays("badge,dabs", {"BAD"}, avoid="bad", alphabet="bade")
    assert (
        "only within a listed word, such as 'badge'" in tw.WordSearch("badge", avoid="bad").notes[0]
    )


def test_a_message_and_a_filler_of_one_letter_stay_as_they_were_given():
    puzzle = tw.solve(tw.WordSearch("cat", 9, message="Hello, class!", alphabet="x"), seed=1)
    assert "".join(puzzle.grid[r][c] for r, c in puzzle.message_cells) == "HELLOCLASS"
    assert "X" * 9 in map("".join, puzzle.grid)


@pytest.mark.parametrize("method", ["auto", "cpsat"])
def test_the_filter_is_for_making_and_not_for_counting(method):
    search = tw.WordSearch("cu,mz", "1x4", directions="right")
    assert tw.count(search) == len(list(tw.solutions(search))) == 2
    assert {"".join(tw.solve(search, seed=s, method=method).grid[0]) for s in range(4)} == {"MZCU"}


def test_the_filter_is_named_when_it_alone_leaves_no_puzzle(cli, ample_hints):
    # The only way to fit both in four cells spells one.
    tight, short = (tw.WordSearch("cra,rap", size, directions="right") for size in ("1x4", "1x3"))
    assert (tw.count(tight), tw.solve(tight), tw.solve(short)) == (1, None, None)
    assert ("rude" in str(tight.notes), "rude" in str(short.notes)) == (True, False)
    status, _, err = cli("wordsearch", "--words", "cra,rap", "--size", "1x4")
    assert (status, "rude word (--allow-rude); --size" in err) == (1, True)


def test_listed_layouts_get_harmless_filler():
    for puzzle in tw.solutions(tw.WordSearch("cow", 6, alphabet="asti"), limit=20, seed=1):
        assert not stray_words(puzzle.grid, [], RUDE)


def test_the_flag(cli):
    flags = ["--words", "cow", "--size", 12, "--alphabet", "asti", "--seed", 1, "--json"]
    for more, is_rude in (([], False), (["--allow-rude"], True)):
        grid = json.loads(cli("wordsearch", *flags, *more)[1])["grid"]
        assert bool(stray_words(grid, [], RUDE)) == is_rude
