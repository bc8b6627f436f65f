"""A problem's own symmetry, against bliss, brute force and published counts."""

import itertools
import json
import math
import os
import random
import shutil
import signal
import subprocess
from collections import Counter
from pathlib import Path

import igraph
import pytest
from support import SAMPLES
from support.oracle import QUEENS_15, Case, dominoes, queens
from support.pacing import command_after, count_by_symmetry
from support.processes import running, total_in, wait_for
from support.symmetric import bliss_group, classes, latin, round_robin, solved_planted, triples

import tilewright as tw
from tilewright._engine import classes as class_verbs
from tilewright._engine import counting_lead, sampling
from tilewright._engine.counting_lead import CountingLead
from tilewright._engine.isomorphism import reduction
from tilewright._engine.isomorphism.labeler import Labeler, finish
from tilewright._engine.isomorphism.levels import Levels
from tilewright._engine.isomorphism.lifting import Lifter
from tilewright._engine.search.plan import Plan
from tilewright._kernels.symmetry import state
from tilewright._model.problem import tables_of

CASES = 500 * int(os.environ.get("TILEWRIGHT_TEST_ROUNDS", 4))
LATIN_7 = 61479419904000


def plan_of(problem):
    return Plan(tables_of(problem), False, None)


def case_of(problem):
    options = [{i: o.colors.get(i) for i in o.items} for o in problem.options.values()]
    return Case(dict(problem.primary), list(problem.secondary), options)


def shuffled(case, rng):
    """Change all names and orders."""
    items = [*case.bounds, *case.secondary]
    name = dict(
        zip(items, (f"i{k}" for k in rng.sample(range(len(items)), len(items))), strict=True)
    )
    order = rng.sample(range(len(case.options)), len(case.options))
    rows = [sorted((name[i], c and (c, i)) for i, c in case.options[k].items()) for k in order]
    return Case(
        dict(sorted((name[item], bound) for item, bound in case.bounds.items())),
        sorted(name[item] for item in case.secondary),
        list(map(dict, rows)),
        *([order.index(k) for k in clues] for clues in (case.forced, case.forbidden)),
    )


def test_groups_agree_with_bliss():
    orders = Counter()
    for seed, case, costs, truth in solved_planted(CASES)[::2]:
        order, generators = bliss_group(case, costs)
        group, singles = tw.symmetries(case.problem(costs)), range(len(case.options))
        assert group.order == order, seed
        for things in truth, list(itertools.combinations(singles, 2)):
            assert classes(things, group.generators) == classes(things, generators), seed
        orders[order] += 1
    assert len(orders) > 40 and orders[1] < CASES / 8


def cover_of(graph):
    edges = [{f"v{a}": None, f"v{b}": None} for a, b in graph.get_edgelist()]
    return Case({f"v{v}": (1, 2) for v in range(graph.vcount())}, [], edges)


def form_of(case):
    labeling = finish(Labeler(plan_of(case.problem()), state.REMAINDER).label(b""), int)
    return labeling and labeling.form


def test_forms_tell_regular_graphs_apart_just_as_bliss_does():
    """Refinement alone sees no difference between their vertices."""
    rng, forms = random.Random(1), {}
    igraph.set_random_number_generator(rng)
    steps = [(0, 1), (1, 0), (1, 1)], [(0, 1), (0, 2), (1, 0), (2, 0)]
    cells = list(itertools.product(range(4), repeat=2))
    shrikhande, rooks = (
        igraph.Graph(
            [(4 * r + c, (r + a) % 4 * 4 + (c + b) % 4) for r, c in cells for a, b in s]
        ).simplify()
        for s in steps
    )
    hard = [shrikhande, rooks, shrikhande + rooks, rooks + shrikhande, rooks + rooks]
    hard += map(igraph.Graph.Famous, ["Frucht", "Coxeter", "Meredith", "Folkman", "Tutte"])
    for graph in hard * 3 + [igraph.Graph.K_Regular(10, 3) for _ in range(300)]:
        case = shuffled(cover_of(graph), rng)
        assert tw.symmetries(case.problem()).order == graph.count_automorphisms()
        assert forms.setdefault(form_of(case), graph).isomorphic(graph)
    assert not any(a.isomorphic(b) for a, b in itertools.combinations(forms.values(), 2))
    assert len(forms) > 20


def test_a_form_depends_on_no_name_or_order():
    counts = {}
    for seed, case, _, truth in solved_planted(CASES)[::4]:
        if form := form_of(case):
            assert form == form_of(shuffled(case, random.Random(seed))), seed
            assert counts.setdefault(form, len(truth)) == len(truth), seed
    assert len(counts) > CASES / 10


class EachRank:
    def __init__(self, rank):
        self.uniform_below = lambda _: rank


@pytest.mark.parametrize("branching", [reduction._KEEPING, reduction._USING], ids=["keep", "use"])
def test_every_level_stands_for_each_solution_once(monkeypatch, branching):
    """So its count is right, and a sample from it is exactly uniform."""
    frontiers, merged, judge = [], 0, Levels._judge

    def note_frontier(self):
        self.best = None
        work = judge(self)
        frontiers.append(self.best)
        return work

    monkeypatch.setattr(Levels, "_judge", note_frontier)
    for seed, case, _, truth in solved_planted(CASES):
        frontiers.clear()
        plan, rng = plan_of(case.problem()), random.Random(seed)
        for _ in range(2):  # The second goes on from a level of the first.
            labeler = Labeler(plan, state.REMAINDER, branching=branching)
            start = rng.choice(frontiers) if frontiers else None
            finish(Levels(labeler, start, 1 << 30, True).turn(math.inf), int)
        for frontier in frontiers:
            assert sum(w * len(under(node, truth)) for w, node in frontier.nodes) == len(truth), (
                seed
            )
        if len(truth) < 40:
            lift, nodes = Lifter(plan, int).lift, rng.choice(frontiers).nodes
            lifted = [
                tuple(sorted(lift(weight, node, list(solution), EachRank(rank))))
                for weight, node in nodes
                for solution, rank in itertools.product(under(node, truth), range(weight))
            ]
            assert sorted(lifted) == truth, seed
            merged += any(len(node.sources) > 1 for _, node in nodes)
    assert merged > CASES / 100


def under(node, solutions):
    clues = set(memoryview(node.clues).cast("i"))
    taken, excluded = {c for c in clues if c >= 0}, {~c for c in clues if c < 0}
    return [s for s in solutions if taken.issubset(s) and excluded.isdisjoint(s)]


@pytest.fixture
def always_reduced(only, monkeypatch):
    """Have even a tiny problem cut down, as far as that goes."""

    def guess(self, frontier, budget):
        yield 0
        return 1 / (2 + min(frontier.log_gain, 99))

    only()
    monkeypatch.setattr(counting_lead.CountingLead, "_open", lambda *_: None)
    monkeypatch.setattr(reduction.Reduction, "_guess", guess)
    monkeypatch.setattr(counting_lead, "_WORTH_STARTING_OVER", math.inf)
    for name in "_PLAIN_SHARE", "_MOST_WRITTEN", "_MOST_COMPARED":
        monkeypatch.setattr(class_verbs, name, 0)


def test_counts_and_classes_by_remainders(always_reduced, events):
    for seed, case, costs, truth in solved_planted(CASES)[CASES // 2 :]:
        problem, first = case.problem(costs), classes(truth, bliss_group(case, costs)[1])
        wanted, settings = sorted(set(first.values())), {"threads": 1 + seed % 2}
        assert tw.count(problem, **settings) == len(truth), seed
        assert tw.count(problem, up_to="symmetry", **settings) == len(wanted), seed
        listed = tw.solutions(problem, up_to="symmetry", **settings)
        assert sorted(first[solution.options] for solution in listed) == wanted, seed
    assert sum(event.endswith("by symmetry and the search") for event in events) > CASES / 4


@pytest.mark.parametrize("method", ["auto", "search", "memo"])
def test_classes_with_the_usual_settings(method):
    for seed, case, costs, truth in solved_planted(CASES)[: CASES // 2 if method == "auto" else 60]:
        problem, first = case.problem(costs), classes(truth, bliss_group(case, costs)[1])
        wanted, settings = set(first.values()), {"up_to": "symmetry", "method": method}
        assert tw.count(problem, **settings) == len(wanted), seed
        listed = [first[each.options] for each in tw.solutions(problem, limit=30, **settings)]
        assert len(listed) == len(set(listed)) == min(30, len(wanted)), seed
        assert tw.is_unique(problem, **settings) == (len(wanted) == 1), seed


@pytest.mark.parametrize(
    ("make", "size", "order", "count", "kinds"),
    [
        (latin, 6, 6 * 720**3, 812851200, 12),
        (latin, 7, 6 * 5040**3, LATIN_7, None),
        (triples, 13, math.factorial(13), 1197504000, 2),
        (triples, 15, math.factorial(15), 60281712691200, None),
        (round_robin, 8, 40320 * 5040, 31449600, 6),
        (round_robin, 10, 10 * math.factorial(9) ** 2, 444733651353600, None),
        (queens, 10, 8, 724, 92),
    ],
)
def test_published_counts(make, size, order, count, kinds):
    case = case_of(make(size))
    case.secondary = [s for s in case.secondary if any(s in option for option in case.options)]
    problem = shuffled(case, random.Random(size)).problem()
    assert (tw.symmetries(problem).order, tw.count(problem)) == (order, count)
    if kinds:
        assert tw.count(problem, up_to="symmetry") == kinds
        one, three = (list(tw.solutions(problem, up_to="symmetry", threads=t)) for t in (1, 3))
        assert one == three and len(one) == kinds
        # A class has as many solutions as the group has symmetries over those that keep one.
        if make is not queens:
            keeping = [tw.symmetries(problem, force=s.options).order for s in one]
            assert sum(order // each for each in keeping) == count


def test_symmetry_proves_that_there_is_no_solution(only, events):
    only("FirstBySymmetry")
    cells = itertools.product(range(6), repeat=4)
    officers = [list(itertools.combinations(enumerate(cell), 2)) for cell in cells]
    assert tw.solve(tw.Problem.from_options(officers)) is None
    assert events[-1].endswith("settled by symmetry")


def test_twins_and_copies_have_exact_orders():
    twins = tw.Problem.from_options([["a"]] * 3000)
    copies = tw.Problem.from_options(
        [(k, a), (k, (a + 1) % 5)] for k in range(500) for a in range(5)
    )
    assert tw.symmetries(twins).order == math.factorial(3000)
    assert tw.symmetries(copies).order == math.factorial(500) * 10**500
    assert tw.symmetries(tw.Problem.from_options([range(3000)])).order == 1
    assert repr(tw.symmetries(twins)).startswith("<SymmetryGroup: order about 10^9131,")


def test_generators_name_every_option():
    problem = tw.Problem.from_options({"left": ["a"], "right": ["b"], "both": ["a", "b"]})
    assert tw.symmetries(problem).generators == [{"left": "right", "right": "left", "both": "both"}]
    assert tw.symmetries(problem, forbid=["left"]).generators == []


def test_samples_by_symmetry_are_uniform(monkeypatch):
    """Of the Latin squares of order 5, one in 56 has any given reduced form."""
    drawn, usual = [], sampling._draw_by_symmetry
    monkeypatch.setattr(sampling, "_draw_by_symmetry", lambda *a: drawn.append(a) or usual(*a))
    monkeypatch.setattr(sampling.survey, "search_work", lambda *_: 1e12)
    monkeypatch.setattr(
        sampling.attempt, "attempt_sweep", lambda *_, **__: sampling.attempt.Attempt()
    )
    squares = [{(r, c): s for r, c, s in x.options} for x in tw.sample(latin(5), 2800, seed=1)]
    corners = Counter((square[0, 0], square[0, 1], square[0, 2]) for square in squares)
    forms = Counter(map(reduced_form, squares))
    assert drawn
    for tally, kinds in (corners, 60), (forms, 56):
        assert len(tally) == kinds
        assert sum((n - 2800 / kinds) ** 2 for n in tally.values()) * kinds / 2800 < 100


def reduced_form(square):
    columns = sorted(range(5), key=lambda c: square[0, c])
    return tuple(sorted(tuple(square[r, c] for c in columns) for r in range(5)))


def test_samples_of_a_huge_problem_do_not_depend_on_the_threads():
    one, three = (tw.sample(latin(7), 5, seed=2, threads=t) for t in (1, 3))
    assert one == three and len(set(one)) == 5
    for solution in one:
        for pair in itertools.combinations(range(3), 2):
            assert len({(cell[pair[0]], cell[pair[1]]) for cell in solution.options}) == 49


def test_each_class_is_drawn_equally_often():
    """One class of the Latin squares of order 5 has eight times the squares of the other."""
    drawn = Counter(tw.sample(latin(5), 400, up_to="symmetry", seed=1))
    assert len(drawn) == 2 and min(drawn.values()) > 165


def test_a_small_group_leaves_huge_counts_to_memo():
    """On a square board, the problem's symmetries are just the board's."""
    puzzle = tw.TilingPuzzle("12x12", "dominoes", count="any")
    settings = {"up_to": "symmetry"}
    assert tw.count(dominoes(12, 12), **settings) == tw.count(puzzle, **settings) > 10**15
    assert len(set(tw.sample(dominoes(12, 12), 3, seed=1, **settings))) == 3
    assert tw.count(queens(14), **settings) == 45752


def is_reduced(path):
    return total_in(path) and json.loads(path.read_text())["version"] == 2


@pytest.mark.parametrize(
    ("flags", "truth"),
    [([], QUEENS_15), (["--up-to", "symmetry"], 285053)],
    ids=["solutions", "classes"],
)
def test_a_killed_count_resumes(tmp_path, flags, truth):
    saved = tmp_path / "c.json"
    tw.save(queens(15), tmp_path / "q.dlx")
    arguments = ["count", tmp_path / "q.dlx", "--checkpoint", saved, *flags]
    for _ in range(2):
        before = total_in(saved)
        command = command_after(
            "shorten_tasks(setattr); count_by_symmetry(setattr)",
            f"hold_while(setattr, lambda: total_in({str(saved)!r}) > {before + truth // 10})",
        )
        with running([*command, *arguments]) as process:
            wait_for(lambda: total_in(saved) > before + truth // 20, process)  # noqa: B023
        assert process.returncode == -signal.SIGKILL
        assert is_reduced(saved) and json.loads(saved.read_text())["parts"]
    assert subprocess.check_output([*command_after(), *arguments]) == b"%d\n" % truth


def test_the_second_format_version(cli):
    shutil.copy(SAMPLES / "v2-checkpoint-problem.json", "c.json")
    assert is_reduced(Path("c.json")) and json.loads(Path("c.json").read_text())["parts"]
    assert tw.count(latin(7), checkpoint="c.json") == LATIN_7


def test_it_keeps_within_a_memory_limit(python):
    script = """
import tilewright as tw
problem = tw.Problem.from_options(
    [(0, r, c), (1, r, s), (2, c, s)] for r in range(7) for c in range(7) for s in range(7)
)
print(tw.count(problem, memory_limit="100M"))
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""
    count, peak = map(int, python(script).split())
    assert count == LATIN_7 and peak < 100 << 10


def test_a_sweep_may_fall_due_just_as_symmetry_takes_over(monkeypatch):
    """No time has then passed in which to measure the pace of the remainders."""

    def take_remainders(lead, usual=CountingLead._take_remainders):
        before, pause = lead._is_by_symmetry, usual(lead)
        if lead._is_by_symmetry and not before:
            lead._looks, lead._tried = [lead._seconds], [0]
            taken.append(True)
        return pause

    taken = []
    count_by_symmetry(monkeypatch.setattr)
    monkeypatch.setattr(CountingLead, "_open", lambda lead, _: setattr(lead, "_seconds", 0.01))
    monkeypatch.setattr(CountingLead, "_take_remainders", take_remainders)
    assert (tw.count(latin(6)), taken) == (812851200, [True])
