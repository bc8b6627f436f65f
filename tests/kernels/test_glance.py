"""A glance gives what the whole search does, whatever its arrays were used for before."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.oracle import queens, solved_cases

import tilewright as tw
from tilewright._engine.search import glance, searcher


def answers(puzzle):
    first = list(tw.solutions(puzzle, limit=40))
    return tw.solve(puzzle), tw.is_unique(puzzle), tw.count(puzzle), first


def searched(puzzle, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(glance, "_MOST_OPTIONS", -1)
        return answers(puzzle)


@pytest.fixture
def glanced(monkeypatch):
    def answers_without_search(puzzle):
        with monkeypatch.context() as patch:
            patch.setattr(glance, "_WORK", 10**10)
            patch.setattr(searcher.Searcher, "run", None)
            return answers(puzzle)

    return answers_without_search


def test_it_agrees_with_brute_force_and_with_the_order_of_the_search(glanced, monkeypatch):
    for seed, case, truth in solved_cases(4):
        _, is_unique, count, first = found = glanced(case.problem())
        assert (count, is_unique) == (len(truth), len(truth) == 1), seed
        assert {solution.options for solution in first} <= set(truth), seed
        assert found == searched(case.problem(), monkeypatch), seed


@pytest.mark.parametrize("box", [(2, 2), (2, 3), (3, 2), (3, 3), (4, 4)])
def test_a_sudoku_gives_what_its_problem_does(box, glanced, monkeypatch):
    size, rng = box[0] * box[1], random.Random(1)
    for seed in range(8):
        rows = list(map(list, tw.solve(tw.Sudoku([[0] * size] * size, box=box), seed=seed).rows))
        for _ in range(size * size * 3 // 4):
            rows[rng.randrange(size)][rng.randrange(size)] = 0
        if seed % 4 == 3:
            rows[0][0] = rng.randint(1, size)
        puzzle = tw.Sudoku(rows, box=box)
        assert glanced(puzzle) == searched(puzzle, monkeypatch)


@pytest.mark.parametrize("options, items", [(4096, 4096), (4096, 4), (4097, 4097), (4, 4096)])
def test_problems_at_the_edge_of_its_room(options, items):
    each = max(1, items // options)
    rows = [[(k * each + j) % items for j in range(each)] for k in range(options)]
    assert len(tw.solve(tw.Problem.from_options(rows)).options) == min(options, items)


def test_one_that_is_cut_short_is_not_taken_for_the_answer():
    assert (tw.count(queens(11)), len(list(tw.solutions(queens(11))))) == (2680, 2680)


def test_threads_do_not_share_its_arrays():
    problems = [queens(size) for size in (4, 5, 6, 7)] * 200
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda problem: len(list(tw.solutions(problem))), problems))
    assert found == [2, 10, 4, 40] * 200
