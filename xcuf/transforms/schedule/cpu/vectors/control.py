"""Emits a body's blocks for one group of lanes, in the order of its plan."""

from collections.abc import Callable, Collection

from xdsl.dialects import scf
from xdsl.dialects.builtin import IntegerType, i1, i64
from xdsl.ir import Attribute, Block, Region, SSAValue
from xdsl.utils.hints import isa

from xcuf.analysis import types
from xcuf.analysis.structure import successors
from xcuf.dialects import llvm
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.schedule.cpu.vectors.cost import is_small, may_run_idle
from xcuf.transforms.schedule.cpu.vectors.lanes import Lanes
from xcuf.transforms.schedule.cpu.vectors.operations import Forms, Operations
from xcuf.transforms.schedule.cpu.vectors.plan import Plan


class Group:
    """Only a harmless block runs with an empty mask, so what lanes share is safe to do once."""

    def __init__(
        self, plan: Plan, lanes: Lanes, mask: SSAValue, slots: Forms, *, is_whole: bool
    ) -> None:
        """`slots` holds those of the variables that outlast the group."""
        self.plan, self.lanes, self.mask, self.slots = plan, lanes, mask, slots
        self.forms, self.is_large, self.is_whole = Forms(), not is_small(plan), is_whole
        self.copies = {block: Block() for block in plan.order}
        self.due = {b: self._zeroed(lanes.of(i1)) for b in plan.order if plan.waiting[b]}
        self.guards = {block: Block() for block in self.due if not may_run_idle(plan, block)}
        """Each skips its block if no lane is due there."""
        loops = [plan.body.flow.loops[header] for header in plan.bounded_loops() if is_whole]
        self.unmasked = {b: Block() for b in plan.order if any(b in loop for loop in loops)}
        """A loop runs in these further copies until its bound lies within the group."""

    def _zeroed(self, type: Attribute) -> SSAValue:
        self.lanes.e.store(self.lanes.e.zero(type), slot := self.lanes.frame.alloca(type))
        return slot

    def _place(self, local: llvm.AllocaOp) -> None:
        lanes, type, shape = self.lanes, local.elem_type, self.plan.contents.get(local.res, 0)
        if shape == 0:
            self.slots.scalars[local.res] = self._zeroed(type)
        elif not isinstance(shape, int):
            self.slots.vectors[local.res] = self._zeroed(lanes.of(type))
        elif isa(type, IntegerType):
            self.slots.firsts[local.res] = self._zeroed(i64)
            self.slots.vectors[local.res] = self._zeroed(lanes.of(type))
        else:
            self.slots.firsts[local.res] = self._zeroed(types.PTR)

    def emit(self, first: SSAValue) -> None:
        """`first` is the first lane's index."""
        plan, lanes, e, body = self.plan, self.lanes, self.lanes.e, self.plan.body
        assert isa(first.type, IntegerType)
        self.forms.scalars[body.first], self.forms.firsts[body.index] = first, e.resize(first)
        self.forms.vectors[body.index] = e.add(lanes.splat(first), lanes.steps(1, first.type))
        prologue = Operations(plan, lanes, self.forms, self.slots, self.mask, set(), is_alone=True)
        for op in body.prologue_ops:
            if isinstance(op, llvm.AllocaOp) and op.res in body.variables:
                self._place(op)
            else:
                prologue.widen(op)
        blocks = [b for old in plan.order for b in (self.guards.get(old), self.copies[old]) if b]
        e.insert(scf.ExecuteRegionOp([], Region([*blocks, *self.unmasked.values()])))
        for block in plan.order:
            self._guard(block)
            self._copy(block)
        for block in self.unmasked:
            self._copy_unmasked(block)

    def _at(self, block: Block) -> Lanes:
        return self.lanes.at(Emitter(block, None, self.lanes.e.location))

    def _next(self, due: Collection[Block], sure: Block | None = None) -> Block:
        """Where to go on, if lanes may be due at these blocks, and are at `sure`."""
        first = self.plan.first_of(due)
        return self.copies[first] if first is sure else self.guards.get(first, self.copies[first])

    def _guard(self, block: Block) -> None:
        if block in self.guards:
            lanes, otherwise = self._at(self.guards[block]), self._next(self.plan.waiting[block])
            is_due = lanes.any(lanes.e.load(self.mask.type, self.due[block]))
            lanes.e.insert(llvm.CondBrOp(is_due, self.copies[block], [], otherwise, []))

    def _send(self, e: Emitter, mask: SSAValue, source: Block, target: Block) -> None:
        if target in self.due:
            if target in self.plan.waiting[source]:
                mask = e.or_(mask, e.load(mask.type, self.due[target]))
            e.store(mask, self.due[target])

    def _copy(self, block: Block) -> None:
        plan, lanes, mask = self.plan, self._at(self.copies[block]), self.mask
        e, waiting = lanes.e, plan.waiting[block]
        if waiting:
            mask = e.load(mask.type, self.due[block])
            e.store(e.zero(mask.type), self.due[block])
        operations = self._widen(block, lanes, mask, is_alone=not waiting)
        if (taken := self._taken(block, operations)) is not None:
            self._part(lanes, mask, taken, block)
        else:
            self._follow(block, operations, lambda target: self._way(mask, block, target))

    def _copy_unmasked(self, block: Block) -> None:
        lanes = self._at(self.unmasked[block])
        operations = self._widen(block, lanes, self.mask, is_alone=True)
        if (taken := self._taken(block, operations)) is None:
            self._follow(block, operations, lambda target: self._together(block, target))
            return
        first, second = successors(block)
        for target, goes in ((first, taken), (second, lanes.without(self.mask, taken))):
            way, rest = self._together(block, target), self._after(block)
            lanes.e.insert(llvm.CondBrOp(lanes.all(goes), way, [], rest, []))
            lanes = self._at(rest)
        self._part(lanes, self.mask, taken, block)

    def _widen(self, block: Block, lanes: Lanes, mask: SSAValue, *, is_alone: bool) -> Operations:
        """All ops but the last."""
        plan = self.plan
        kept = plan.lasting if is_alone else plan.kept_during(block)
        is_mostly_whole = is_alone and (self.is_large or self.is_whole)
        facts = kept, is_alone, bool(plan.body.flow.nest[block]), is_mostly_whole
        operations = Operations(plan, lanes, self.forms, self.slots, mask, *facts)
        for op in list(block.ops)[:-1]:
            lanes.e.location = op.location
            operations.widen(op)
        return operations

    def _taken(self, block: Block, operations: Operations) -> SSAValue | None:
        """The lanes that go to the first successor, if lanes may go different ways."""
        if not self.plan.diverges(block) or len({*successors(block)}) == 1:
            return None
        assert block.last_op is not None
        lanes, condition = operations.lanes, operations.vector(block.last_op.operands[0])
        return lanes.e.and_(operations.mask, lanes.freeze(condition))

    def _part(self, lanes: Lanes, mask: SSAValue, taken: SSAValue, block: Block) -> None:
        first, second = successors(block)
        self._send(lanes.e, taken, block, first)
        self._send(lanes.e, lanes.without(mask, taken), block, second)
        lanes.e.insert(llvm.BrOp(self._next({*self.plan.waiting[block], first, second})))

    def _follow(self, block: Block, operations: Operations, way: Callable[[Block], Block]) -> None:
        """Ends a block from which all lanes go one way."""
        e, end = operations.lanes.e, block.last_op
        assert end is not None
        ways = [way(target) for target in dict.fromkeys(successors(block))]
        if len(ways) == 2:
            e.insert(llvm.CondBrOp(operations.scalar(end.operands[0]), ways[0], [], ways[1], []))
        else:
            e.insert(llvm.BrOp(ways[0]) if ways else end.clone())

    def _after(self, source: Block) -> Block:
        region = self.copies[source].parent
        assert region is not None
        region.insert_block_after(block := Block(), self.copies[source])
        return block

    def _together(self, source: Block, target: Block) -> Block:
        """The way for the whole group."""
        return self.unmasked.get(target) or self._way(self.mask, source, target)

    def _way(self, mask: SSAValue, source: Block, target: Block) -> Block:
        if target in self.unmasked and source not in self.unmasked:
            return self.unmasked[target]
        self._send(e := self._at(way := self._after(source)).e, mask, source, target)
        sure = target if source in self.guards or source not in self.due else None
        e.insert(llvm.BrOp(self._next({*self.plan.waiting[source], target}, sure)))
        return way
