"""The platforms for which the kernels are built, and the tiers of processors on each."""

import platform
import shutil
import sys
import sysconfig
from typing import NamedTuple


class Tier(NamedTuple):
    """A library for the processors that have some features, by the names of LLVM."""

    name: str
    cpu: str
    features: str = ""  # beyond the cpu's own
    has_pext: bool = False  # whether to use that instruction


# From the plainest to the best. `cpu.py` tells which of them a processor can run.
X86_TIERS = (
    Tier("baseline", "x86-64"),
    Tier("sse4", "x86-64-v2"),
    Tier("avx2-no-pext", "x86-64-v3"),
    Tier("avx2", "x86-64-v3", has_pext=True),
    Tier("avx512", "x86-64-v4", has_pext=True),
    Tier("avx512-popcnt", "x86-64-v4", "+avx512vpopcntdq,+avx512vbmi,+avx512vbmi2", True),
)
_ONE_TIER = (Tier("baseline", "generic"),)


class Platform(NamedTuple):
    triple: str  # for LLVM; empty for whatever this machine is
    tiers: tuple[Tier, ...]
    tag: str  # of a wheel
    suffix: str = ".so"
    zig_target: str = ""  # where Zig must supply the system's libraries to link against


PLATFORMS = {
    "linux-x86_64": Platform("x86_64-unknown-linux-gnu", X86_TIERS, "manylinux2014_x86_64"),
    "linux-arm64": Platform("aarch64-unknown-linux-gnu", _ONE_TIER, "manylinux2014_aarch64"),
    "darwin-x86_64": Platform(
        "x86_64-apple-macosx11.0", X86_TIERS, "macosx_11_0_x86_64", ".dylib", "x86_64-macos.11.0"
    ),
    "darwin-arm64": Platform(
        "arm64-apple-macosx11.0",
        (Tier("baseline", "apple-m1"),),
        "macosx_11_0_arm64",
        ".dylib",
        "aarch64-macos.11.0",
    ),
    "win32-x86_64": Platform(
        "x86_64-w64-windows-gnu", X86_TIERS, "win_amd64", ".dll", "x86_64-windows-gnu"
    ),
}


def this_platform() -> Platform:
    # On Windows, `platform` names the machine even if Python itself is emulated there.
    own = sysconfig.get_platform().replace("-", "_").replace(".", "_")
    machine = own.removeprefix("win_") if sys.platform == "win32" else platform.machine()
    machine = {"amd64": "x86_64", "aarch64": "arm64"}.get(machine, machine)
    found = PLATFORMS.get(f"{sys.platform}-{machine}", Platform("", _ONE_TIER, own))
    # This tag is accepted here even if the C library is not GNU's.
    return found._replace(tag=own) if sys.platform == "linux" else found


def system_linker(target: Platform) -> str | None:
    """Find a linker on this machine that will do. Without one, a build uses Zig's."""
    is_own = target.triple == this_platform().triple and not target.zig_target
    return shutil.which("ld") if is_own else None
