"""Whether lanes are faster than one iteration after another. The unit is a scalar operation."""

from xdsl.dialects.builtin import f32
from xdsl.ir import Block, Operation, SSAValue

from xcuf.analysis.calls import VECTOR_MATH, callee_of
from xcuf.analysis.structure import ops_in, users
from xcuf.analysis.types import size_of
from xcuf.dialects import llvm
from xcuf.dialects.offload import marks
from xcuf.transforms.schedule.cpu.strides import is_short
from xcuf.transforms.schedule.cpu.variables import may_trap
from xcuf.transforms.schedule.cpu.vectors.aggregates import accessed_type
from xcuf.transforms.schedule.cpu.vectors.kinds import elementwise_intrinsic, is_elementwise
from xcuf.transforms.schedule.cpu.vectors.memory import elements_apart
from xcuf.transforms.schedule.cpu.vectors.plan import Plan, Spread
from xcuf.transforms.schedule.cpu.vectors.updates import (
    adds_to_one_place,
    sums_along_array,
    updates_a_run,
)
from xcuf.transforms.schedule.pointers import base_of

LEAST_GAIN = 1.2
_FEW_OPS, _SOME_OPS = 48, 100
_LIGHT = 24
_TRIPS = 8
_SHARE = 1 / 6
"""Of an operation on vectors, for each lane."""
_DIVISION, _CALL, _BRANCH, _UPDATE, _ALONE, _FOLD = 10, 30, 4, 3, 4, 16
_ACCESS, _JUMP, _GATHER, _SCATTER = 1.5, 8, 5, 10
_OFTEN_NEIGHBOURS = 0.4
_IDLING = 1.5
"""The factor for a loop that lanes leave at different times."""


def _is_looked_up(plan: Plan, address: SSAValue) -> bool:
    """Whether a subscript comes from an array of the program's."""
    pending = [address]
    for value in pending:
        op = value.owner
        if isinstance(op, Block) or plan.shape(value) is not Spread.IRREGULAR:
            continue
        sources = op.operands[isinstance(op, llvm.SelectOp) :]
        if isinstance(op, llvm.LoadOp) and op.ptr in plan.body.variables:
            sources = [store.value for store in users(op.ptr) if isinstance(store, llvm.StoreOp)]
        elif isinstance(op, llvm.LoadOp) and not isinstance(base_of(op.ptr).owner, llvm.AllocaOp):
            return True
        pending += [source for source in sources if source not in pending]
    return False


def _chooses_element(plan: Plan, block: Block) -> bool:
    """Whether each arm of a branch reads one element of an array, as in CSHIFT."""
    if not isinstance(branch := block.last_op, llvm.CondBrOp) or not plan.diverges(block):
        return False
    first, second = (
        [base_of(op.ptr) for op in ops_in(arm, llvm.LoadOp) if op.ptr not in plan.body.variables]
        for arm in branch.successors
    )
    are_arms = all(len(arm.predecessors()) == 1 for arm in branch.successors)
    return are_arms and len(first) == 1 and first == second


def beats_llvm(plan: Plan) -> bool:
    """
    For a body that branches. LLVM would gather elements that are often side by side, as behind a
    clamp, and would end each row of a sum with scalar code.
    """
    if any(_chooses_element(plan, block) for block in plan.order):
        return True
    accesses = ops_in(plan.body.code, (llvm.LoadOp, llvm.StoreOp))
    irregular = [op.ptr for op in accesses if plan.shape(op.ptr) is Spread.IRREGULAR]
    is_looked_up = any(_is_looked_up(plan, address) for address in irregular)
    return bool(irregular or plan.lasting) and not is_looked_up


def _access(plan: Plan, op: llvm.LoadOp | llvm.StoreOp) -> float:
    shape = plan.shape(op.ptr)
    if apart := elements_apart(shape, accessed_type(op)):
        return _SHARE * (1 if apart == 1 else 2 * abs(apart))
    cost = _GATHER if isinstance(op, llvm.LoadOp) else _SCATTER
    is_computed = shape is Spread.IRREGULAR and not _is_looked_up(plan, op.ptr)
    return cost * (_OFTEN_NEIGHBOURS if is_computed else 1)


def _jumps_when_alone(plan: Plan, op: llvm.LoadOp | llvm.StoreOp) -> bool:
    """If neighbouring lanes have neighbouring elements, one lane's loop goes from line to line."""
    loops = plan.body.flow.nest.get(op.parent, ()) if op.parent else ()
    is_repeated = not all(map(is_short, loops))
    is_local = isinstance(base_of(op.ptr).owner, llvm.AllocaOp)
    return is_repeated and not is_local and plan.shape(op.ptr) == size_of(accessed_type(op))


def _costs(plan: Plan, op: Operation) -> tuple[float, float]:
    """For an iteration by itself, and for a lane."""
    if isinstance(op, llvm.LoadOp | llvm.StoreOp):
        if op.ptr in plan.body.variables:
            return 0, 0
        if plan.shape(op.ptr) == 0:
            return _ACCESS, _SHARE
        return _JUMP if _jumps_when_alone(plan, op) else _ACCESS, _access(plan, op)
    if isinstance(op, llvm.CondBrOp):
        return _BRANCH if plan.shape(op.cond) != 0 else 1, 2 * _SHARE
    if all(plan.shape(result) is not Spread.IRREGULAR for result in op.results):
        return 0, 0  # mostly subscripts, which cost little once LLVM has seen to them
    if isinstance(op, llvm.AtomicRMWOp) and adds_to_one_place(plan, op):
        return _UPDATE, (_UPDATE + _FOLD) * _SHARE
    if isinstance(op, llvm.AtomicRMWOp) and updates_a_run(plan, op):
        return _UPDATE, _UPDATE * _SHARE
    if marks.UNCONTESTED in op.attributes or marks.DEFERRABLE in op.attributes:
        return _UPDATE, _UPDATE + _ALONE
    if callee_of(op) in VECTOR_MATH:
        return _CALL, _CALL * _SHARE
    if not is_elementwise(op):
        return _CALL, _CALL + _ALONE
    if isinstance(op, llvm.GEPOp | llvm.SExtOp):
        return 0, _SHARE  # part of a scalar's address
    is_slow = isinstance(op, llvm.FDivOp | llvm.SDivOp | llvm.SRemOp)
    cost = _DIVISION if is_slow or elementwise_intrinsic(op) == "llvm.sqrt" else 1
    return cost, cost * _SHARE


def gain(plan: Plan) -> float:
    """How many times as fast the lanes are likely to be."""
    flow, alone, together = plan.body.flow, 1.0, 1.0
    uneven = {
        header
        for header, body in flow.loops.items()
        if any(plan.diverges(b) and b.last_op and {*b.last_op.successors} - body for b in body)
    }

    vectors = {h for h, body in flow.loops.items() if sums_along_array(body)}

    def weights(block: Block) -> tuple[float, float]:
        repeats = _TRIPS ** len(nest := flow.nest[block])
        scalar = _SHARE if vectors.intersection(nest) else 1
        return repeats * scalar, repeats * (_IDLING if uneven.intersection(nest) else 1)

    parts = [(plan.body.prologue_ops, (1, 1)), *((list(b.ops), weights(b)) for b in plan.order)]
    for ops, (scalar, vector) in parts:
        costs = [_costs(plan, op) for op in ops]
        alone += scalar * sum(cost for cost, _ in costs)
        together += vector * sum(cost for _, cost in costs)
    return alone / together


def _work(plan: Plan) -> int:
    ops = [op for block in plan.order for op in block.ops]
    variables = plan.body.variables
    return sum(
        plan.shape(op.results[0]) is Spread.IRREGULAR and variables.isdisjoint(op.operands)
        for op in ops
        if op.results
    )


def may_run_idle(plan: Plan, block: Block) -> bool:
    """
    Whether a block is harmless with an empty mask, and cheaper than the test for one. An access is
    not: it is very slow where no page is mapped, whatever its mask.
    """

    def is_harmless(op: Operation) -> bool:
        if not isinstance(op, llvm.LoadOp | llvm.StoreOp):
            return is_elementwise(op) and not may_trap(op)
        return op.ptr in plan.body.variables

    *ops, end = block.ops
    if not isinstance(end, llvm.BrOp) or plan.rank[end.successor] <= plan.rank[block]:
        return False
    return all(map(is_harmless, ops)) and sum(_costs(plan, op)[0] for op in ops) <= _LIGHT


def is_small(plan: Plan) -> bool:
    return _work(plan) <= _SOME_OPS


def _strides_over_grid(plan: Plan) -> bool:
    """Whether consecutive lanes jump through memory together, in a loop with little else to do."""
    ops = [op for block in plan.order for op in block.ops]
    addresses = [plan.shape(op.ptr) for op in ops if isinstance(op, llvm.LoadOp | llvm.StoreOp)]
    tests = [op for header in plan.body.flow.loops for op in ops_in(header, llvm.ICmpOp)]
    return (
        any(plan.shape(test.lhs) == 1 for test in tests)
        and all(isinstance(shape, int) for shape in addresses)
        and not any(isinstance(op, llvm.CallOp) for op in ops)
        and _work(plan) <= _FEW_OPS // 2
    )


def _is_narrow_sum(plan: Plan) -> bool:
    """Whether there is little but sums in single precision, which fill half as many registers."""
    reals = [op.res for op in ops_in(plan.body.code, (llvm.FAddOp, llvm.FSubOp, llvm.FMulOp))]
    return bool(reals) and all(x.type == f32 for x in reals) and _work(plan) <= _FEW_OPS // 4


def wider_groups(plan: Plan) -> list[int]:
    """
    Loops and sums with little to do wait for results, which more lanes make up for. Memory is slow
    unless it is read several hundred bytes at a time.
    """
    waits = bool(plan.body.flow.loops or plan.lasting)
    if not waits or plan.body.arrays or _work(plan) > _FEW_OPS:
        return []
    if _strides_over_grid(plan):
        return [8 * plan.width, 2 * plan.width]
    return [4 * plan.width, 2 * plan.width][not _is_narrow_sum(plan) :]
