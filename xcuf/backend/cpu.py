"""Code for the machine that xcuf runs on: kernels, and host code that needs no flang."""
# llvmlite has no type annotations.
# pyright: reportUnknownMemberType=false, reportUnknownArgumentType=false

from collections.abc import Sequence

from llvmlite import binding
from xdsl.dialects.builtin import StringAttr
from xdsl.ir import Operation

from xcuf.analysis.calls import REAL_MATH, VECTOR_PREFIX
from xcuf.backend.llvm_ir import ModuleWriter, is_shared_state
from xcuf.backend.machine import inline, load, optimise, target_machine, vectorised
from xcuf.backend.masks import skip_full_masks
from xcuf.backend.mathematics import calls
from xcuf.backend.mathematics.forms import PURE
from xcuf.backend.mathematics.functions import FUNCTIONS
from xcuf.dialects import llvm
from xcuf.dialects.offload import marks


class _DeviceWriter(ModuleWriter):
    """Device symbols are named apart from the host's, and only the entries are seen outside."""

    def __init__(self, own: set[str], exported: set[str]) -> None:
        self.own, self.exported = own, exported

    def name(self, symbol: str) -> str:
        if symbol in self.own:
            return symbol if symbol in self.exported else f"xcuf.{symbol}"
        return calls.scalar_symbol(symbol) if symbol in FUNCTIONS else symbol

    def linkage(self, op: llvm.FuncOp | llvm.GlobalOp) -> str:
        if is_shared_state(op):
            return "weak hidden"
        return "hidden" if op.sym_name.data in self.exported else "internal"

    def function_attributes(self, function: llvm.FuncOp) -> list[str]:
        given = [word.data for word in function.passthrough or () if isinstance(word, StringAttr)]
        return [*super().function_attributes(function), *given]

    def declaration_attributes(self, function: llvm.FuncOp) -> list[str]:
        if (name := function.sym_name.data) in FUNCTIONS:
            return [calls.scalar_attributes(name)]
        return [PURE] * (name in REAL_MATH) + ["cold"] * (name == "xcuf_watch_miss")


def _is_vector_form(op: Operation) -> bool:
    return isinstance(op, llvm.FuncOp) and op.sym_name.data.startswith(VECTOR_PREFIX)


def machine() -> binding.TargetMachine:
    return target_machine(binding.get_process_triple())


def host_module(ops: Sequence[Operation]) -> binding.ModuleRef:
    return load(ModuleWriter().write(ops), machine())


def _writer(ops: Sequence[Operation], exported: set[str]) -> _DeviceWriter:
    own = {
        op.sym_name.data
        for op in ops
        if isinstance(op, llvm.GlobalOp) or (isinstance(op, llvm.FuncOp) and op.body.blocks)
    }
    return _DeviceWriter(own, exported)


def device_data(ops: Sequence[Operation], exported: set[str]) -> binding.ModuleRef:
    return load(_writer(ops, exported).write(ops), machine())


def device_module(ops: list[Operation], exported: set[str]) -> binding.ModuleRef:
    """The optimised code of a module that has its CPU schedule."""
    writer = _writer(ops, exported)
    functions = [op.sym_name.data for op in ops if isinstance(op, llvm.FuncOp)]
    mathematics = [name for name in functions if name in FUNCTIONS and name not in writer.own]
    text = writer.write([op for op in ops if not _is_vector_form(op)])
    module = load(text + calls.declarations(mathematics) if mathematics else text, machine())
    if all(marks.UNOPTIMISED in op.attributes for op in ops if marks.KERNEL in op.attributes):
        optimise(module, machine(), vectorise=False, level=1)
    else:
        module = vectorised(module, machine())
    if not mathematics and not any(f.name.startswith("llvm.masked.") for f in module.functions):
        return module
    text = str(module)
    if (complete := skip_full_masks(calls.define(text) if mathematics else text)) != text:
        inline(module := load(complete, machine()), machine())
    return module


def emit_object(module: binding.ModuleRef, *, optimised: bool = False) -> bytes:
    return machine().emit_object(vectorised(module, machine()) if optimised else module)


def emit_assembly(module: binding.ModuleRef) -> str:
    return machine().emit_assembly(module)
