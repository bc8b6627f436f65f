"""The libraries: each tier of processors, the bounds-checked one, and building them."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import ROOT

import tilewright as tw
from tilewright._kernels import compiled, cpu, library

PACKAGE = Path(tw.__file__).parent
TIERS = cpu.usable_tiers(compiled._LIBRARY)
needs_checkout = pytest.mark.skipif((PACKAGE / "_kernels/lib").is_dir(), reason="it is a wheel")

# Between them, the tests in that file call every kernel.
_EVERY_KERNEL = ["@tests/kernels/every-kernel.txt"]
_BOUNDS_CHECKED = [
    *_EVERY_KERNEL,
    "tests/engine/test_cheapest.py::test_a_quota_over_parts_of_any_form",
    "tests/engine/running/test_long_runs.py::test_any_splitting_adds_up_to_the_whole",
    "tests/engine/running/test_long_runs.py::test_the_halves_of_a_sweep_are_saved",
    "tests/puzzles/test_conformance.py::test_checkpoints",
    "tests/puzzles/test_conformance.py::test_checkpoints_go_on_from_a_stop",
    "tests/puzzles/edge_matching/test_edge_puzzle.py::test_random_puzzles_agree_with_brute_force",
    "tests/puzzles/edge_matching/test_symmetry.py",
    "tests/puzzles/terrain/test_fill.py",
    "tests/puzzles/tiling/test_tiling.py::test_random_puzzles_against_brute_force",
    "tests/puzzles/wordsearch/test_wordsearch.py",
]


def python(*arguments, cwd=ROOT, **environment):
    command = [sys.executable, *arguments]
    return subprocess.run(
        command, cwd=cwd, env=os.environ | environment, capture_output=True, text=True
    )


def passes(tests, **environment):
    result = python("-m", "pytest", "-qx", *tests, "-k", "not seed_is", **environment)
    assert result.returncode == 0, result.stdout[-3000:] + result.stderr


@pytest.mark.parametrize("tier", [tier for tier in TIERS if tier != compiled.TIER])
def test_each_other_tier(tier):
    script = "from tilewright._kernels import compiled; print(compiled.TIER)"
    assert python("-c", script, TILEWRIGHT_CPU=tier).stdout == f"{tier}\n"
    passes(_EVERY_KERNEL, TILEWRIGHT_CPU=tier)


@needs_checkout
@pytest.mark.timeout(1500)  # It builds the kernels first.
def test_with_bounds_checked():
    passes(_BOUNDS_CHECKED, TILEWRIGHT_CHECK_BOUNDS="1")


@needs_checkout
def test_bounds_checking_catches_a_stray_index():
    script = """
import numpy as np
from tilewright._kernels import compiled
compiled.rehash(np.zeros(1, np.int64), 0, np.zeros(2, np.int64), 1)
print("sound")
compiled.rehash(np.zeros(1, np.int64), 1, np.zeros(4, np.int64), 2)
"""
    result = python("-c", script, TILEWRIGHT_CHECK_BOUNDS="1")
    assert result.stdout == "sound\n" and "IndexError: the kernel rehash" in result.stderr


@pytest.mark.parametrize(
    "wrong",
    [
        np.zeros(2, np.int32),
        np.zeros(2),
        np.zeros(4, np.int64)[::2],
        np.zeros((2, 1), np.int64),
        [0, 0],
    ],
)
def test_an_array_of_the_wrong_kind_is_refused(wrong):
    with pytest.raises(TypeError, match="argument 3 of the kernel rehash"):
        compiled.rehash(np.zeros(1, np.int64), 0, wrong, 1)


def test_a_tier_that_the_processor_lacks_is_refused(monkeypatch):
    monkeypatch.setattr(library, "usable_tiers", lambda _: ["baseline", "sse4"])
    monkeypatch.setenv("TILEWRIGHT_CPU", "avx2")
    with pytest.raises(tw.InputError, match="must be baseline or sse4, not 'avx2'"):
        library.load()


class Processor:
    """Answers with the registers that a model of processor has."""

    def __init__(self, signature, basic, extended_b=0, extended_c=0, saved=0):
        self.xcr0 = lambda: saved
        self.leaves = {0: [13 if extended_b else 6], 1: [signature, 0, basic]}
        self.leaves |= {
            7: [0, extended_b, extended_c],
            0x80000001: [0, 0, 0x21 if extended_b else 1],
        }

    def cpuid(self, leaf, registers):
        values = self.leaves[leaf.value]
        registers[: len(values)] = values


@pytest.mark.parametrize(
    ("processor", "best"),
    [
        (Processor(0x6F6, 0xE3BD), "baseline"),  # Core 2
        (Processor(0x106A5, 0x98E3BD), "sse4"),  # Nehalem
        (Processor(0x306C3, 0x7FFAFBFF, 0x27AB, 0, 7), "avx2"),  # Haswell
        (Processor(0x306C3, 0x7FFAFBFF, 0x27AB, 0, 3), "sse4"),  # whose system does not save AVX
        (Processor(0x870F10, 0x7ED8320B, 0x219C91A9, 0, 7), "avx2-no-pext"),  # Zen 2
        (Processor(0xA20F10, 0x7ED8320B, 0x219C97A9, 0, 7), "avx2"),  # Zen 3
        (Processor(0x50654, 0x7FFEFBFF, 0xD39FFFFB, 0x8, 0xFF), "avx512"),  # Skylake for servers
        (
            Processor(0x606A6, 0x7FFEFBFF, 0xF3BFBFFF, 0x40417F5E, 0x2E7),
            "avx512-popcnt",
        ),  # Ice Lake
    ],
)
def test_the_best_tier_is_chosen(processor, best):
    assert cpu.usable_tiers(processor)[-1] == best


@needs_checkout
def test_a_checkout_never_runs_stale_code(tmp_path):
    """A copy that has been built is changed, and then broken."""
    shutil.copytree(PACKAGE, tmp_path / "tilewright")
    kernels, count = tmp_path / "tilewright/_kernels", ["-m", "tilewright", "count", "queens"]
    built = sorted(kernels.glob(".built/*/plain/*"))
    assert python(*count, cwd=tmp_path).stdout == "92\n"
    assert sorted(kernels.glob(".built/*/plain/*")) == built

    source = (kernels / "search/driver.py").read_text()
    (kernels / "search/driver.py").write_text(
        source.replace("return status.found,", "return 2 * status.found,")
    )
    assert python(*count, cwd=tmp_path).stdout == "184\n"
    assert not any(path.exists() for path in built)

    (kernels / "search/driver.py").write_text(
        source.replace("return status.found,", "return undefined,")
    )
    result = python(*count, cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (2, "", 1)
    assert "cannot build the kernels" in result.stderr and "undefined" in result.stderr


@needs_checkout
def test_a_kernel_that_needs_a_runtime_fails_the_build(tmp_path):
    import llvmlite.binding as llvm

    from tilewright._kernels.compiler.machine_code import make_library
    from tilewright._kernels.targets import this_platform

    text = (
        "declare ptr @allocate()\ndefine ptr @f_entry() {\n%p = call ptr @allocate()\nret ptr %p\n}"
    )
    target = this_platform()
    with pytest.raises(RuntimeError, match=r"needs a runtime.*: allocate"):
        make_library([llvm.parse_assembly(text).as_bitcode()], target, tmp_path, target.tiers[0])


@needs_checkout
def test_every_entry_point_is_typed_for_its_callers():
    sources = "".join(path.read_text() for path in PACKAGE.glob("_kernels/**/*.py"))
    marked = set(re.findall(r"^@kernel\w*\ndef (\w+)", sources, re.MULTILINE))
    stub = (PACKAGE / "_kernels/compiled.pyi").read_text()
    assert set(re.findall(r"as (\w+)", stub)) == marked and "run_slice" in marked
