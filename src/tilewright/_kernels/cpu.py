"""Asking an x86 processor which tiers of the kernels it can run."""

import ctypes
from typing import Any

# For each tier after the first, the bits that it needs beyond those of the tiers before it: in
# ECX of leaf 1, in EBX and ECX of leaf 7, in ECX of leaf 0x80000001, and in the register XCR0,
# where the system says which vectors it saves.
_NEEDS = {
    "sse4": ((0, 9, 13, 19, 20, 23), (), (), (0,), ()),
    "avx2-no-pext": ((12, 22, 27, 28, 29), (3, 5, 8), (), (5,), (1, 2)),
    "avx2": ((), (), (), (), ()),
    "avx512": ((), (16, 17, 28, 30, 31), (), (), (5, 6, 7)),
    "avx512-popcnt": ((), (), (1, 6, 14), (), ()),
}
_HAS_XCR0 = 1 << 27
# AMD's Excavator to Zen 2, and Hygon, have pext as microcode that takes hundreds of cycles.
_SLOW_PEXT_FAMILIES = (0x15, 0x17, 0x18)


def usable_tiers(baseline: Any) -> list[str]:
    """List them, the fastest last. Only a library for x86 has the means to ask."""
    if not hasattr(baseline, "cpuid"):
        return ["baseline"]

    def cpuid(leaf: int) -> list[int]:
        baseline.cpuid(ctypes.c_uint32(leaf), registers := (ctypes.c_uint32 * 4)())
        return list(registers)

    signature, _, basic, _ = cpuid(1)
    extended = cpuid(7) if cpuid(0)[0] >= 7 else [0] * 4
    saved = baseline.xcr0() if basic & _HAS_XCR0 else 0
    words = basic, extended[1], extended[2], cpuid(0x80000001)[2], saved
    tiers = ["baseline"]
    for tier, needs in _NEEDS.items():
        if not all(
            word >> bit & 1 for word, bits in zip(words, needs, strict=True) for bit in bits
        ):
            break
        tiers.append(tier)
    if "avx2" in tiers and (signature >> 8 & 15) + (signature >> 20 & 255) in _SLOW_PEXT_FAMILIES:
        tiers.append(tiers.pop(tiers.index("avx2-no-pext")))
    return tiers
