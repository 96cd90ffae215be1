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
from xcuf.runtime.abi import SUM_LINE_BYTES, SUM_LINES, KernelFlag, SumKind
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.patterns import rewrites
from xcuf.transforms.builders.rewriting import erase, replace
from xcuf.transforms.builders.symbols import Record, Symbols
from xcuf.transforms.device.atomics import UPDATES, atomic_update, reinterpret, updated
from xcuf.transforms.schedule.common import add_flags, entry_of
from xcuf.transforms.schedule.cpu.lockstep.accesses import Effects
from xcuf.transforms.schedule.cpu.lockstep.places import Kind, Place, Places
from xcuf.transforms.schedule.cpu.variables import is_unused

_SUMS = (AtomicBinOp.ADD, AtomicBinOp.SUB, AtomicBinOp.FADD, AtomicBinOp.FSUB)
_KINDS: dict[Attribute, SumKind] = dict(zip((i32, i64, f32, f64), SumKind, strict=True))


def _is_plain_sum(op: Operation) -> bool:
    return (
        isinstance(op, llvm.AtomicRMWOp)
        and op.bin_op.value.data in _SUMS
        and op.ordering.value.data == llvm.AtomicOrdering.MONOTONIC
        and op.val.type in _KINDS
        and is_unused(op.res)
    )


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
    sums = {} if _publishes(kernel) else {x.op: x for x in accesses if _is_plain_sum(x.op)}
    others = [access for access in accesses if access.op not in sums]
    for op in atomics:
        if places.of(op.ptr) and all(map(_is_of_one_gang, places.of(op.ptr))):
            op.attributes[marks.UNCONTESTED] = UnitAttr()
        elif op in sums and not any(sums[op].may_meet(other, places) for other in others):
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
        zero = e.const(-0.0, type)
        amount, address = updated(e, op, zero), e.create(llvm.PtrToIntOp, [op.ptr], i64)
        offset = e.and_(address, SUM_LINES * SUM_LINE_BYTES - 1)
        key = e.or_(e.and_(address, -SUM_LINE_BYTES + size - 1), _KINDS[type])
        is_held = e.compare("eq", table.get(e, "keys", e.divmod(offset, SUM_LINE_BYTES)[0]), key)
        with e.if_(is_held):
            place = e.offset(table.place(e, "lines")[0], offset)
            e.store(updated(e, op, e.load(type, place)), place)
        with e.if_(e.not_(is_held)):
            bits = reinterpret(e, amount, IntegerType(8 * size))
            self.symbols.call(e, op, "xcuf_hold_sum", table.address, op.ptr, _KINDS[type], bits)

    @rewrites
    def match_and_rewrite(self, op: llvm.AtomicRMWOp, rewriter: PatternRewriter) -> None:
        e = Emitter.before(op)
        if marks.UNCONTESTED in op.attributes:
            e.store(updated(e, op, old := e.load(op.val.type, op.ptr)), op.ptr)
            replace(rewriter, op, old)
        elif marks.DEFERRABLE in op.attributes:
            self._hold(e, op)
            replace(rewriter, op, e.undefined(op.val.type))
