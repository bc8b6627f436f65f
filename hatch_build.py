"""The build hook: it compiles the kernels into a wheel, or into the checkout for an editable one.

TILEWRIGHT_PLATFORM chooses another platform than this machine's.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path
from runpy import run_path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_SOURCE = Path(__file__).parent / "src"
_TARGETS = run_path(str(_SOURCE / "tilewright/_kernels/targets.py"))
_COMPILER = ["numba>=0.63", "filelock>=3.20.1"]
_LINKER = ["ziglang>=0.15"]
_BUILD_CHECKOUT = """
try:
    import tilewright._kernels.compiled
except ValueError as error:
    raise SystemExit(str(error))
"""


class KernelsHook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return _COMPILER + ([] if _TARGETS["system_linker"](_platform()) else _LINKER)

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            # A checkout builds its kernels again when they change, so it keeps the tools.
            build_data["dependencies"] += self.dependencies()
            _python("-c", _BUILD_CHECKOUT)
            return
        chosen = os.environ.get("TILEWRIGHT_PLATFORM")
        _python(
            "-m",
            "tilewright._kernels.compiler",
            self._scratch.name,
            *(["--platform", chosen] if chosen else []),
        )
        build_data["force_include"][self._scratch.name] = "tilewright/_kernels/lib"
        build_data.update(pure_python=False, tag=f"py3-none-{_platform().tag}")

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def _platform() -> Any:
    name, known = os.environ.get("TILEWRIGHT_PLATFORM"), _TARGETS["PLATFORMS"]
    if name and name not in known:
        sys.exit(f"TILEWRIGHT_PLATFORM must be one of {', '.join(known)}, not {name!r}")
    return known[name] if name else _TARGETS["this_platform"]()


def _python(*arguments: str) -> None:
    done = subprocess.run(
        [sys.executable, *arguments], cwd=_SOURCE, stderr=subprocess.PIPE, text=True
    )
    if done.returncode:
        sys.exit(f"tilewright: {done.stderr.strip()}")
