"""
How values differ between lanes, and where lanes wait for each other. The blocks run in one order,
each for the lanes that are due there. A branch that all lanes take alike stays a branch.
"""

from collections.abc import Collection
from enum import Enum, auto

from xdsl.dialects.builtin import IntegerType
from xdsl.ir import Block, Operation, SSAValue
from xdsl.utils.hints import isa

from xcuf.analysis.structure import successors
from xcuf.dialects import llvm
from xcuf.transforms.schedule.cpu.strides import linear_terms
from xcuf.transforms.schedule.cpu.variables import live_variables
from xcuf.transforms.schedule.cpu.vectors.body import Body
from xcuf.transforms.schedule.cpu.vectors.warp import is_warp_operation
from xcuf.transforms.schedule.pointers import has_effect


class Spread(Enum):
    WIDE = auto()
    """In even steps of a size that is large or unknown."""
    IRREGULAR = auto()


Shape = int | Spread
"""A number is the step from each lane to the next, so 0 is for a value that all lanes share."""

BOUNDS = {2: (0, False), 3: (1, False), 4: (1, True), 5: (0, True)}
"""For `slt`, `sle`, `sgt` and `sge`: whether the bound counts as below, and whether those fail."""
_LONGEST_STEP = 1 << 16
_NARROWEST = 32
"""Integers of fewer bits may wrap between one lane and the next."""


def _join(a: Shape, b: Shape) -> Shape:
    return a if a == b else Spread.IRREGULAR


def _sum(terms: Collection[tuple[Shape, int | None]]) -> Shape:
    """Of values with factors, where None is a factor that is not known."""
    varying = [(shape, factor) for shape, factor in terms if shape != 0]
    if any(shape is Spread.IRREGULAR for shape, _ in varying):
        return Spread.IRREGULAR
    steps = [s * factor for s, factor in varying if isinstance(s, int) and factor is not None]
    if len(steps) < len(varying) or abs(sum(steps)) > _LONGEST_STEP:
        return Spread.WIDE
    return sum(steps) or Spread.IRREGULAR


class Plan:
    def __init__(self, body: Body, width: int, lasting: set[SSAValue]) -> None:
        """Each lane keeps its own value of the `lasting` variables from group to group."""
        self.body, self.width, self.lasting = body, width, lasting
        self.shapes: dict[SSAValue, Shape] = {body.index: 1, **body.arrays}
        self.order = [*(block for block in body.flow.blocks if block is not body.exit), body.exit]
        self.rank = {block: n for n, block in enumerate(self.order)}
        self.live = live_variables(self.order, body.variables)
        self.contents: dict[SSAValue, Shape] = dict.fromkeys(lasting, Spread.IRREGULAR)
        """The shape of what each variable holds."""
        self.waiting: dict[Block, set[Block]] = {}
        """For each block, those at which other lanes may be waiting while it runs."""
        for op in body.prologue_ops:
            self._visit(op, ())
        before: object = None
        while before != (now := (dict(self.contents), self._route())):
            before = now
            for block in self.order:
                kept = self.kept_during(block)
                for op in block.ops:
                    self._visit(op, kept)

    def shape(self, value: SSAValue) -> Shape:
        return self.shapes.get(value, 0)

    def is_shared(self, op: Operation) -> bool:
        """Whether the op is done once for all lanes."""
        return all(self.shape(value) == 0 for value in (*op.operands, *op.results))

    def path_to_subscript(self, address: SSAValue, size: int) -> list[Operation] | None:
        """The ops that make an address of one narrow integer, which counts elements of a size."""
        path, value, step = list[Operation](), address, 1
        while not (path and isinstance(path[-1], llvm.SExtOp)):
            op = value.owner
            terms = linear_terms(op, {}) if isinstance(op, Operation) else []
            varying = [(term, factor) for term, factor in terms if self.shape(term) != 0]
            if not isinstance(op, Operation) or len(varying) != 1:
                return None
            value, step = varying[0][0], step * (varying[0][1] or 0)
            path.append(op)
        return path[::-1] if step == size and _bits(value) == _NARROWEST else None

    def diverges(self, block: Block) -> bool:
        return isinstance(end := block.last_op, llvm.CondBrOp) and self.shape(end.cond) != 0

    def tests_bound(self, op: Operation) -> bool:
        """Whether a loop's header compares consecutive counters with a bound that they share."""
        return (
            isinstance(op, llvm.ICmpOp)
            and op.predicate.value.data in BOUNDS
            and (self.shape(op.lhs), self.shape(op.rhs)) == (1, 0)
            and op.parent in self.body.flow.loops
        )

    def bounded_loops(self) -> list[Block]:
        """The headers of loops that all lanes enter together, and where only a bound parts them."""
        return [
            header
            for header, body in self.body.flow.loops.items()
            if self.diverges(header)
            and any(map(self.tests_bound, header.ops))
            and not any(self.diverges(block) for block in body - {header})
            and not any(
                self.waiting[b] or self.diverges(b) for b in {*header.predecessors()} - body
            )
        ]

    def kept_during(self, block: Block) -> set[SSAValue]:
        """The variables that waiting lanes still need."""
        return self.lasting.union(*(self.live[other] for other in self.waiting[block]))

    def first_of(self, blocks: Collection[Block]) -> Block:
        return min(blocks, key=self.rank.__getitem__)

    def _route(self) -> dict[Block, set[Block]]:
        waiting: dict[Block, set[Block]] = {block: set() for block in self.order}
        known = -1
        while known != (known := sum(map(len, waiting.values()))):
            for block in self.order:
                targets, others = successors(block), waiting[block]
                ways = [targets] if self.diverges(block) else [[target] for target in targets]
                for due in filter(None, ({*others, *way} for way in (*ways, ()))):
                    waiting[self.first_of(due)] |= due - {self.first_of(due)}
        self.waiting = waiting
        return waiting

    def _visit(self, op: Operation, kept: Collection[SSAValue]) -> None:
        if isinstance(op, llvm.StoreOp) and op.ptr in self.body.variables:
            shape = Spread.IRREGULAR if op.ptr in kept else self.shape(op.value)
            self.contents[op.ptr] = _join(self.contents.get(op.ptr, shape), shape)
        elif isinstance(op, llvm.LoadOp) and op.ptr in self.body.variables:
            # A variable that is read before any store has come by may be unset, or set later.
            self.shapes[op.results[0]] = self.contents.setdefault(op.ptr, 0)
        elif op.results and not isinstance(op, llvm.AllocaOp):
            self.shapes.update(dict.fromkeys(op.results, self._result(op)))

    def _result(self, op: Operation) -> Shape:
        shapes = list(map(self.shape, op.operands))
        if all(shape == 0 for shape in shapes):
            is_own = has_effect(op, set()) or is_warp_operation(op)
            return Spread.IRREGULAR if is_own else 0
        match op:
            case llvm.MulOp() if 0 not in shapes:
                return Spread.IRREGULAR
            case llvm.AddOp() | llvm.SubOp() | llvm.MulOp() | llvm.GEPOp():
                return _sum([(self.shape(term), factor) for term, factor in linear_terms(op, {})])
            case llvm.SExtOp() | llvm.TruncOp() if _bits(op.res) >= _NARROWEST:
                return shapes[0]
            case llvm.SelectOp() if shapes[0] == 0:
                return _join(shapes[1], shapes[2])
            case _:
                return Spread.IRREGULAR


def _bits(value: SSAValue) -> int:
    return value.type.bitwidth if isa(value.type, IntegerType) else 0
