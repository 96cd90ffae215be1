"""Which ops have a form for vectors, and which can at least be done lane by lane."""

from collections.abc import Collection

from xdsl.dialects.builtin import i1, i32
from xdsl.ir import Operation, SSAValue

from xcuf.analysis.structure import has_loops, is_pure, ops_in, ops_inside, users
from xcuf.dialects import llvm, offload
from xcuf.dialects.llvm import AtomicBinOp
from xcuf.transforms.schedule.cpu.strides import Strides, is_across
from xcuf.transforms.schedule.cpu.variables import may_trap
from xcuf.transforms.schedule.cpu.vectors.aggregates import is_aggregate
from xcuf.transforms.schedule.pointers import has_effect, written_address

# fmt: off
_INTRINSICS = {
    "abs", "bitreverse", "bswap", "ceil", "copysign", "ctlz", "ctpop", "cttz", "fabs", "floor",
    "fma", "fmuladd", "fptosi.sat", "fshl", "fshr", "maximum", "maximumnum", "maxnum", "minimum",
    "minimumnum", "minnum", "nearbyint", "rint", "round", "roundeven", "smax", "smin", "sqrt",
    "trunc", "umax", "umin",
}
# fmt: on
_NOT_FOR_VECTORS = (llvm.ExtractValueOp, llvm.InsertValueOp, llvm.AddrSpaceCastOp)


def _intrinsic(op: Operation) -> str | None:
    if isinstance(op, llvm.CallIntrinsicOp):
        return op.intrin.data.removeprefix("llvm.")
    return op.name.removeprefix("llvm.intr.") if op.name.startswith("llvm.intr.") else None


def elementwise_intrinsic(op: Operation) -> str | None:
    return f"llvm.{name}" if (name := _intrinsic(op)) in _INTRINSICS else None


def is_elementwise(op: Operation) -> bool:
    if may_trap(op):
        return isinstance(op, llvm.SDivOp | llvm.SRemOp) and op.res.type == i32
    if _intrinsic(op) is not None and not isinstance(op, llvm.IsFPClassOp):
        return elementwise_intrinsic(op) is not None
    return is_pure(op) and not isinstance(op, _NOT_FOR_VECTORS)


def may_wait(op: Operation) -> bool:
    """Whether the op may be part of a lock, or of another way to wait for a thread."""
    if isinstance(op, llvm.AtomicRMWOp):
        return op.bin_op.value.data == AtomicBinOp.XCHG
    if isinstance(op, offload.FailOp) or written_address(op) is not None:
        return False
    name = _intrinsic(op) or ""
    is_cooperation = name.startswith("nvvm.") and ".membar." not in name and not is_pure(op)
    return is_cooperation or has_effect(op, set())


def defeats_llvm(
    loop: offload.LoopOp, accumulators: Collection[SSAValue], strides: Strides
) -> bool:
    """Whether LLVM's vectoriser is likely to give up on a flat loop, or make slow code of it."""
    ops, blocks = ops_inside(loop), list(loop.body.blocks)
    sums = [op.results[0] for op in ops if isinstance(op, llvm.LoadOp) and op.ptr in accumulators]
    compares = (op for sum in sums for op in users(sum) if isinstance(op, llvm.FCmpOp))
    divides = len(blocks) == 1 and any(
        op.rhs in strides.varying for op in ops_in(loop, llvm.FDivOp)
    )
    return (
        any(isinstance(op, llvm.CallOp | llvm.AtomicRMWOp) for op in ops)
        or any(may_trap(op) and op.results[0] in strides.varying for op in ops)
        or (divides and any(is_across(strides.of(op.ptr)) for op in ops_in(loop, llvm.LoadOp)))
        or has_loops(blocks)
        or any(users(op.res) for op in compares)
    )


def has_lane_form(op: Operation) -> bool:
    """For an op whose operands or results differ between lanes."""
    types = [*op.operand_types, *op.result_types]
    if any(map(is_aggregate, types)):
        return False
    if isinstance(op, llvm.StoreOp):
        return i1 not in types  # a vector of them would be stored as bits
    return is_elementwise(op) or written_address(op) is not None or i1 not in types
