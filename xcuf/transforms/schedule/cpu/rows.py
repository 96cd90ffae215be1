"""The last dimension of a directive's loop, as masked vector lanes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from xdsl.dialects import scf
from xdsl.dialects.builtin import i64
from xdsl.ir import Block, SSAValue

from xcuf.analysis.structure import enclosing, is_inside, ops_in
from xcuf.dialects import llvm, offload
from xcuf.dialects.offload import marks
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.rewriting import erase, inline_region, move
from xcuf.transforms.builders.symbols import Record, Symbols
from xcuf.transforms.schedule.cpu.entries import usual_arguments
from xcuf.transforms.schedule.cpu.lanes import thread_privates
from xcuf.transforms.schedule.cpu.strides import Strides, reads_around_its_stores
from xcuf.transforms.schedule.cpu.vectors.cost import beats_llvm
from xcuf.transforms.schedule.cpu.vectors.kinds import defeats_llvm
from xcuf.transforms.schedule.cpu.vectors.plan import Plan
from xcuf.transforms.schedule.cpu.vectors.sums import Sum
from xcuf.transforms.schedule.cpu.vectors.widening import Widening
from xcuf.transforms.schedule.pointers import Touch, base_of, touches


@dataclass(frozen=True)
class VectorRow:
    loop: offload.LoopOp
    widening: Widening
    plan: Plan

    @property
    def width(self) -> int:
        return self.plan.width

    def run(
        self, e: Emitter, outer: Sequence[SSAValue], start: SSAValue, stop: SSAValue, gang: Record
    ) -> None:
        for index, value in zip(self.loop.indices, outer, strict=False):
            index.replace_all_uses_with(value)
        move(row := self.widening.loop, e)
        row.operands[0], row.operands[1] = start, stop
        self.widening.add_lanes(self.plan, gang)


def _can_be_copied(accumulator: SSAValue, rule: Sum | None, loop: offload.LoopOp) -> bool:
    """Whether each lane can have its own, or else the loop does not reach it."""
    return all(
        touch is not Touch.ESCAPE
        and (not is_inside(op, loop) or (rule is not None and accumulator in op.operands))
        for op, touch in touches(accumulator, set())
        if marks.UNCONTESTED not in op.attributes
    )


def _shares_scratch(plan: Plan) -> bool:
    """Whether iterations keep values of their own in one place, which works only one at a time."""
    scope, own = plan.body.scope, plan.body.variables
    stores = [op for op in ops_in(scope, llvm.StoreOp) if op.ptr not in own]
    written = {base_of(op.ptr) for op in stores if plan.shape(op.ptr) == 0}
    return any(base_of(op.ptr) in written for op in ops_in(scope, llvm.LoadOp))


def vector_row(
    loop: offload.LoopOp, accumulators: Mapping[SSAValue, Sum | None], symbols: Symbols
) -> VectorRow | None:
    """For a loop whose iterations may run at once. None where that is not likely to be faster."""
    kernel = enclosing(loop, llvm.FuncOp)
    assert kernel is not None
    strides = Strides.along(loop.indices[-1], loop, usual_arguments(kernel))
    is_hard = loop.tile is not None or defeats_llvm(loop, accumulators, strides)
    is_hard = is_hard or reads_around_its_stores(loop)
    if not is_hard and len(loop.body.blocks) == 1:
        return None
    outer = {v: rule for v, rule in accumulators.items() if v.first_use and not _is_in(v, loop)}
    if not all(_can_be_copied(value, rule, loop) for value, rule in outer.items()):
        return None
    if (privates := thread_privates(loop, accumulators)) is None:
        return None
    e, body = Emitter.before(loop), Block(arg_types=[i64])
    row = e.insert(scf.ForOp(e.undefined(i64), e.undefined(i64), e.const(1), [], body))
    with e.inside(body):
        inline_region(e, loop.body.clone(), [*loop.indices[:-1], *body.args])
        e.insert(scf.YieldOp())
    sums = {value: rule for value, rule in outer.items() if rule is not None}
    widening = Widening(row, symbols, {local.res for local in privates}, sums)
    plan = widening.worthwhile()
    if plan is not None and (is_hard or beats_llvm(plan)) and not _shares_scratch(plan):
        return VectorRow(loop, widening, plan)
    if plan is not None:
        plan.body.discard()
    erase(row)
    return None


def _is_in(value: SSAValue, loop: offload.LoopOp) -> bool:
    return isinstance(value.owner, llvm.AllocaOp) and is_inside(value.owner, loop)
