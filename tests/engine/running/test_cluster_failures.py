"""What can go wrong with a cluster, on schedulers and workers of the tests' own."""

import json
import os
import signal
import subprocess
import sys
from contextlib import ExitStack

import dask
import pytest
from distributed import Client
from support.oracle import QUEENS_15, queens
from support.processes import free_port, total_in, wait_for

import tilewright as tw
from tilewright._engine.running import cluster

ABSENT = "sys.modules['tilewright'] = None"
OTHER = "import tilewright; tilewright.__version__ = '0.0.7'"


class Farm:
    def __init__(self, folder, stack):
        self.folder, self.stack, port = folder, stack, free_port()
        self.address, self.saved = f"tcp://127.0.0.1:{port}", folder / "c.json"
        self.scheduler = self._dask(ABSENT, "scheduler", "--port", str(port))

    def _start(self, *arguments, **pipes):
        process = subprocess.Popen([sys.executable, *arguments], cwd=self.folder, **pipes)
        self.stack.enter_context(process)
        self.stack.callback(process.kill)
        return process

    def _dask(self, first, *arguments):
        script = f"import sys; {first}; from dask.__main__ import main; main()"
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        return self._start("-c", script, *arguments, *local, stderr=subprocess.DEVNULL)

    def worker(self, first="pass"):
        return self._dask(first, "worker", self.address, "--nthreads", "1", "--no-nanny")

    def client(self):
        return self.stack.enter_context(Client(self.address, timeout=100, set_as_default=False))

    def endless_count(self):
        """Start the command, and return it once it has saved something."""
        self.client().close()  # The scheduler is up.
        self.worker()
        tw.save(queens(19), self.folder / "q.dlx")
        arguments = ["q.dlx", "--method", "search", "--cluster", self.address]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        count = self._start(
            "-m", "tilewright", "count", *arguments, "--checkpoint", "c.json", **pipes
        )
        wait_for(lambda: total_in(self.saved) or count.poll())
        return count

    def assert_resumable(self):
        found = total_in(self.saved)
        with pytest.raises(tw.Stopped) as stop:
            tw.count(tw.load(self.folder / "q.dlx"), checkpoint=self.saved, time_limit=0)
        assert stop.value.count >= found > 0


@pytest.fixture
def farm(tmp_path):
    with ExitStack() as stack:
        yield Farm(tmp_path, stack)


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

    def counted(*arguments, **settings):
        sent.append(scatter(*arguments, **settings))
        return sent[-1]

    client, workers, sent = farm.client(), [farm.worker()], []
    scatter = client.scatter
    monkeypatch.setattr(client, "scatter", counted)
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "8kB"}):
        found = tw.count(queens(15), method="search", cluster=client, progress=replace_the_worker)
    assert (found, len(sent)) == (QUEENS_15, 2)


def test_a_part_that_kills_its_workers_stops_the_count(farm, monkeypatch):
    monkeypatch.setattr(cluster, "_MOST_LOSSES", 0)
    deadly = "import os, tilewright._kernels.compiled as c; c.run_slice = lambda *_: os._exit(1)"
    farm.worker(deadly)
    with pytest.raises(tw.Stopped, match="worker after worker"):
        tw.count(queens(8), cluster=farm.client(), time_limit=100)


def test_a_scheduler_that_falls_silent(farm, monkeypatch):
    monkeypatch.setattr(cluster, "_SILENT_SECONDS", 1)
    client = farm.client()
    farm.stack.callback(os.kill, farm.scheduler.pid, signal.SIGCONT)
    with pytest.raises(tw.Stopped, match="scheduler of the cluster was lost"):
        freeze = lambda _: os.kill(farm.scheduler.pid, signal.SIGSTOP)  # noqa: E731
        tw.count(queens(17), method="search", cluster=client, progress=freeze, time_limit=100)
    farm.scheduler.send_signal(signal.SIGCONT)
    client.close()
    with pytest.raises(tw.InputError, match="Client is closed"):
        tw.count(queens(8), cluster=client)


@pytest.mark.parametrize(
    ("scheme", "message"),
    [("tls", "certificates"), ("wss", "cannot reach"), ("ucx", "cannot reach"), ("x", "scheme")],
)
def test_an_address_that_cannot_be_used(cli, scheme, message):
    assert cli("count", "number-words", "--checkpoint", "c.json", "--time-limit", 0)[0] == 3
    with open("c.json") as file:
        before = json.load(file)
    address = f"{scheme}://127.0.0.1:{free_port()}"
    status, out, err = cli("count", "number-words", "--checkpoint", "c.json", "--cluster", address)
    assert (status, out, err.count("\n")) == (2, "", 1) and message in err
    with open("c.json") as file:
        assert json.load(file) == before
