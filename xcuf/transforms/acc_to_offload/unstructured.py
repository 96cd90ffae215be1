"""Finds the DO loop again in an `acc.loop` that flang wrote as branches, as it does around EXIT."""

from xdsl.dialects import arith, cf
from xdsl.ir import Block, Operation, SSAValue

from xcuf.analysis.structure import users
from xcuf.dialects import acc, fir
from xcuf.transforms.regions.loops import Range
from xcuf.transforms.regions.storage import to_i64
from xcuf.transforms.support.emitter import Emitter
from xcuf.transforms.support.rewriting import erase, erase_if_unused, move


def _store_to(block: Block, address: SSAValue) -> fir.StoreOp | None:
    stores = (op for op in users(address) if isinstance(op, fir.StoreOp) and op.parent is block)
    return next(stores, None)


def _counter(header: Block) -> SSAValue | None:
    """The header is: load the remaining trips, compare them with zero, branch."""
    ops = [op for op in header.ops if not isinstance(op, arith.ConstantOp)]
    kinds = [fir.LoadOp, arith.CmpiOp, cf.ConditionalBranchOp]
    if len(ops) != 3 or not all(map(isinstance, ops, kinds)) or header.args:
        return None
    return ops[0].operands[0] if isinstance(ops[0].operands[0].owner, fir.AllocaOp) else None


def _erase_update(store: Operation) -> None:
    """Erases `x = x + step`."""
    update = store.operands[0].owner
    assert isinstance(update, Operation)
    loads = [value.owner for value in update.operands if isinstance(value.owner, fir.LoadOp)]
    erase(store)
    erase_if_unused(update)
    for load in loads:
        if load.res.first_use is None:
            erase(load)


def recover_loop(loop: acc.LoopOp) -> Range | None:
    """
    Leaves one iteration in the region, with the DO variable as its argument. Returns None, and
    changes nothing, if the loop is not counted or can be left early.
    """
    entry = loop.region.blocks[0]
    if not isinstance(start := entry.last_op, cf.BranchOp):
        return None
    header = start.successor
    counter, latches = _counter(header), [b for b in header.predecessors() if b is not entry]
    if (
        counter is None
        or len(latches) != 1
        or not isinstance(back := latches[0].last_op, cf.BranchOp)
    ):
        return None
    test = header.last_op
    assert isinstance(test, cf.ConditionalBranchOp)
    done, advance = test.else_block, back.prev_op
    if len(done.predecessors()) != 1 or len(done.ops) != 1 or not isinstance(advance, fir.StoreOp):
        return None
    exits = [block for block in loop.region.blocks if isinstance(block.last_op, acc.YieldOp)]
    count, countdown = _store_to(entry, counter), _store_to(latches[0], counter)
    first, increment = _store_to(entry, advance.memref), advance.value.owner
    if exits != [done] or not isinstance(increment, arith.AddiOp):
        return None
    if count is None or countdown is None or first is None:
        return None
    step = increment.rhs
    if isinstance(step.owner, fir.LoadOp) and step.owner.parent is not entry:
        if (saved := _store_to(entry, step.owner.memref)) is None:
            return None
        step = saved.value
    elif isinstance(step.owner, Operation) and step.owner.parent is latches[0]:
        return None

    e = Emitter.before(loop)
    for op in list(entry.ops):
        if not isinstance(op, fir.AllocaOp | fir.StoreOp | fir.DeclareOp | cf.BranchOp):
            move(op, e)
    trips = e.max(to_i64(e, count.value), 0)
    counted = Range(to_i64(e, first.value), to_i64(e, step), trips, first.value.type)
    first.operands[0] = entry.insert_arg(first.value.type, 0)
    _erase_update(advance)
    _erase_update(countdown)
    erase(count)
    start.successors = [test.then_block]
    back.successors = [done]
    loop.region.erase_block(header)
    return counted
