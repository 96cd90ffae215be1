"""Finds DO loops again that flang wrote as branches, as it does around EXIT and SELECT CASE."""

from collections.abc import Collection
from dataclasses import dataclass

from xdsl.dialects import arith, cf
from xdsl.ir import Block, Operation, SSAValue

from xcuf.analysis.structure import is_pure, successors
from xcuf.dialects import fir
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.loops import Range
from xcuf.transforms.builders.rewriting import erase, erase_block, move, recompute
from xcuf.transforms.builders.storage import to_i64


def _last_store(block: Block, address: SSAValue) -> fir.StoreOp | None:
    stores = (op for op in reversed(block.ops) if isinstance(op, fir.StoreOp))
    return next((store for store in stores if store.memref is address), None)


def _counter(header: Block) -> SSAValue | None:
    """The header is: load the remaining trips, compare them with zero, branch."""
    ops = [op for op in header.ops if not isinstance(op, arith.ConstantOp)]
    kinds = [fir.LoadOp, arith.CmpiOp, cf.ConditionalBranchOp]
    if len(ops) != 3 or not all(map(isinstance, ops, kinds)) or header.args:
        return None
    return ops[0].operands[0] if isinstance(ops[0].operands[0].owner, fir.AllocaOp) else None


def erase_with_sources(op: Operation, kept: Collection[SSAValue] = ()) -> None:
    """The `kept` values are about to be used."""
    sources = dict.fromkeys(operand.owner for operand in op.operands if operand not in kept)
    erase(op)
    for source in sources:
        if not isinstance(source, Operation) or source.parent is None:
            continue
        is_unused = all(result.first_use is None for result in source.results)
        if is_unused and (is_pure(source) or isinstance(source, fir.LoadOp)):
            erase_with_sources(source, kept)


def do_variable(op: fir.DoLoopOp) -> SSAValue | None:
    """flang carries the DO variable beside the counter, and stores it at the top and afterwards."""
    body = op.region.block
    if len(op.initArgs) != 1 or body.last_op is None or body.args[0].first_use is not None:
        return None
    store, last = (value.get_user_of_unique_use() for value in (body.args[-1], op.results[-1]))
    if not isinstance(store, fir.StoreOp) or not isinstance(last, fir.StoreOp):
        return None
    is_counted = isinstance(body.last_op.operands[-1].owner, arith.AddiOp)
    return store.memref if is_counted and last.memref is store.memref else None


def strip_counting(op: fir.DoLoopOp, e: Emitter, scope: Operation) -> Range:
    """
    Leaves one iteration in the region of a loop that has a `do_variable`, with that as its
    argument. The range is computed at the emitter's place, which is outside `scope`.
    """
    body = op.region.block
    end, last = body.last_op, op.results[-1].get_user_of_unique_use()
    assert end is not None
    assert last is not None
    advance = end.operands[-1].owner
    assert isinstance(advance, arith.AddiOp)
    first, step = (to_i64(e, recompute(e, value, scope)) for value in (op.initArgs[0], advance.rhs))
    bounds = (recompute(e, bound, scope) for bound in op.operands[:3])
    counted = Range(first, step, Range.between(e, *bounds).trips, body.args[-1].type)
    erase(last)
    Emitter.before(end).insert(fir.ResultOp.create())
    erase_with_sources(end, counted.values)
    body.erase_arg(body.args[0])
    return counted


@dataclass(frozen=True)
class CountedLoop:
    start: cf.BranchOp
    test: cf.ConditionalBranchOp
    back: cf.BranchOp
    count: fir.StoreOp
    countdown: fir.StoreOp
    first: fir.StoreOp
    advance: fir.StoreOp
    step: SSAValue

    @staticmethod
    def entered_from(entry: Block) -> "CountedLoop | None":
        if not isinstance(start := entry.last_op, cf.BranchOp):
            return None
        header = start.successor
        counter, latches = _counter(header), [b for b in header.predecessors() if b is not entry]
        if counter is None or len(latches) != 1:
            return None
        test, back = header.last_op, latches[0].last_op
        assert isinstance(test, cf.ConditionalBranchOp)
        if not isinstance(back, cf.BranchOp) or not isinstance(
            advance := back.prev_op, fir.StoreOp
        ):
            return None
        count, countdown = _last_store(entry, counter), _last_store(latches[0], counter)
        first, increment = _last_store(entry, advance.memref), advance.value.owner
        if not (count and countdown and first and isinstance(increment, arith.AddiOp)):
            return None
        step = increment.rhs
        if isinstance(step.owner, fir.LoadOp) and step.owner.parent is not entry:
            if (saved := _last_store(entry, step.owner.memref)) is None:
                return None
            step = saved.value
        return CountedLoop(start, test, back, count, countdown, first, advance, step)

    @property
    def has_one_exit(self) -> bool:
        return len(self.test.else_block.predecessors()) == 1

    def erase_counting(self, kept: Collection[SSAValue] = ()) -> None:
        for store in (self.advance, self.countdown, self.count, self.first):
            erase_with_sources(store, kept)

    def run_once(self, index: SSAValue, kept: Collection[SSAValue] = ()) -> None:
        """Leaves the one iteration in which the DO variable is `index`."""
        header = self.start.successor
        Emitter.before(self.first).insert(fir.StoreOp(index, self.first.memref))
        self.erase_counting(kept)
        self.start.successors = [self.test.then_block]
        self.back.successors = [self.test.else_block]
        erase_block(header)


def recover_loop(op: Operation) -> Range | None:
    """
    Leaves one iteration in the op's region, with the DO variable as its argument. Returns None,
    and changes nothing, if the loop is not counted or can be left early.
    """
    entry, blocks = op.regions[0].blocks[0], op.regions[0].blocks
    if (loop := CountedLoop.entered_from(entry)) is None or not loop.has_one_exit:
        return None
    ends = [b for b in blocks if not (successors(b) or isinstance(b.last_op, fir.UnreachableOp))]
    if ends != [loop.test.else_block] or len(ends[0].ops) != 1:
        return None
    if isinstance(loop.step.owner, Operation) and loop.step.owner.parent is loop.back.parent:
        return None
    e = Emitter.before(op)
    for inner in list(entry.ops):
        if not isinstance(inner, fir.AllocaOp | fir.StoreOp | fir.DeclareOp | cf.BranchOp):
            move(inner, e)
    first, trips = loop.first.value, e.max(to_i64(e, loop.count.value), 0)
    counted = Range(to_i64(e, first), to_i64(e, loop.step), trips, first.type)
    loop.run_once(entry.insert_arg(first.type, 0), counted.values)
    return counted
