"""Work that is cut short lets go of its tables, with no help from the garbage collector."""

import gc
import threading
import weakref

import pytest
from support.oracle import dominoes
from support.processes import wait_for

import tilewright as tw
from tilewright._engine.memo import attempt
from tilewright._engine.running.background import call_aside
from tilewright._front.jobs import Job
from tilewright._model.problem import tables_of


@pytest.fixture(autouse=True)
def no_collector():
    gc.disable()
    yield
    gc.enable()


@pytest.fixture
def sweeps(monkeypatch):
    def make(*arguments, make=attempt.Sweep):
        made.append(weakref.ref(sweep := make(*arguments)))
        return sweep

    made = []
    monkeypatch.setattr(attempt, "Sweep", make)
    return made


def wait_for_threads():
    names = ("tilewright-count", "tilewright-aside", "tilewright-sweep")
    wait_for(lambda: not any(thread.name.startswith(names) for thread in threading.enumerate()))


@pytest.mark.parametrize("ending", [KeyboardInterrupt, tw.Stopped])
@pytest.mark.parametrize("verb", [tw.count, tw.sample])
def test_a_sweep_is_freed_even_while_the_error_is_kept(sweeps, verb, ending):
    def end(_):
        if sweeps:
            raise ending("enough")

    with pytest.raises(ending) as kept:
        verb(dominoes(30, 30), method="memo", progress=end, memory_limit="2G")
    wait_for_threads()
    assert kept.tb and {sweep() for sweep in sweeps} == {None}


def test_a_canceled_job_of_the_page_frees_its_sweep_and_its_problem(sweeps):
    def report(progress):
        if sweeps:
            job.canceled.set()
        job.report(progress)

    def count(_):
        problem = dominoes(30, 30)
        held.append(weakref.ref(tables_of(problem).entry_item))
        tw.count(problem, method="memo", progress=report, memory_limit="2G")

    job, held = Job({}), []
    assert job.outcome(count)["failure"]["kind"] == "canceled"
    wait_for_threads()
    assert sweeps and {each() for each in sweeps + held} == {None}


def test_a_call_aside_that_fails_frees_what_it_held():
    def fail():
        tables = threading.Event()
        held.append(weakref.ref(tables))
        raise MemoryError

    held = []
    try:
        call_aside(fail)
        pytest.fail("the error was lost")
    except MemoryError:
        wait_for_threads()
    assert held[0]() is None
