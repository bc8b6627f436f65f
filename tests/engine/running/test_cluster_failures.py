"""What can go wrong with a cluster, on schedulers and workers of the tests' own."""

import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import dask
import pytest
from distributed import Client
from support import SAMPLES
from support.oracle import QUEENS_15, queens
from support.pacing import command_after
from support.processes import closed_port, running, total_in, wait_for

import tilewright as tw
from tilewright._engine.running import cluster

ABSENT = "sys.modules['tilewright'] = None"
OTHER = "import tilewright; tilewright.__version__ = '0.0.7'"
PATIENT = "from tilewright._engine.running import cluster; cluster._CONNECT_SECONDS = 100"
# Until then its tasks are the shortest that there are, so most of the count is left.
HELD_AT_ITS_FIRST_SAVE = """
def is_held():
    dispatcher._SAVE_SECONDS = cluster.LONGEST_TASK = 1 if total_in("c.json") else 0
    return dispatcher._SAVE_SECONDS and not os.path.exists("go")

hold_while(setattr, is_held)
dispatcher._SAVE_SECONDS = cluster.LONGEST_TASK = 0
"""


class Farm:
    def __init__(self, folder, stack):
        self.folder, self.stack, self.saved = folder, stack, folder / "c.json"
        card = folder / "scheduler.json"
        self.scheduler = self._dask(ABSENT, "scheduler", "--port", "0", "--scheduler-file", card)
        wait_for(lambda: card.exists() and card.read_text().endswith("\n}"), self.scheduler)
        self.address = json.loads(card.read_text())["address"]

    def _start(self, *command, **pipes):
        return self.stack.enter_context(running(command, cwd=self.folder, **pipes))

    def _dask(self, first, *arguments):
        script = f"import sys; {first}; from dask.__main__ import main; main()"
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [sys.executable, "-c", script, *arguments, *local]
        return self._start(*command, stderr=subprocess.DEVNULL)

    def worker(self, first="pass"):
        return self._dask(first, "worker", self.address, "--nthreads", "1", "--no-nanny")

    def client(self):
        return self.stack.enter_context(Client(self.address, timeout=100, set_as_default=False))

    def count(self, problem, *setup):
        """Start the command, and return it once it has saved something."""
        tw.save(problem, self.folder / "q.dlx")
        arguments = ["q.dlx", "--method", "search", "--cluster", self.address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        count = self._start(
            *command_after(PATIENT, *setup), "count", *arguments, "--checkpoint", "c.json", **pipes
        )
        wait_for(lambda: total_in(self.saved), count)
        return count

    def endless_count(self):
        self.worker()
        return self.count(queens(24))

    def assert_resumable(self):
        found = total_in(self.saved)
        with pytest.raises(tw.Stopped) as stop:
            tw.count(tw.load(self.folder / "q.dlx"), checkpoint=self.saved, time_limit=0)
        assert stop.value.count >= found > 0


@pytest.fixture
def farm(tmp_path):
    with ExitStack() as stack:
        yield Farm(tmp_path, stack)


def test_a_cluster_loses_a_worker_and_gains_one(farm):
    doomed, _ = farm.worker(), farm.worker()
    farm.client().wait_for_workers(2)
    count = farm.count(queens(15), HELD_AT_ITS_FIRST_SAVE)
    doomed.kill()
    assert total_in(farm.saved) < QUEENS_15
    farm.worker()
    (farm.folder / "go").touch()
    assert count.communicate(timeout=200) == (f"{QUEENS_15}\n", "")


@pytest.mark.parametrize("ending", ["kill", "terminate"])
def test_a_lost_scheduler(farm, ending):
    count = farm.endless_count()
    getattr(farm.scheduler, ending)()
    message = "tilewright: stopped: the scheduler of the cluster was lost\n"
    assert (*count.communicate(timeout=100), count.returncode) == ("", message, 3)
    farm.assert_resumable()


@pytest.mark.parametrize(("first", "has"), [(ABSENT, "cannot import it"), (OTHER, "has '0.0.7'")])
def test_a_worker_without_this_release_joins(farm, first, has):
    count = farm.endless_count()
    farm.worker(first)
    out, err = count.communicate(timeout=100)
    assert (out, count.returncode, err.count("\n")) == ("", 2, 1)
    assert f"needs tilewright {tw.__version__}, but tcp://127.0.0.1:" in err and has in err
    farm.assert_resumable()


def test_a_large_problem_is_sent_once_and_again_if_every_worker_is_lost(farm, monkeypatch):
    def replace_the_worker(progress):
        if progress.count and len(workers) == 1:
            workers[0].kill()
            workers.append(farm.worker())
            monkeypatch.setattr(cluster, "LONGEST_TASK", 10)

    def counted(*arguments, **settings):
        sent.append(scatter(*arguments, **settings))
        return sent[-1]

    client, workers, sent = farm.client(), [farm.worker()], []
    scatter = client.scatter
    monkeypatch.setattr(cluster, "LONGEST_TASK", 0)
    monkeypatch.setattr("tilewright._engine.running.run._REPORT_SECONDS", 0)
    monkeypatch.setattr(client, "scatter", counted)
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "8kB"}):
        found = tw.count(queens(15), method="search", cluster=client, progress=replace_the_worker)
    assert (found, len(sent)) == (QUEENS_15, 2)


def test_a_part_that_kills_its_workers_stops_the_count(farm, monkeypatch):
    monkeypatch.setattr(cluster, "_MOST_LOSSES", 0)
    deadly = "import os, tilewright._kernels.compiled as c; c.run_slice = lambda *_: os._exit(1)"
    farm.worker(deadly)
    with pytest.raises(tw.Stopped, match="worker after worker"):
        tw.count(queens(8), cluster=farm.client())


def test_a_scheduler_that_falls_silent(farm, monkeypatch):
    monkeypatch.setattr(cluster, "_SILENT_SECONDS", 1)
    client = farm.client()
    farm.stack.callback(os.kill, farm.scheduler.pid, signal.SIGCONT)
    with pytest.raises(tw.Stopped, match="scheduler of the cluster was lost"):
        freeze = lambda _: os.kill(farm.scheduler.pid, signal.SIGSTOP)  # noqa: E731
        tw.count(queens(17), method="search", cluster=client, progress=freeze)
    farm.scheduler.send_signal(signal.SIGCONT)
    client.close()
    with pytest.raises(tw.InputError, match="Client is closed"):
        tw.count(queens(8), cluster=client)


@pytest.mark.parametrize(
    ("scheme", "message"),
    [("tls", "certificates"), ("wss", "cannot reach"), ("ucx", "cannot reach"), ("x", "scheme")],
)
def test_an_address_that_cannot_be_used(cli, scheme, message):
    unfinished = SAMPLES / "v1-checkpoint-problem.json"
    shutil.copy(unfinished, "c.json")
    with closed_port() as port:
        flags = ["--checkpoint", "c.json", "--cluster", f"{scheme}://127.0.0.1:{port}"]
        status, out, err = cli("count", "number-words", *flags)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err
    assert Path("c.json").read_bytes() == unfinished.read_bytes()
