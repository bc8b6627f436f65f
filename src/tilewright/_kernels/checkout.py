"""The kernels of a checkout: built when they are first needed, and again after any change."""

import hashlib
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

from tilewright._errors import InputError
from tilewright._kernels.targets import this_platform

_KERNELS = Path(__file__).parent
_BUILT = _KERNELS / ".built"


def current_library(tier: str | None, checked: bool) -> str:
    """Give the path of a tier's library; or for None, of one that only asks the processor."""
    folder = _BUILT / _digest() / ("checked" if checked and tier else "plain")
    path = folder / f"{tier or 'cpu'}{this_platform().suffix}"
    if not path.exists():
        from filelock import FileLock

        try:
            _BUILT.mkdir(exist_ok=True)
            with FileLock(_BUILT / "lock"):
                if not path.exists():
                    _build(path, checked and tier is not None)
        except OSError as error:
            raise InputError(f"cannot build the kernels in {_BUILT}: {error}") from None
    return str(path)


@cache
def _digest() -> str:
    """A library's folder is named after all that it is made from, so a stale one is never found."""
    digest = hashlib.sha256(this_platform().triple.encode())
    for path in sorted(_KERNELS.rglob("*.py")):
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:16]


def _build(path: Path, checked: bool) -> None:
    for stale in _BUILT.iterdir():
        if stale.is_dir() and stale.name != _digest():
            shutil.rmtree(stale, ignore_errors=True)
    if path.stem != "cpu" and sys.stderr and sys.stderr.isatty():
        print("tilewright: building the kernels of this checkout", file=sys.stderr)
    command = [sys.executable, "-m", "tilewright._kernels.compiler", str(path.parent)]
    command += ["--tier", path.stem, "--keep", str(path.parent), *["--check-bounds"] * checked]
    # From the source's own folder, so that it is this copy of the package that is built.
    built = subprocess.run(command, cwd=_KERNELS.parents[1], capture_output=True, text=True)
    if built.returncode:
        raise InputError(built.stderr.strip())
