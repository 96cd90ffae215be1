"""Atomic updates that need no locked instruction: those of a gang's own memory, and most sums."""

from dataclasses import dataclass

from xdsl.dialects.builtin import IntegerType, UnitAttr, f32, f64, i32, i64
from xdsl.ir import Attribute, Operation
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

from xcuf.analysis import types
from xcuf.analysis.structure import ops_in, ops_inside
from xcuf.dialects import llvm
from xcuf.dialects.llvm import AtomicBinOp
from xcuf.dialects.offload import marks
from xcuf.runtime.abi import SUM_KIND_SHIFT, SUM_LINE_BYTES, SUM_LINES, KernelFlag, SumKind
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.patterns import rewrites
from xcuf.transforms.builders.rewriting import erase, replace
from xcuf.transforms.builders.symbols import Record, Symbols
from xcuf.transforms.device.atomics import UPDATES, atomic_load, atomic_update, reinterpret, updated
from xcuf.transforms.schedule.common import add_flags, entry_of
from xcuf.transforms.schedule.cpu.lockstep.accesses import Effects
from xcuf.transforms.schedule.cpu.lockstep.places import Kind, Place, Places
from xcuf.transforms.schedule.cpu.variables import is_unused

SUMS = (AtomicBinOp.ADD, AtomicBinOp.SUB, AtomicBinOp.FADD, AtomicBinOp.FSUB)
_OPERATORS: dict[int, str] = {
    **dict.fromkeys(SUMS, "ADD"),
    AtomicBinOp.MIN: "MIN",
    AtomicBinOp.MAX: "MAX",
}
"""The updates that can be held back, as `SumKind` names them."""
_TYPES: dict[Attribute, str] = {i32: "I32", i64: "I64", f32: "F32", f64: "F64"}
_OFTEN_IDLE = (AtomicBinOp.MIN, AtomicBinOp.MAX, AtomicBinOp.AND, AtomicBinOp.OR)


def _is_relaxed(op: llvm.AtomicRMWOp) -> bool:
    return op.ordering.value.data == llvm.AtomicOrdering.MONOTONIC


def _kind_of(op: Operation) -> SumKind | None:
    """For an update whose order among others of its kind is of no account."""
    if not isinstance(op, llvm.AtomicRMWOp) or op.bin_op.value.data not in _OPERATORS:
        return None
    if op.val.type not in _TYPES or not _is_relaxed(op):
        return None
    return SumKind[f"{_OPERATORS[op.bin_op.value.data]}_{_TYPES[op.val.type]}"]


def _is_of_one_gang(place: Place) -> bool:
    is_shared_memory = place.kind is Kind.EXCLUSIVE and isinstance(place.key, str)
    return is_shared_memory or place.kind is Kind.STACK


def _publishes(kernel: llvm.FuncOp) -> bool:
    """
    Whether it has a fence other than a reduction's. Another block then reads the sums, and may do
    so through another argument: programs add to a complex array under the name of a real one.
    """
    fences = [op for op in ops_in(kernel, llvm.CallIntrinsicOp) if ".membar." in op.intrin.data]
    return bool(fences) and not any(marks.TICKET in op.attributes for op in fences)


def mark_atomics(kernel: llvm.FuncOp, symbols: Symbols) -> None:
    """A sum may wait for the end of the launch if the kernel does nothing else with that memory."""
    atomics = [op for op in ops_in(kernel, llvm.AtomicRMWOp) if op.bin_op.value.data in UPDATES]
    if not atomics:
        return
    places, effects = Places(kernel, symbols), Effects(symbols)
    accesses = [access for op in ops_inside(kernel) for access in effects.accesses(op, places)]
    plain = [] if _publishes(kernel) else [x for x in atomics if _kind_of(x) and is_unused(x.res)]
    operators: dict[Operation, str] = {op: _OPERATORS[op.bin_op.value.data] for op in plain}
    sums = {access.op: access for access in accesses if access.op in operators}
    for op in atomics:
        if places.of(op.ptr) and all(map(_is_of_one_gang, places.of(op.ptr))):
            op.attributes[marks.UNCONTESTED] = UnitAttr()
        elif op in sums and not any(
            operators.get(x.op) != operators[op] and sums[op].may_meet(x, places) for x in accesses
        ):
            op.attributes[marks.DEFERRABLE] = UnitAttr()
            add_flags(kernel, KernelFlag.HOLDS_SUMS)


def join_updates(kernel: llvm.FuncOp) -> None:
    """Makes one op of each addition to a reduction's array, which lanes can then do in turn."""
    for store in [op for op in ops_in(kernel, llvm.StoreOp) if marks.UPDATE in op.attributes]:
        step = store.value.owner
        if not isinstance(step, llvm.AddOp | llvm.FAddOp) or not store.value.has_one_use():
            continue
        for old, amount in (step.operands, step.operands[::-1]):
            load = old.owner
            if (
                isinstance(load, llvm.LoadOp)
                and marks.UPDATE in load.attributes
                and old.has_one_use()
            ):
                kind = AtomicBinOp.ADD if isinstance(step, llvm.AddOp) else AtomicBinOp.FADD
                update = atomic_update(Emitter.before(store), kind, store.ptr, amount).owner
                assert isinstance(update, Operation)
                update.attributes[marks.UNCONTESTED] = UnitAttr()
                for op in (store, step, load):
                    erase(op)
                break


@dataclass
class AtomicsLowering(RewritePattern):
    function: llvm.FuncOp
    symbols: Symbols
    table: Record | None = None

    def _hold(self, e: Emitter, op: llvm.AtomicRMWOp) -> None:
        if self.table is None:
            found = self.symbols.call(entry_of(self.function), op, "xcuf_held_sums")
            self.table = Record("xcuf_sums", found.results[0])
        type, size, table = op.val.type, types.size_of(op.val.type), self.table
        kind, address = _kind_of(op), e.create(llvm.PtrToIntOp, [op.ptr], i64)
        assert kind is not None
        subtracts = op.bin_op.value.data in (AtomicBinOp.SUB, AtomicBinOp.FSUB)
        amount = updated(e, op, e.const(-0.0, type)) if subtracts else op.val
        offset = e.and_(address, SUM_LINES * SUM_LINE_BYTES - 1)
        key = e.or_(e.and_(address, -SUM_LINE_BYTES + size - 1), kind << SUM_KIND_SHIFT)
        is_held = e.compare("eq", table.get(e, "keys", e.divmod(offset, SUM_LINE_BYTES)[0]), key)
        with e.if_(is_held):
            place = e.offset(table.place(e, "lines")[0], offset)
            e.store(updated(e, op, e.load(type, place)), place)
        with e.if_(e.not_(is_held)):
            bits = reinterpret(e, amount, IntegerType(8 * size))
            self.symbols.call(e, op, "xcuf_hold_sum", op.ptr, kind, bits)

    @rewrites
    def match_and_rewrite(self, op: llvm.AtomicRMWOp, rewriter: PatternRewriter) -> None:
        e = Emitter.before(op)
        if marks.UNCONTESTED in op.attributes:
            e.store(updated(e, op, old := e.load(op.val.type, op.ptr)), op.ptr)
            replace(rewriter, op, old)
        elif marks.DEFERRABLE in op.attributes:
            self._hold(e, op)
            replace(rewriter, op, e.undefined(op.val.type))
        elif op.bin_op.value.data in _OFTEN_IDLE and _is_relaxed(op):
            old = atomic_load(e, op.val.type, op.ptr)
            is_idle = e.compare("eq", updated(e, op, old), old)
            replace(rewriter, op, e.choose(is_idle, lambda: old, lambda: e.value(op.clone())))
