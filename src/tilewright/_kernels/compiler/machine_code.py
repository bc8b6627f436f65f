"""The second half of a build: optimizing LLVM code, and making a tier's shared library of it."""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir

from tilewright._kernels.targets import Platform, Tier, system_linker

_WORD = ir.IntType(64)
_EXPORTED = ("_entry", "_signature", "cpuid", "xcr0")
_X86_QUESTIONS = """
define void @cpuid(i32 %leaf, ptr %out) {
  %r = call {i32, i32, i32, i32} asm "cpuid", "={ax},={bx},={cx},={dx},{ax},{cx}"(i32 %leaf, i32 0)
  store {i32, i32, i32, i32} %r, ptr %out
  ret void
}
define i32 @xcr0() {
  %both = call {i32, i32} asm sideeffect "xgetbv", "={ax},={dx},{cx}"(i32 0)
  %low = extractvalue {i32, i32} %both, 0
  ret i32 %low
}
"""
# All that a library may take from the system. Every Python has loaded these already.
_C_FUNCTIONS = {"exp", "log", "log1p", "sqrt"}


def portable_code(groups: tuple[str, ...], keep: Path | None, group: str) -> bytes:
    """Compile a group of kernels, and simplify it as far as all processors can share."""
    kept = keep and keep / f"{group or 'others'}.bc"
    if kept and kept.exists():
        return kept.read_bytes()
    from tilewright._kernels.compiler.entry_points import compile_group

    module = compile_group(groups, group)
    # LLVM would inline any private function that has one caller, however large, and the search
    # then runs out of registers. So it inlines while they are shared, and after that no more.
    for function in _helpers(module):
        function.linkage = "linkonce_odr"
    _optimize(module, _machine("", Tier("", "generic")), is_final=False)
    for function in _helpers(module):
        function.linkage = "internal"
        function.add_function_attribute("noinline")
    code = bytes(module.as_bitcode())
    if kept:
        kept.with_suffix(".tmp").write_bytes(code)
        kept.with_suffix(".tmp").replace(kept)
    return code


def make_library(code: list[bytes], target: Platform, folder: Path, tier: Tier) -> None:
    machine = _machine(target.triple, tier)
    module = llvm.parse_assembly(_X86_QUESTIONS if machine.triple.startswith("x86") else "")
    for part in [*map(llvm.parse_bitcode, code), _extract_bits(tier.has_pext)]:
        module.link_in(part)
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for symbol in [*module.functions, *module.global_variables]:
        if not symbol.is_declaration and not symbol.name.endswith(_EXPORTED):
            symbol.linkage = "internal"
    _optimize(module, machine, is_final=True)
    symbols = [*module.functions, *module.global_variables]
    needed = {s.name for s in symbols if s.is_declaration and not s.name.startswith("llvm.")}
    if needed := needed - _C_FUNCTIONS:
        raise RuntimeError(f"a kernel needs a runtime, as to allocate: {', '.join(sorted(needed))}")
    for symbol in symbols if target.suffix == ".dll" else ():
        if symbol.name.endswith(_EXPORTED):
            symbol.storage_class = "dllexport"
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        source, library = Path(scratch, "kernels.o"), Path(scratch, tier.name + target.suffix)
        source.write_bytes(machine.emit_object(module))
        _link(source, library, target)
        library.replace(folder / library.name)


def _helpers(module: Any) -> list[Any]:
    return [f for f in module.functions if not (f.is_declaration or f.name.endswith(_EXPORTED))]


def _machine(triple: str, tier: Tier) -> Any:
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    llvm.initialize_native_asmparser()
    return llvm.Target.from_triple(triple or llvm.get_process_triple()).create_target_machine(
        tier.cpu, tier.features, opt=3, reloc="pic", codemodel="default"
    )


def _optimize(module: Any, machine: Any, is_final: bool) -> None:
    tuning = llvm.create_pipeline_tuning_options(speed_level=3 if is_final else 2)
    tuning.loop_vectorization = tuning.loop_interleaving = tuning.loop_unrolling = is_final
    tuning.slp_vectorization = False
    builder = llvm.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)


def _link(source: Path, library: Path, target: Platform) -> None:
    zig = [sys.executable, "-m", "ziglang"]
    if target.zig_target:
        command = [*zig, "cc", "-target", target.zig_target, "-shared", "-s", "-O2"]
    else:
        linker = system_linker(target)
        command = [
            *([linker] if linker else [*zig, "ld.lld"]),
            "-shared",
            "-s",
            "-z",
            "noexecstack",
        ]
    linked = subprocess.run([*command, "-o", library, source], capture_output=True, text=True)
    if linked.returncode:
        raise RuntimeError(f"the linker failed: {' '.join(linked.stderr.split())[-500:]}")


def _extract_bits(has_pext: bool) -> Any:
    """Define the function that `bits.extract_bits` calls."""
    module, prototype = ir.Module(), ir.FunctionType(_WORD, [_WORD, _WORD])
    function = ir.Function(module, prototype, "extract_bits")
    function.attributes.add("alwaysinline")
    builder = ir.IRBuilder(function.append_basic_block())
    if has_pext:
        pext = ir.Function(module, prototype, "llvm.x86.bmi.pext.64")
        builder.ret(builder.call(pext, function.args))
    else:
        builder.ret(_extract_bits_portably(builder, *function.args))
    return llvm.parse_assembly(str(module))


def _extract_bits_portably(builder: Any, word: Any, selection: Any) -> Any:
    # Each bit moves down by the number of gaps below it; round k moves those whose number has
    # bit k set. What depends on the selection alone is hoisted out of callers' loops.
    distances = [_WORD(1 << k) for k in range(6)]
    word = builder.and_(word, selection)
    gaps = builder.shl(builder.not_(selection), _WORD(1))
    for distance in distances:
        odd = gaps
        for step in distances:
            odd = builder.xor(odd, builder.shl(odd, step))
        movers = builder.and_(odd, selection)
        selection = builder.or_(builder.xor(selection, movers), builder.lshr(movers, distance))
        moving = builder.and_(word, movers)
        word = builder.or_(builder.xor(word, moving), builder.lshr(moving, distance))
        gaps = builder.and_(gaps, builder.not_(odd))
    return word
