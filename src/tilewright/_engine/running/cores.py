"""How many threads are worth starting."""

import math
import os

from tilewright._engine.running import cgroups


def usable_cores() -> int:
    has_affinity = hasattr(os, "sched_getaffinity")
    cores = len(os.sched_getaffinity(0)) if has_affinity else os.cpu_count() or 1
    # Rounded up, since it takes two threads to use a quota of one and a half cores.
    return math.ceil(min(cores, cgroups.cpu_quota()))
