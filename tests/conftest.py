import logging
import os
import signal
import subprocess
import sys

import pytest
from hypothesis import settings

# A shell starts its background jobs deaf to Ctrl-C, which several tests press.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def python():
    """Run a script in a new interpreter and return what it prints."""

    def run(script, **environment):
        path = os.pathsep.join(filter(None, [os.path.dirname(__file__), os.getenv("PYTHONPATH")]))
        result = subprocess.run(
            [sys.executable, "-c", script],
            env=os.environ | {"PYTHONPATH": path} | environment,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert (result.returncode, result.stderr) == (0, "")
        return result.stdout

    return run


@pytest.fixture
def short_tasks(monkeypatch):
    """With it, a search for a count is sure to look at its limits before it ends."""
    from support.pacing import shorten_tasks

    shorten_tasks(monkeypatch.setattr)


@pytest.fixture
def exact_estimates(monkeypatch):
    """With it, an estimate has all the time that it needs to count exactly."""
    monkeypatch.setattr("tilewright._engine.estimating._EXACT_SECONDS", 3600)


@pytest.fixture
def ample_hints(monkeypatch):
    """With it, the search for why there is no solution has all the time that it needs."""
    for seconds in (
        "_engine.questions.asking._BRIEF_SECONDS",
        "_puzzles.tiling.apart._HINT_SECONDS",
        "_puzzles.tiling.model._FLIP_TRIAL_SECONDS",
        "_puzzles.wordsearch.model._BLAME_SECONDS",
    ):
        monkeypatch.setattr(f"tilewright.{seconds}", 3600)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Run a command line in a scratch folder, and return (status, stdout, stderr)."""
    from tilewright._cli.app import run

    monkeypatch.chdir(tmp_path)
    yield lambda *arguments: (run([str(a) for a in arguments]), *capsys.readouterr())
    logging.disable(logging.NOTSET)  # --cluster silences Dask for the rest of the process.
