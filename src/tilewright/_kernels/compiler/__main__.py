"""Build the kernels' libraries in a folder, one for each tier of processors."""

import argparse
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from tilewright._kernels.targets import PLATFORMS, this_platform

# Each is compiled in a process of its own, the largest first. The last has all the rest.
_GROUPS = ("search", "memo", "symmetry", "polyforms", "")
_MOST_WORKERS = 6


def build(settings: argparse.Namespace) -> None:
    from tilewright._kernels.compiler.machine_code import make_library, portable_code

    target = PLATFORMS[settings.platform] if settings.platform else this_platform()
    folder = settings.folder
    folder.mkdir(parents=True, exist_ok=True)
    if settings.tier == "cpu":
        make_library([], target, folder, target.tiers[0]._replace(name="cpu"))
        return
    # Numba must not optimize, since it would do so for this machine. It reads these on import.
    for name in [name for name in os.environ if name.startswith("NUMBA_")]:
        del os.environ[name]
    checked = f"{settings.check_bounds:d}"
    os.environ.update(NUMBA_OPT="0", NUMBA_CPU_NAME="generic", NUMBA_BOUNDSCHECK=checked)
    with ProcessPoolExecutor(min(os.cpu_count() or 1, _MOST_WORKERS), get_context("spawn")) as pool:
        code = list(pool.map(partial(portable_code, _GROUPS, settings.keep), _GROUPS))
        tiers = [tier for tier in target.tiers if settings.tier in (None, tier.name)]
        list(pool.map(partial(make_library, code, target, folder), tiers))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--platform", choices=PLATFORMS, help="by default, this machine's")
    parser.add_argument("--tier", help="only this one; `cpu` only asks which is the best")
    parser.add_argument("--check-bounds", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder for what all tiers are made from")
    try:
        build(parser.parse_args())
    except ImportError as error:
        sys.exit(f'cannot build the kernels: {error}; in a checkout, run pip install -e ".[dev]"')
    except Exception as error:
        # Numba's account of an error is long. What went wrong comes first, and then where.
        lines = [line.strip() for line in str(error).splitlines() if line.strip()]
        lines = [line for line in lines if not line.startswith("Failed in")] or [repr(error)]
        where = [line for line in lines if line.startswith('File "')][:1]
        sys.exit(f"cannot build the kernels: {' '.join([*where, *lines[:3]])}")


if __name__ == "__main__":
    main()
