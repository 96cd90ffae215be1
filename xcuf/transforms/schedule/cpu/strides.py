"""Which loops are better outside the loop over lanes."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Self

from xdsl.dialects.builtin import AnyFloat
from xdsl.ir import Block, Operation, SSAValue

from xcuf.analysis.structure import constant_int, ops_in, users
from xcuf.dialects import llvm
from xcuf.transforms.schedule.cpu.flow import Flow
from xcuf.transforms.schedule.cpu.lockstep.places import steps_of
from xcuf.transforms.schedule.cpu.variables import is_variable
from xcuf.transforms.schedule.pointers import base_of

_WIDEST_ELEMENT = 16
_WIDEST_RECORD = 32
UNROLLED_TRIPS = 8
_LONG_LOOP = 1000


def is_along(stride: int | None) -> bool:
    return stride is not None and 0 < abs(stride) <= _WIDEST_ELEMENT


def is_across(stride: int | None) -> bool:
    return stride is None or abs(stride) > _WIDEST_RECORD


def linear_terms(op: Operation, known: Mapping[SSAValue, int]) -> list[tuple[SSAValue, int | None]]:
    """The operands that a result grows with evenly, and their factors if they are known."""
    match op:
        case llvm.AddOp() | llvm.SubOp():
            return [(op.lhs, 1), (op.rhs, 1 if isinstance(op, llvm.AddOp) else -1)]
        case llvm.MulOp():
            pairs = (op.lhs, op.rhs), (op.rhs, op.lhs)
            return [(a, known.get(b, constant_int(b))) for a, b in pairs]
        case llvm.SExtOp():
            return [(op.arg, 1)]
        case llvm.GEPOp():
            return [(op.ptr, 1), *steps_of(op)[1]]
        case _:
            return []


def is_short(header: Block) -> bool:
    """Whether LLVM will unroll a loop in full."""
    end = header.last_op
    test = end.cond.owner if isinstance(end, llvm.CondBrOp) else None
    return isinstance(test, llvm.ICmpOp) and 1 < (constant_int(test.rhs) or 0) <= UNROLLED_TRIPS


def _alike(a: SSAValue, b: SSAValue) -> bool:
    x, y = a.owner, b.owner
    if a is b or isinstance(x, Block | llvm.AllocaOp) or isinstance(y, Block):
        return a is b
    is_same_step = x.name == y.name and x.properties == y.properties
    return is_same_step and all(map(_alike, x.operands, y.operands))


def reads_around_its_stores(loop: Operation) -> bool:
    """As a red-black sweep does. LLVM does not know that the iterations are independent."""
    computed = [
        op for op in ops_in(loop, llvm.StoreOp) if not isinstance(op.value.owner, llvm.LoadOp)
    ]
    stores = {base_of(op.ptr): op for op in computed}
    return any(
        not isinstance(base.owner, llvm.AllocaOp) and not _alike(load.ptr, stores[base].ptr)
        for load in ops_in(loop, llvm.LoadOp)
        if (base := base_of(load.ptr)) in stores
    )


def waits_for_itself(loop: Collection[Block]) -> bool:
    """Whether a loop computes each real of an array from another that it may just have stored."""
    for store in [op for block in loop for op in block.ops if isinstance(op, llvm.StoreOp)]:
        sources, array = [store.value], base_of(store.ptr)
        for op in (value.owner for value in sources if isinstance(value.type, AnyFloat)):
            if isinstance(op, llvm.LoadOp):
                if base_of(op.ptr) is array and not _alike(op.ptr, store.ptr):
                    return True
            elif not isinstance(op, Block):
                sources += [value for value in op.operands if value not in sources]
    return False


def has_recurrence(flow: Flow) -> bool:
    """
    Whether a loop reads an array that it writes. It then waits for its stores, unless cut. Code
    with a long loop has other work meanwhile, and LLVM would seldom vectorise the pieces.
    """
    loops = [[op for block in body for op in block.ops] for body in flow.loops.values()]
    if any(len(ops) > _LONG_LOOP for ops in loops):
        return False
    for ops in loops:
        written = {base_of(op.ptr) for op in ops if isinstance(op, llvm.StoreOp)}
        read = {base_of(op.ptr) for op in ops if isinstance(op, llvm.LoadOp)}
        if any(not isinstance(base.owner, llvm.AllocaOp) for base in written & read):
            return True
    return False


@dataclass
class Strides:
    """By how much values differ between neighbouring lanes."""

    known: Mapping[SSAValue, int]
    varying: Collection[SSAValue]
    variables: Collection[SSAValue]
    usual: Mapping[SSAValue, int]
    """The arguments that are constants when arrays are contiguous."""

    @classmethod
    def along(cls, index: SSAValue, loop: Operation, usual: Mapping[SSAValue, int]) -> Self:
        """Between the iterations of one dimension of a loop."""
        variables = {op.res for op in ops_in(loop, llvm.AllocaOp) if is_variable(op)}
        varying, pending = {index}, [index]
        for op in (user for value in pending for user in users(value)):
            stored = [op.ptr] if isinstance(op, llvm.StoreOp) and op.ptr in variables else []
            passed = [value for target in op.successors for value in target.args]
            pending += (new := {*op.results, *stored, *passed} - varying)
            varying |= new
        return cls({index: 1}, varying, variables, usual)

    def _scaled(self, value: SSAValue, factor: int | None, depth: int) -> int | None:
        stride = self.of(value, depth)
        return 0 if stride == 0 else None if stride is None or factor is None else stride * factor

    def _terms(self, value: SSAValue) -> list[tuple[SSAValue, int | None]] | None:
        match op := value.owner:
            case llvm.ZExtOp() | llvm.TruncOp():
                return [(op.arg, 1)]
            case llvm.LoadOp() if op.ptr in self.variables:
                stores = [x for x in users(op.ptr) if isinstance(x, llvm.StoreOp)]
                return [(stores[0].value, 1)] if len(stores) == 1 else None
            case Block():
                return None
            case _:
                return linear_terms(op, self.usual) or None

    def of(self, value: SSAValue, depth: int = 24) -> int | None:
        if value in self.known or value not in self.varying:
            return self.known.get(value, 0)
        if not depth or (terms := self._terms(value)) is None:
            return None
        strides = [self._scaled(term, factor, depth - 1) for term, factor in terms]
        return None if None in strides else sum(filter(None, strides))

    def favour_lanes(self, loop: Sequence[Block]) -> bool:
        """Whether a loop's accesses run along the lanes, and it is too long for LLVM to unroll."""
        if is_short(loop[0]):
            return False
        strides = [
            self.of(op.ptr)
            for block in loop
            for op in block.ops
            if isinstance(op, llvm.LoadOp | llvm.StoreOp) and op.ptr not in self.variables
        ]
        return sum(map(is_along, strides)) >= 2 * sum(map(is_across, strides))
