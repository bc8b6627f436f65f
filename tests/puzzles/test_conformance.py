"""Every verb, method, limit and format, on every kind in the table and on a user's own puzzle.

Each either gives the true answer or, where the case says that the kind lacks it, an InputError.
"""

import json
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from pypdf import PdfReader
from support.kinds import CASES
from support.processes import total_in

import tilewright as tw
from tilewright._engine.running.settings import METHODS
from tilewright._puzzles.kinds import KINDS, kind_of

VERBS = ["solve", "solutions", "count", "sample", "cheapest", "estimate", "is_unique"]
COUNTING = ["count", "sample", "estimate"]  # which cpsat cannot do for an exact-cover problem
SUFFIXES = sorted({suffix for case in CASES.values() for suffix in case.formats.split()} | {".xyz"})
DRAWS = 300

pytestmark = pytest.mark.usefixtures("exact_estimates")


def kinds(condition=lambda case: True):
    chosen = {name: case for name, case in CASES.items() if condition(case)}
    assert chosen
    return pytest.mark.parametrize("case", chosen.values(), ids=chosen)


every_verb = pytest.mark.parametrize("verb", VERBS)


def call(verb, puzzle, **settings):
    if verb == "solutions":
        return list(tw.solutions(puzzle, **settings))
    sizes = {"sample": [DRAWS], "cheapest": [2]}.get(verb, [])
    return getattr(tw, verb)(puzzle, *sizes, **settings)


def check(case, verb, **settings):
    """Run a verb, hold it to the truth, and return what it gave in a form that compares."""
    found, truth = call(verb, case.make(), seed=1, **settings), case.truth
    if verb in ("solve", "solutions", "sample", "cheapest"):
        found = list(map(case.key, [found] if verb == "solve" else found))
        number = {"solve": 1, "solutions": len(truth), "sample": DRAWS, "cheapest": 2}[verb]
        assert set(found) <= truth
        assert (len(found), len(set(found))) == (number, min(number, len(truth)))
    elif verb == "estimate":
        assert found.exact and found.low == found.count == found.high == len(truth)
        return found.count
    else:
        assert found == (len(truth) if verb == "count" else len(truth) == 1)
    return found


def check_or_refuse(case, verb, *features, **settings):
    if case.has(verb, *features):
        return check(case, verb, **settings)
    with pytest.raises(tw.InputError):
        call(verb, case.make(), **settings)


def answer_of(case):
    return tw.solve(case.make(), seed=1) if case.truth else case.make()


def test_every_kind_has_a_case_of_its_own():
    assert set(CASES) == {kind.folder for kind in KINDS} | {"own"}
    for kind in KINDS:
        case = CASES[kind.folder]
        assert kind_of(answer_of(case)) is kind
        assert bool(case.file) == bool(kind.suffixes or kind.keys)
        classes = [getattr(tw, name) for names in kind.names.values() for name in names.split()]
        for made in classes:
            if isinstance(made, type) and issubclass(made, tw.Puzzle):
                assert case.truth and isinstance(case.make(), made)


def test_every_verb_is_here():
    homes = {name: getattr(tw, name).__module__ for name in tw.__all__}
    assert {name for name in homes if homes[name] == tw.solve.__module__} == set(VERBS)


@kinds()
@every_verb
@pytest.mark.parametrize("method", METHODS)
def test_methods(case, verb, method):
    if method == "cpsat" and verb in COUNTING and case.has("problem"):
        with pytest.raises(tw.InputError):
            call(verb, case.make(), method=method)
    else:
        check_or_refuse(case, verb, method, method=method)


@kinds(lambda case: case.has("count"))
@pytest.mark.parametrize("method", METHODS)
def test_no_answer_and_one_answer(case, method):
    nothing = {"solve": None, "solutions": [], "cheapest": [], "is_unique": False}
    nothing |= {} if method == "cpsat" else {"count": 0, "sample": []}
    assert {verb: call(verb, case.impossible(), method=method) for verb in nothing} == nothing
    assert tw.is_unique(case.unique(), method=method) is True
    assert len(tw.cheapest(case.unique(), 5, method=method)) == 1


@kinds(lambda case: case.has("solutions"))
def test_a_limit_on_a_listing_keeps_its_start(case):
    puzzle = case.make()
    whole = list(map(case.key, tw.solutions(puzzle, seed=1)))
    for limit in (2, len(whole), len(whole) + 1):
        assert list(map(case.key, tw.solutions(puzzle, limit=limit, seed=1))) == whole[:limit]
    assert len(list(tw.solutions(case.vast(), limit=3, method="search"))) == 3


@kinds(lambda case: case.truth)
@every_verb
def test_limits_with_room_change_nothing(case, verb):
    usual = check_or_refuse(case, verb, threads=1)
    for limits in ({"threads": 3}, {"time_limit": 1000}, {"memory_limit": "64G"}):
        assert check_or_refuse(case, verb, **limits) == usual


@kinds(lambda case: case.truth)
@every_verb
def test_bad_settings(case, verb):
    bad = {"threads": 0, "time_limit": -1, "memory_limit": "much", "progress": 1, "method": "x"}
    for name, value in (bad | {"seed": 0.5, "up_to": "scale"}).items():
        with pytest.raises(tw.InputError, match=name.replace("_l", " l")):
            call(verb, case.make(), **{name: value})


def pairs(verbs=VERBS):
    return pytest.mark.parametrize(
        ("case", "verb"),
        [
            pytest.param(case, verb, id=f"{name}-{verb}")
            for name, case in CASES.items()
            for verb in verbs
            if case.has(verb)
        ],
    )


@pairs()
def test_the_time_limit_stops_it(case, verb):
    with pytest.raises(tw.Stopped, match="time limit"):
        call(verb, (case.hard if verb == "solve" and case.hard else case.vast)(), time_limit=0)


@pairs()
def test_a_small_problem_needs_no_memory_to_spare(case, verb):
    check(case, verb, memory_limit="1M")


@pairs()
def test_progress_ends_whole_and_on_the_calling_thread(case, verb):
    seen = []
    found = check(case, verb, progress=lambda p: seen.append((p, threading.current_thread())))
    assert {thread for _, thread in seen} == {threading.current_thread()}
    fractions = [report.fraction for report, _ in seen]
    assert fractions == sorted(fractions) and fractions.index(1) == len(seen) - 1
    number = len(found) if isinstance(found, list) else found
    assert seen[-1][0].count == (2 if verb == "is_unique" else number)


@pairs(["solutions", "count", "sample"])
def test_an_error_in_the_progress_callback_ends_it(case, verb, monkeypatch):
    monkeypatch.setattr("tilewright._engine.running.run._REPORT_SECONDS", 0)

    def enough(report):
        assert report.fraction < 1
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        call(verb, case.vast(), method="search", progress=enough)


@kinds()
@pytest.mark.parametrize("up_to", ["rotation", "symmetry"])
def test_up_to(case, up_to):
    if (number := case.classes[up_to == "symmetry"]) is None:
        for verb in VERBS:
            with pytest.raises(tw.InputError):
                call(verb, case.make(), up_to=up_to)
        return
    found = {verb: call(verb, case.make(), up_to=up_to, seed=1) for verb in VERBS}
    assert found["count"] == found["estimate"].count == len(found["solutions"]) == number
    for verb, distinct in (("solutions", number), ("sample", number), ("cheapest", min(2, number))):
        assert len(set(map(case.key, found[verb])) & case.truth) == distinct
    assert case.key(found["solve"]) in case.truth and found["is_unique"] == (number == 1)


@kinds()
def test_checkpoints(case, tmp_path):
    saved = tmp_path / "c.json"
    check_or_refuse(case, "count", "checkpoint", checkpoint=saved)
    assert saved.exists() == case.has("checkpoint")
    if saved.exists():
        assert json.loads(saved.read_text())["parts"] == []
        check(case, "count", checkpoint=saved)
        with pytest.raises(tw.InputError, match="another problem"):
            tw.count(case.unique(), checkpoint=saved)


@kinds(lambda case: case.has("checkpoint"))
def test_checkpoints_go_on_from_a_stop(case, tmp_path, monkeypatch):
    monkeypatch.setattr("tilewright._engine.running.dispatcher._PARTING_SECONDS", 120)
    settings = {"checkpoint": tmp_path / "c.json", "method": "search", "threads": 1}
    counts = [0]

    def stop_at_more(report):
        if report.count > counts[-1]:
            raise ZeroDivisionError

    for _ in range(2):
        with pytest.raises(ZeroDivisionError):
            tw.count(case.vast(), progress=stop_at_more, **settings)
        counts.append(total_in(settings["checkpoint"]))
    assert 0 < counts[1] < counts[2]


@pytest.fixture(scope="module")
def client():
    from distributed import Client, LocalCluster

    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_port": 0}
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@kinds()
def test_a_cluster(case, client):
    before = sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    check_or_refuse(case, "count", "cluster", cluster=client)
    after = sum(client.run(lambda dask_worker: dask_worker.state.executed_count).values())
    assert after > before or not case.has("cluster")


def assert_well_formed(path):
    match path.suffix:
        case ".svg" | ".tmx":
            root = ElementTree.parse(path).getroot()
            assert root.tag.endswith({".svg": "svg", ".tmx": "map"}[path.suffix]) and len(root)
        case ".png":
            with Image.open(path) as image:
                assert image.format == "PNG" and image.convert("RGBA").getbbox()
        case ".pdf":
            assert len(PdfReader(path).pages) > 0
        case ".json" | ".tmj":
            assert dict(json.loads(path.read_text("utf-8")))
        case _:
            assert path.read_text("utf-8").strip()


@kinds()
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_saving_an_answer(case, suffix, tmp_path):
    answer, alone, listed = answer_of(case), tmp_path / f"a{suffix}", tmp_path / f"b{suffix}"
    if suffix not in case.formats.split():
        with pytest.raises(tw.InputError):
            tw.save(answer, alone)
        assert not list(tmp_path.iterdir())
        return
    tw.save(answer, alone)
    assert_well_formed(alone)
    tw.save(iter([answer]), listed)
    assert listed.read_bytes() == alone.read_bytes()


@kinds(lambda case: case.has("solutions"))
def test_saving_every_answer(case, tmp_path):
    tw.save(tw.solutions(case.make()), tmp_path / "all.json")
    lines = (tmp_path / "all.json").read_text().splitlines()
    assert len(lines) == len(set(lines)) == len(case.truth)
    with pytest.raises(tw.InputError, match="along with"):
        tw.save([answer_of(case), tw.Shape("#")], tmp_path / "mixed.json")


@kinds(lambda case: case.truth)
@pytest.mark.parametrize("knuth", [False, True])
def test_saving_a_puzzle_and_loading_its_problem(case, knuth, tmp_path):
    with pytest.raises(tw.InputError):
        tw.save(case.make(), tmp_path / "p.gif")
    if case.has("problem"):
        tw.save(case.make(), tmp_path / "p.dlx", knuth=knuth)
        assert tw.count(tw.load(tmp_path / "p.dlx")) == len(case.truth)
    else:
        with pytest.raises(tw.InputError):
            tw.save(case.make(), tmp_path / "p.dlx", knuth=knuth)
        assert not list(tmp_path.iterdir())


@kinds(lambda case: case.file)
@pytest.mark.parametrize("has_suffix", [True, False])
def test_loading(case, has_suffix, tmp_path):
    name, text = case.file
    path = tmp_path / (name if has_suffix else Path(name).stem)
    path.write_text(text)
    puzzle = case.from_file(tw.load(path))
    assert type(puzzle) is type(case.make())
    found = tw.solutions(puzzle) if case.has("solutions") else [tw.solve(puzzle)]
    assert set(map(case.key, found)) == case.truth


@kinds(lambda case: case.truth and case is not CASES["cover"])
def test_the_public_road_gives_the_answers_of_the_verbs(case):
    puzzle = case.make()
    if not case.has("problem"):
        with pytest.raises(tw.InputError):
            puzzle.problem()
        return
    answers = list(map(puzzle.answer, tw.solutions(puzzle.problem())))
    direct = {case.key(answer): vars(answer) for answer in tw.solutions(puzzle)}
    assert {case.key(answer): vars(answer) for answer in answers} == direct
    assert len(answers) == len(case.truth)
    # What a caller does to the problem does not come back to the puzzle.
    (problem := puzzle.problem()).forbid(*problem.options.keys() - problem.forced)
    assert tw.count(puzzle) == tw.count(puzzle.problem()) == len(case.truth)
