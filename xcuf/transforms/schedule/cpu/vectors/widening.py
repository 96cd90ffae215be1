"""Decides whether a loop's iterations become lanes, and gives it a second form in which they do."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, SSAValue

from xcuf.analysis.structure import enclosing, ops_inside, reverse_postorder
from xcuf.analysis.variables import fixed_size
from xcuf.dialects import llvm
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.rewriting import move
from xcuf.transforms.builders.symbols import Record, Symbols
from xcuf.transforms.schedule.common import entry_of
from xcuf.transforms.schedule.cpu.entries import usual_arguments, vector_levels
from xcuf.transforms.schedule.cpu.vectors.aggregates import accessed_type, is_aggregate
from xcuf.transforms.schedule.cpu.vectors.body import Body
from xcuf.transforms.schedule.cpu.vectors.control import Group
from xcuf.transforms.schedule.cpu.vectors.cost import LEAST_GAIN, gain, is_small, wider_groups
from xcuf.transforms.schedule.cpu.vectors.kinds import has_lane_form, may_wait
from xcuf.transforms.schedule.cpu.vectors.lanes import Lanes
from xcuf.transforms.schedule.cpu.vectors.operations import Forms
from xcuf.transforms.schedule.cpu.vectors.plan import Plan
from xcuf.transforms.schedule.cpu.vectors.sums import Sum
from xcuf.transforms.schedule.cpu.vectors.warp import is_warp_operation

Vectors = dict[SSAValue, SSAValue]
WIDTH = 16
_LARGEST_PRIVATES = 16 << 10


@dataclass
class Widening:
    """For a loop in steps of 1 whose iterations may overlap."""

    loop: scf.ForOp
    symbols: Symbols
    privates: Collection[SSAValue] = ()
    """Locals outside the loop that carry nothing from one iteration to the next."""
    sums: Mapping[SSAValue, Sum] = field(default_factory=dict[SSAValue, Sum])
    """By their accumulators."""
    is_warp: bool = False
    """Whether the lanes are all of a warp, and no volatile access is a way of waiting."""

    @property
    def function(self) -> llvm.FuncOp:
        function = enclosing(self.loop, llvm.FuncOp)
        assert function is not None
        return function

    def plan(self, width: int) -> Plan | None:
        """None if the body has no vector form. Otherwise, discard the plan's body or emit it."""
        body = Body(self.loop, self.privates, usual_arguments(self.function))
        if body.inline_calls(self.symbols) and body.simplify(width) and self._may_overlap(body):
            used = {v for op in ops_inside(body.scope) for v in op.operands if v in self.sums}
            body.variables |= used
            plan = Plan(body, width, used)
            if self._is_possible(plan):
                return plan
        body.discard()
        return None

    def _may_overlap(self, body: Body) -> bool:
        for op in ops_inside(body.scope):
            if not all(self.sums[value].admits(op) for value in op.operands if value in self.sums):
                return False
            if is_warp_operation(op) or "volatile_" in op.properties:
                if not self.is_warp:
                    return False
            elif may_wait(op):
                return False
        sizes = map(fixed_size, body.locals)
        return sum(filter(None, sizes)) <= _LARGEST_PRIVATES

    def _is_possible(self, plan: Plan) -> bool:
        ops = [op for block in plan.order for op in list(block.ops)[:-1]]
        for op in (*plan.body.prologue_ops, *ops):
            if is_warp_operation(op):
                if op.parent is None or not _meets_all_partners(plan, op.parent):
                    return False
            elif isinstance(op, llvm.AllocaOp):
                if plan.shape(op.size) != 0:
                    return False
            elif not (plan.is_shared(op) or has_lane_form(op) or _is_variable(plan, op)):
                return False
        return not any(is_aggregate(accessed_type(op)) for op in ops if _differs(plan, op))

    def _groups(
        self, plan: Plan, lanes: Lanes, sums: Vectors, start: SSAValue, stop: SSAValue, whole: bool
    ) -> Vectors:
        """Takes the partial results so far, and returns the new ones."""
        e, slots = lanes.e, Forms(vectors={v: lanes.spill(sums[v]) for v in sums})
        with e.for_(start, stop, plan.width) as first:
            count = plan.width if whole else e.min(e.sub(stop, first), plan.width)
            Group(plan, lanes, lanes.first(count), slots, is_whole=whole).emit(first)
        return {value: e.load(sums[value].type, slots.vectors[value]) for value in sums}

    def emit(self, plan: Plan, e: Emitter) -> None:
        """A small body has further copies, for groups in which no lane is idle."""
        start, stop, frame = self.loop.lb, self.loop.ub, entry_of(self.function)
        rules = {value: rule for value, rule in self.sums.items() if value in plan.lasting}
        wider = [] if self.is_warp else [*filter(None, map(self.plan, wider_groups(plan)))]
        copies = [(whole, True) for whole in wider or [plan] * (self.is_warp or is_small(plan))]
        copies += [(plan, False)] * (not self.is_warp)
        lanes = Lanes(e, frame, copies[0][0].width)
        sums = {value: lanes.splat(rule.identity) for value, rule in rules.items()}
        for copy, is_whole in copies:
            while lanes.width > copy.width:
                sums = {value: rule.halve(lanes, sums[value]) for value, rule in rules.items()}
                lanes = lanes.half
            end = e.sub(stop, e.and_(e.max(e.sub(stop, start), 0), (copy.width - 1) * is_whole))
            sums, start = self._groups(copy, lanes, sums, start, end, is_whole), end
        for value, rule in rules.items():
            rule.fold_into(lanes, sums[value], value)
        for done in (plan, *wider):
            done.body.discard()

    def add_lanes(self, plan: Plan, gang: Record) -> None:
        """The loop itself stays for processors without masks, and for arrays with gaps."""
        wide, narrow = Emitter.before(self.loop).branch(has_masks(entry_of(self.function), gang))
        self.emit(plan, wide)
        move(self.loop, narrow)

    def worthwhile(self, width: int = WIDTH) -> Plan | None:
        plan = self.plan(width) if vector_levels(self.function) else None
        if plan is not None and gain(plan) < LEAST_GAIN:
            plan.body.discard()
            return None
        return plan


def has_masks(e: Emitter, gang: Record) -> SSAValue:
    """A constant in each version of a kernel."""
    return e.compare("ne", gang.get(e, "vector_level"), 0)


def _is_variable(plan: Plan, op: Operation) -> bool:
    return isinstance(op, llvm.LoadOp | llvm.StoreOp) and op.ptr in plan.body.variables


def _differs(plan: Plan, op: Operation) -> bool:
    return _is_variable(plan, op) and plan.contents.get(op.operands[-1], 0) != 0


def _meets_all_partners(plan: Plan, block: Block) -> bool:
    """Whether no lane that is elsewhere may still be owed a wait at this block's warp operation."""
    flow, ahead = plan.body.flow, set(reverse_postorder(block))

    def works_with_warp(start: Block) -> bool:
        return any(is_warp_operation(op) for b in reverse_postorder(start) for op in b.ops)

    return not any(
        set(flow.nest[other]) & set(flow.nest[block])
        or (other not in ahead and works_with_warp(other))
        for other in plan.waiting[block]
    )
