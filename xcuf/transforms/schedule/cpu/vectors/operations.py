"""The vector form of each op of a block."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from xdsl.dialects.builtin import IntegerType, f64, i1, i32, i64
from xdsl.ir import Attribute, Operation, SSAValue

from xcuf.analysis import types
from xcuf.analysis.calls import VECTOR_MATH, WIDEST_FORM, callee_of, vector_form
from xcuf.analysis.variables import fixed_size
from xcuf.dialects import llvm
from xcuf.transforms.device.atomics import updated
from xcuf.transforms.schedule.cpu.locals import reserve_margins
from xcuf.transforms.schedule.cpu.lockstep.places import steps_of
from xcuf.transforms.schedule.cpu.variables import may_trap
from xcuf.transforms.schedule.cpu.vectors.aggregates import accessed_type
from xcuf.transforms.schedule.cpu.vectors.kinds import is_elementwise
from xcuf.transforms.schedule.cpu.vectors.lanes import Lanes, element_of, step_from
from xcuf.transforms.schedule.cpu.vectors.memory import Run, Scattered, elements_apart
from xcuf.transforms.schedule.cpu.vectors.plan import BOUNDS, Plan
from xcuf.transforms.schedule.cpu.vectors.updates import adds_to_one_place, updates_a_run
from xcuf.transforms.schedule.cpu.vectors.warp import is_warp_operation, warp_operation
from xcuf.transforms.schedule.folding import keeps_sign
from xcuf.transforms.schedule.pointers import base_of, is_ordered


@dataclass
class Forms:
    """What stands for the body's values in vector code."""

    scalars: dict[SSAValue, SSAValue] = field(default_factory=dict[SSAValue, SSAValue])
    """Those that all lanes share."""
    firsts: dict[SSAValue, SSAValue] = field(default_factory=dict[SSAValue, SSAValue])
    """For those with a step, the first lane's. Integers have 64 bits here, so that none wraps."""
    vectors: dict[SSAValue, SSAValue] = field(default_factory=dict[SSAValue, SSAValue])


@dataclass
class Operations:
    """For one block. A variable has a slot for each form that its shape calls for."""

    plan: Plan
    lanes: Lanes
    forms: Forms
    slots: Forms
    mask: SSAValue
    kept: set[SSAValue]
    """The variables that idle lanes still need."""
    is_alone: bool
    """No other lanes wait."""
    is_repeated: bool = False
    """The block is in a loop."""
    is_mostly_whole: bool = False
    """Lanes are seldom idle here, yet the mask is not a constant."""

    def scalar(self, value: SSAValue) -> SSAValue:
        return self.forms.scalars.get(value, value)

    def first(self, value: SSAValue) -> SSAValue:
        if value in self.forms.firsts:
            return self.forms.firsts[value]
        scalar = self.scalar(value)
        return self.lanes.e.resize(scalar) if isinstance(value.type, IntegerType) else scalar

    def vector(self, value: SSAValue) -> SSAValue:
        if value in self.forms.vectors:
            return self.forms.vectors[value]
        if isinstance(step := self.plan.shape(value), int) and step:
            return step_from(self.lanes.e, self.first(value), self.lanes.steps(step))
        return self.lanes.splat(self.scalar(value))

    def either(self, value: SSAValue) -> SSAValue:
        return self.scalar(value) if self.plan.shape(value) == 0 else self.vector(value)

    def widen(self, op: Operation) -> None:
        plan, forms = self.plan, self.forms
        if isinstance(op, llvm.LoadOp | llvm.StoreOp) and op.ptr in plan.body.variables:
            self._variable(op)
        elif isinstance(op, llvm.AllocaOp):
            e = self.lanes.e
            size = e.mul(e.resize(self.scalar(op.size)), types.size_of(op.elem_type))
            words = e.div(e.add(size, 7), 8)
            forms.firsts[op.res] = e.alloca(i64, e.mul(words, self.lanes.width))
        elif is_warp_operation(op):
            operands = [(self.either(v), self.vector(v)) for v in op.operands]
            found = warp_operation(self.lanes, self.mask, op, operands)
            forms.vectors.update(zip(op.results, found, strict=True))
        elif plan.is_shared(op):
            self.lanes.e.insert(op.clone(forms.scalars))
        elif isinstance(op, llvm.StoreOp):
            self._store(self.vector(op.value), op.ptr)
        else:
            has_step = bool(op.results) and isinstance(plan.shape(op.results[0]), int)
            if has_step:
                forms.firsts[op.results[0]] = self._first_of(op)
            if not (has_step and op.results[0].type == types.PTR) and (found := self._whole(op)):
                forms.vectors[op.results[0]] = found

    def _variable(self, op: llvm.LoadOp | llvm.StoreOp) -> None:
        e = self.lanes.e
        kinds: list[tuple[str, Callable[[SSAValue], SSAValue]]] = [
            ("scalars", self.scalar),
            ("firsts", self.first),
            ("vectors", self.vector),
        ]
        for name, form_of in kinds:
            if (slot := getattr(self.slots, name).get(op.ptr)) is None:
                continue
            if isinstance(op, llvm.LoadOp):
                getattr(self.forms, name)[op.results[0]] = e.load(slot.owner.elem_type, slot)
            else:
                self._keep(form_of(op.value), slot, blend=op.ptr in self.kept)

    def _keep(self, value: SSAValue, place: SSAValue, *, blend: bool) -> None:
        e = self.lanes.e
        e.store(e.select(self.mask, value, e.load(value.type, place)) if blend else value, place)

    def _first_of(self, op: Operation) -> SSAValue:
        e = self.lanes.e
        match op:
            case llvm.GEPOp():
                offset, scaled = steps_of(op)
                address = step_from(e, self.first(op.ptr), offset)
                for index, size in scaled:
                    address = step_from(e, address, e.wrapping(llvm.MulOp, self.first(index), size))
                return address
            case llvm.SelectOp():
                return e.select(self.scalar(op.cond), self.first(op.lhs), self.first(op.rhs))
            case llvm.TruncOp() if not keeps_sign(op):
                return e.resize(e.resize(self.first(op.arg), op.res.type))
            case llvm.TruncOp() | llvm.SExtOp():
                return self.first(op.arg)
            case _:
                return e.wrapping(type(op), *map(self.first, op.operands))

    def _claim_run(self, address: SSAValue, type: Attribute) -> bool:
        """
        Whether idle lanes may touch their elements too, since no other core has them. That needs
        no mask, and a store with one is slow to read back.
        """
        base, size = base_of(address), types.size_of(type)
        if self.plan.shape(address) != size:
            return False
        if base in self.plan.body.arrays:
            return True
        local = base.owner
        if self.is_alone or not isinstance(local, llvm.AllocaOp) or fixed_size(local) is None:
            return False
        reserve_margins(local, size * self.lanes.width)
        return True

    def _memory(self, address: SSAValue, type: Attribute) -> Run | Scattered:
        shape = self.plan.shape(address)
        if apart := elements_apart(shape, type):
            return Run(self.lanes, self.mask, self.first(address), apart)
        found = Scattered(self.lanes, self.mask, self.vector(address), shape)
        if path := self.plan.path_to_subscript(address, types.size_of(type)):
            numbers = self.lanes.freeze(self.vector(subscript := path[0].operands[0]))
            firsts = {subscript: self.lanes.e.resize(self.lanes.lane(numbers, 0))}
            lane = replace(self, forms=Forms(self.forms.scalars, firsts))
            for op in path:
                firsts[op.results[0]] = lane._first_of(op)
            found.subscript = numbers, firsts[address]
        return found

    def _load(self, address: SSAValue, type: Attribute) -> SSAValue:
        if self._claim_run(address, type):
            return self.lanes.e.load(self.lanes.of(type), self.first(address))
        return self._memory(address, type).load(type, is_mostly_whole=self.is_mostly_whole)

    def _store(self, value: SSAValue, address: SSAValue) -> None:
        lanes, e, type = self.lanes, self.lanes.e, element_of(value)
        if self.plan.shape(address) == 0:
            idle = e.apply("llvm.ctlz", lanes.bits(self.mask), e.const(1, i1))
            e.store(lanes.lane(value, e.sub(lanes.width - 1, idle)), self.scalar(address))
        elif self._claim_run(address, type):
            self._keep(value, self.first(address), blend=not self.is_alone)
        else:
            self._memory(address, type).store(value, is_repeated=self.is_repeated)

    def _whole(self, op: Operation) -> SSAValue | None:
        lanes, e = self.lanes, self.lanes.e
        if isinstance(op, llvm.LoadOp) and not is_ordered(op):
            return self._load(op.ptr, accessed_type(op))
        if isinstance(op, llvm.AtomicRMWOp) and updates_a_run(self.plan, op):
            old = self._load(op.ptr, op.val.type)
            self._store(updated(e, op, old, self.vector(op.val)), op.ptr)
            return old
        if (name := callee_of(op)) in VECTOR_MATH:
            return self._mathematics(name, [*map(self.vector, op.operands), self.mask])
        if isinstance(op, llvm.ICmpOp) and self.plan.tests_bound(op):
            return self._within_bound(op)
        if isinstance(op, llvm.AtomicRMWOp) and adds_to_one_place(self.plan, op):
            return self._add_once(op)
        if not is_elementwise(op):
            return self._lane_by_lane(op)
        if may_trap(op):
            return self._divide(op)
        operands = [*map(self.either if isinstance(op, llvm.GEPOp) else self.vector, op.operands)]
        if isinstance(op, llvm.SelectOp):
            operands[0] = self.either(op.cond)
        return lanes.elementwise(op, operands)

    def _within_bound(self, op: llvm.ICmpOp) -> SSAValue:
        """The outcome changes after so many lanes."""
        e, (extra, is_lower) = self.lanes.e, BOUNDS[op.predicate.value.data]
        room = e.apply("llvm.ssub.sat", self.first(op.rhs), self.first(op.lhs))
        count = e.add(e.min(room, self.lanes.width - extra), extra)
        below = e.select(e.compare("sgt", count, 0), self.lanes.bits(self.lanes.first(count)), 0)
        return e.create(llvm.BitcastOp, [e.not_(below) if is_lower else below], self.lanes.of(i1))

    def _mathematics(self, name: str, operands: Sequence[SSAValue]) -> SSAValue:
        lanes, form = self.lanes, vector_form(name, WIDEST_FORM, is_masked=True)
        if lanes.width <= WIDEST_FORM:
            padded = (lanes.pick(vector, range(WIDEST_FORM)) for vector in operands)
            return lanes.pick(lanes.e.apply(form, *padded), range(lanes.width))
        halves = zip(*map(lanes.halves, operands), strict=True)
        low, high = (lanes.e.apply(form, *half) for half in halves)
        return lanes.pick(low, range(lanes.width), high)

    def _divide(self, op: Operation) -> SSAValue:
        """Processors divide no vectors of integers, but a double holds this quotient exactly."""
        lanes, e = self.lanes, self.lanes.e
        a, b = map(self.vector, op.operands)

        def quotient() -> SSAValue:
            x, y = (lanes.convert(llvm.SIToFPOp, vector, f64) for vector in (a, b))
            return lanes.convert(llvm.FPToSIOp, e.binary(llvm.FDivOp, x, y), i32)

        def remainder() -> SSAValue:
            return e.wrapping(llvm.SubOp, a, e.wrapping(llvm.MulOp, quotient(), b))

        if isinstance(op, llvm.SDivOp):
            return quotient()
        if not isinstance(self.plan.shape(op.operands[0]), int):
            return remainder()
        # A periodic subscript is seldom more than one period out.
        near = e.select(lanes.compare("sge", a, b), e.wrapping(llvm.SubOp, a, b), a)
        above = lanes.compare("sgt", near, e.wrapping(llvm.SubOp, e.zero(b.type), b))
        is_near = e.and_(
            e.and_(above, lanes.compare("slt", near, b)), lanes.compare("sgt", b, e.zero(b.type))
        )
        is_far = lanes.any(lanes.without(self.mask, lanes.freeze(is_near)))
        return e.choose(is_far, remainder, lambda: near)

    def _add_once(self, op: llvm.AtomicRMWOp) -> None:
        """Often a test has picked one lane, and LLVM can then drop the work of the others."""
        lanes, e, amounts = self.lanes, self.lanes.e, self.vector(op.val)
        bits = lanes.bits(self.mask)
        amount = e.choose(
            e.compare("eq", bits, 1),
            lambda: lanes.lane(amounts, 0),
            lambda: lanes.total(amounts, self.mask),
        )
        e.insert(op.clone({op.ptr: self.scalar(op.ptr), op.val: amount}))

    def _lane_by_lane(self, op: Operation) -> SSAValue | None:
        lanes, e = self.lanes, self.lanes.e
        given = {v: lanes.spill(self.vector(v)) for v in op.operands if self.plan.shape(v) != 0}
        used = [lanes.of(value.type) for value in op.results if value.first_use is not None]
        results = [lanes.spill(e.zero(type)) for type in used]

        def run(lane: SSAValue) -> None:
            own = {v: e.load(v.type, e.element(at, v.type, lane)) for v, at in given.items()}
            copy = e.insert(op.clone({v: own.get(v) or self.scalar(v) for v in op.operands}))
            for value, place in zip(copy.results, results, strict=False):
                e.store(value, e.element(place, value.type, lane))

        lanes.each(self.mask, run)
        return e.load(used[0], results[0]) if used else None
