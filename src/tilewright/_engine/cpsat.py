"""The method `cpsat`: the whole run is handed to the CP-SAT solver of OR-Tools."""

import math
from collections.abc import Generator
from functools import partial

from tilewright._engine.batch import Batch
from tilewright._engine.outside.process import OutsideError
from tilewright._engine.reasoning.solvers import CpSat
from tilewright._engine.running.background import call_aside
from tilewright._engine.running.ledger import Task
from tilewright._engine.running.run import Run
from tilewright._engine.technique import Finding
from tilewright._errors import Stopped


def solutions(solver: CpSat, run: Run) -> Generator[Batch, None, None]:
    """Give a solver every turn, each without a limit."""
    solver.seconds, finding, found = math.inf, Finding(), 0
    run.tell(f"trying {solver.name}")
    try:
        while not finding.is_final:
            turn = partial(solver.turn, math.inf, Task())
            finding = call_aside(turn, partial(run.check, found))
            for batch in finding.batches:
                found += batch.found
                yield batch
    except OutsideError as error:
        raise Stopped(f"stopped: CP-SAT gave up: {error}") from None
    finally:
        solver.close()
