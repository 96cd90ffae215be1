"""The atomic updates that lanes need not make one after another."""

from collections.abc import Collection

from xdsl.ir import Block, SSAValue

from xcuf.dialects import llvm
from xcuf.dialects.offload import marks
from xcuf.transforms.schedule.cpu.atomics import SUMS
from xcuf.transforms.schedule.cpu.strides import Strides, is_along
from xcuf.transforms.schedule.cpu.vectors.memory import elements_apart
from xcuf.transforms.schedule.cpu.vectors.plan import Plan


def adds_to_one_place(plan: Plan, op: llvm.AtomicRMWOp) -> bool:
    """Whether the lanes' amounts can be summed first, since nothing sees the steps between."""
    return (
        op.bin_op.value.data in SUMS
        and (marks.UNCONTESTED in op.attributes or marks.DEFERRABLE in op.attributes)
        and plan.shape(op.ptr) == 0
        and op.res.first_use is None
    )


def updates_a_run(plan: Plan, op: llvm.AtomicRMWOp) -> bool:
    """Whether each lane has an element of its own, close to the next lane's."""
    is_run = elements_apart(plan.shape(op.ptr), op.val.type) is not None
    return is_run and marks.UNCONTESTED in op.attributes


def sums_along_array(loop: Collection[Block]) -> bool:
    """Whether a straight loop adds to each element of an array in turn, as LLVM does in vectors."""
    ops = [op for block in loop for op in block.ops]
    if sum(isinstance(op, llvm.CondBrOp) for op in ops) > 1:
        return False
    counters = {op.ptr for op in ops if isinstance(op, llvm.StoreOp)}
    counts = [op.results[0] for op in ops if isinstance(op, llvm.LoadOp) and op.ptr in counters]
    varying: set[SSAValue] = set(counts)
    for op in ops:
        varying.update(() if varying.isdisjoint(op.operands) else op.results)
    strides = Strides(dict.fromkeys(counts, 1), varying, (), {})
    updates = [op for op in ops if isinstance(op, llvm.AtomicRMWOp)]
    return bool(updates) and all(
        marks.UNCONTESTED in op.attributes and is_along(strides.of(op.ptr)) for op in updates
    )
