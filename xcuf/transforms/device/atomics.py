"""Atomic updates and critical sections."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import (
    AnyFloat,
    BytesAttr,
    IntegerAttr,
    IntegerType,
    UnrealizedConversionCastOp,
    f32,
    f64,
    i32,
    i64,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern
from xdsl.utils.hints import isa

from xcuf.analysis import types
from xcuf.analysis.reductions import Operator, update_step
from xcuf.analysis.structure import is_defined_in, is_terminator
from xcuf.dialects import llvm, offload
from xcuf.dialects.llvm import AtomicBinOp, AtomicOrdering
from xcuf.transforms.builders.emitter import Emitter, type_of
from xcuf.transforms.builders.patterns import rewrites
from xcuf.transforms.builders.rewriting import evaluate, inline_region, move, replace
from xcuf.transforms.builders.symbols import Symbols

RELAXED = AtomicOrdering.MONOTONIC
_ADDRESS_LOCKS = 509
ON_INTEGERS = {
    Operator.ADD: AtomicBinOp.ADD,
    Operator.MAX: AtomicBinOp.MAX,
    Operator.MIN: AtomicBinOp.MIN,
    Operator.IAND: AtomicBinOp.AND,
    Operator.IOR: AtomicBinOp.OR,
    Operator.IEOR: AtomicBinOp.XOR,
}
UPDATES: dict[int, type[Operation] | str] = {
    AtomicBinOp.ADD: llvm.AddOp,
    AtomicBinOp.SUB: llvm.SubOp,
    AtomicBinOp.FADD: llvm.FAddOp,
    AtomicBinOp.FSUB: llvm.FSubOp,
    AtomicBinOp.AND: llvm.AndOp,
    AtomicBinOp.OR: llvm.OrOp,
    AtomicBinOp.XOR: llvm.XOrOp,
    AtomicBinOp.MAX: "llvm.smax",
    AtomicBinOp.MIN: "llvm.smin",
}


def updated(
    e: Emitter, op: llvm.AtomicRMWOp, old: SSAValue, amount: SSAValue | None = None
) -> SSAValue:
    """What one of `UPDATES` stores, by default for its own amount."""
    kind, amount = UPDATES[op.bin_op.value.data], op.val if amount is None else amount
    return e.apply(kind, old, amount) if isinstance(kind, str) else e.wrapping(kind, old, amount)


def atomic_update(e: Emitter, kind: AtomicBinOp, address: SSAValue, value: SSAValue) -> SSAValue:
    properties: dict[str, Attribute] = {
        "bin_op": IntegerAttr(int(kind), 64),
        "ordering": IntegerAttr(int(RELAXED), 64),
    }
    return e.create(llvm.AtomicRMWOp, [address, value], type_of(value), properties)


def atomic_load(e: Emitter, type: Attribute, address: SSAValue) -> SSAValue:
    return e.value(llvm.LoadOp(address, type, types.size_of(type), RELAXED))


def reinterpret(e: Emitter, value: SSAValue, type: Attribute) -> SSAValue:
    """The same bits as another type."""
    source, target = type_of(value), types.llvm_type(type)
    if source == target:
        return value
    if isa(source, IntegerType | AnyFloat) and isa(target, IntegerType | AnyFloat):
        return e.create(llvm.BitcastOp, [value], target)
    cell = e.alloca(max(source, target, key=types.size_of))
    e.store(value, cell)
    return e.load(target, cell)


def _typed(e: Emitter, value: SSAValue, type: Attribute) -> SSAValue:
    """A lowered value under its Fortran type again, for code that is yet to be lowered."""
    return value if value.type == type else e.value(UnrealizedConversionCastOp.get([value], [type]))


def _instruction(e: Emitter, op: offload.AtomicOp) -> tuple[AtomicBinOp, SSAValue] | None:
    """The hardware's operation, and its operand, if there is one for this update."""
    block = op.update.block
    old, new = block.args[0], block.ops.last.operands[0] if block.ops.last else None
    step = update_step(old)
    if step is None or step[0] is not new or step[1] is None:
        return None
    update = step[0].owner
    assert isinstance(update, Operation)
    other = next(v for v in reversed(update.operands) if v is not old)
    if is_defined_in(other, op):
        return None
    subtracts = "sub" in update.name
    if old.type in (f32, f64) and step[1] is Operator.ADD:
        return AtomicBinOp.FADD, e.create(llvm.FNegOp, [other], old.type) if subtracts else other
    if isa(old.type, IntegerType) and step[1] in ON_INTEGERS:
        return AtomicBinOp.SUB if subtracts else ON_INTEGERS[step[1]], other
    return None


def _hoist_operands(op: offload.AtomicOp) -> None:
    """What does not depend on the old value is computed once."""
    e = Emitter.before(op)
    for inner in list(op.update.block.ops):
        if not (
            is_terminator(inner)
            or inner.regions
            or any(is_defined_in(v, op) for v in inner.operands)
        ):
            move(inner, e)


@dataclass
class Locks:
    symbols: Symbols

    def _declare(self, e: Emitter, name: str, count: int, op: Operation) -> SSAValue:
        if name not in self.symbols.table:
            zeros = bytes(count * types.size_of(i32))
            type, value = types.bytes_type(len(zeros)), BytesAttr(zeros)
            self.symbols.add(llvm.GlobalOp(type, name, "linkonce", value=value, alignment=4), op)
        return e.address_of(name)

    def named(self, e: Emitter, name: str, op: Operation) -> SSAValue:
        return self._declare(e, f"xcuf_lock_{name}", 1, op)

    def guarding(self, e: Emitter, address: SSAValue, op: Operation) -> SSAValue:
        """Neighbouring elements have different locks."""
        number = e.divmod(e.create(llvm.PtrToIntOp, [address], i64), _ADDRESS_LOCKS)[1]
        return e.element(self._declare(e, "xcuf_address_locks", _ADDRESS_LOCKS, op), i32, number)

    def acquire(self, e: Emitter, lock: SSAValue) -> SSAValue:
        def attempt() -> tuple[SSAValue, Sequence[SSAValue]]:
            return e.compare("ne", atomic_update(e, AtomicBinOp.XCHG, lock, e.const(1, i32)), 0), []

        e.while_([], attempt)
        e.fence()
        return lock

    def release(self, e: Emitter, lock: SSAValue) -> None:
        e.fence()
        atomic_update(e, AtomicBinOp.XCHG, lock, e.const(0, i32))


@dataclass
class AtomicLowering(RewritePattern):
    """
    One instruction if there is one, else a compare-and-swap loop, else a lock. LLVM would update a
    byte or two through the word around them, which may end outside the array.
    """

    locks: Locks

    @rewrites
    def match_and_rewrite(self, op: offload.AtomicOp, rewriter: PatternRewriter) -> None:
        _hoist_operands(op)
        e, type = Emitter.before(op), op.old.type
        if types.size_of(type) not in (4, 8):
            lock = self.locks.acquire(e, self.locks.guarding(e, op.address, op))
            old = _typed(e, e.load(types.llvm_type(type), op.address), type)
            new = evaluate(e, op.update, old)
            e.store(new, op.address)
            self.locks.release(e, lock)
        else:
            old = _typed(e, self._exchange(e, op), type)
            new = evaluate(e, op.update, old)
        replace(rewriter, op, old, new)

    def _exchange(self, e: Emitter, op: offload.AtomicOp) -> SSAValue:
        type, block = op.old.type, op.update.block
        bits = IntegerType(8 * types.size_of(type))
        assert block.last_op is not None
        if (new := block.last_op.operands[0]) is block.args[0]:
            return reinterpret(e, atomic_load(e, bits, op.address), type)
        if not is_defined_in(new, op):
            old = atomic_update(e, AtomicBinOp.XCHG, op.address, reinterpret(e, new, bits))
            return reinterpret(e, old, type)
        if (instruction := _instruction(e, op)) is not None:
            return atomic_update(e, instruction[0], op.address, instruction[1])

        def attempt(expected: SSAValue) -> tuple[SSAValue, Sequence[SSAValue]]:
            updated = evaluate(e, op.update, _typed(e, reinterpret(e, expected, type), type))
            wanted = reinterpret(e, updated, bits)

            def swap() -> SSAValue:
                exchange = llvm.AtomicCmpXchgOp(op.address, expected, wanted, RELAXED, RELAXED)
                return e.extract(e.value(exchange), 0)

            # A minimum or a maximum seldom changes, and reading is far cheaper.
            found = e.choose(e.compare("ne", wanted, expected), swap, lambda: expected)
            return e.compare("ne", found, expected), [found]

        return reinterpret(e, e.while_([atomic_load(e, bits, op.address)], attempt)[0], type)


@dataclass
class CriticalLowering(RewritePattern):
    """Every GPU since Volta lets the thread that holds a lock go on while its warp waits."""

    locks: Locks

    @rewrites
    def match_and_rewrite(self, op: offload.CriticalOp, rewriter: PatternRewriter) -> None:
        e = Emitter.before(op)
        lock = self.locks.acquire(e, self.locks.named(e, op.lock.data, op))
        inline_region(e, op.body)
        self.locks.release(e, lock)
        rewriter.erase(op)


def patterns(symbols: Symbols) -> list[RewritePattern]:
    return [AtomicLowering(Locks(symbols)), CriticalLowering(Locks(symbols))]
