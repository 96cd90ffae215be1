"""Puts a CUDA kernel into a form in which its blocks can be copied freely."""

from collections.abc import Collection, Sequence

from xdsl.ir import Attribute, Block, Operation, SSAValue

from xcuf.analysis.structure import ancestors, constant_int, is_pure, successors, users
from xcuf.analysis.types import is_scalar
from xcuf.dialects import llvm
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.rewriting import erase, move
from xcuf.transforms.schedule.pointers import base_of

_DIVISIONS = (llvm.SDivOp, llvm.UDivOp, llvm.SRemOp, llvm.URemOp)


def may_trap(op: Operation) -> bool:
    return isinstance(op, _DIVISIONS) and (constant_int(op.rhs) or 0) <= 0


def is_variable(alloca: llvm.AllocaOp) -> bool:
    """Whether a local is only ever loaded and stored, as a whole."""

    def is_whole(op: Operation, index: int) -> bool:
        if isinstance(op, llvm.StoreOp):
            return index == 1 and op.value.type == alloca.elem_type
        return isinstance(op, llvm.LoadOp) and op.results[0].type == alloca.elem_type

    return constant_int(alloca.size) == 1 and all(
        is_whole(u.operation, u.index) for u in alloca.res.uses
    )


def _next_ops(op: Operation) -> list[Operation | None]:
    """Those that may run after an op is done. A region may be repeated."""
    if op.next_op is not None or isinstance(op, llvm.ReturnOp):
        return [op.next_op]
    if op.successors:
        return [block.first_op for block in op.successors]
    parent = op.parent_op()
    return [] if parent is None or isinstance(parent, llvm.FuncOp) else [parent]


def _may_be_read(store: llvm.StoreOp) -> bool:
    """For a store to a variable."""
    loads = [op for op in users(store.ptr) if isinstance(op, llvm.LoadOp)]
    around = set(ancestors(store))
    reading = {op for load in loads for op in (load, *ancestors(load))} - around
    pending, seen = _next_ops(store) if loads else [], set[Operation]()
    for op in pending:
        if op in reading:
            return True
        if op is None or op in seen or (isinstance(op, llvm.StoreOp) and op.ptr is store.ptr):
            continue
        seen.add(op)
        pending += _next_ops(op)
        pending += [r.blocks[0].first_op for r in op.regions if r.blocks and op in around]
    return False


def is_unused(value: SSAValue) -> bool:
    """CUDA's atomic functions have a result, which often goes to a variable that nothing reads."""

    def ignores(op: Operation) -> bool:
        if isinstance(op, llvm.StoreOp) and isinstance(local := op.ptr.owner, llvm.AllocaOp):
            return is_variable(local) and not _may_be_read(op)
        return is_pure(op) and all(map(is_unused, op.results))

    return all(map(ignores, users(value)))


def interleave(array: SSAValue, lanes: int) -> Attribute | None:
    """
    Spreads a local's elements `lanes` apart, and returns their type. Does nothing unless it is
    only subscripted, and read and written as numbers of one type.
    """
    addresses, accessed, steps = [array], set[Attribute](), list[llvm.GEPOp]()
    for address in addresses:
        for use in address.uses:
            op = use.operation
            if (
                isinstance(op, llvm.GEPOp)
                and len(op.rawConstantIndices) == len(op.ssa_indices) == 1
            ):
                steps.append(op)
                addresses.append(op.result)
            elif isinstance(op, llvm.LoadOp) or (isinstance(op, llvm.StoreOp) and use.index == 1):
                accessed.add((op.results or op.operands)[0].type)
            else:
                return None
    if len(accessed) != 1 or not is_scalar(element := accessed.pop()):
        return None
    for op in steps:
        op.operands[1] = Emitter.before(op).mul(op.operands[1], lanes)
    return element


def hoist_thread_constants(
    blocks: Sequence[Block], prologue: Block, variables: set[SSAValue]
) -> None:
    """
    Moves to the prologue what follows from a thread's indices and the kernel's arguments. That is
    cheaper to compute again than to keep, and it leaves subscripts plain enough to vectorise.
    """
    inside = set(blocks)
    owner = prologue.parent_op()
    assert owner is not None
    e = Emitter.at_end(prologue, owner)

    def is_ready(value: SSAValue) -> bool:
        block = value.owner if isinstance(value.owner, Block) else value.owner.parent
        return block not in inside

    for op in [op for block in blocks for op in block.ops]:
        if op.parent is None or not all(map(is_ready, op.operands)):
            continue
        if is_pure(op) and not may_trap(op):
            move(op, e)
        elif isinstance(op, llvm.StoreOp) and op.ptr in variables:
            accesses = users(op.ptr)
            if sum(isinstance(access, llvm.StoreOp) for access in accesses) > 1:
                continue
            variables.remove(op.ptr)
            value = op.value
            for access in accesses:
                for result in access.results:
                    result.replace_all_uses_with(value)
                erase(access)


def _demote_arguments(block: Block, frame: Emitter, variables: set[SSAValue]) -> None:
    slots = [frame.alloca(argument.type) for argument in block.args]
    variables.update(slots)
    for branch in dict.fromkeys(use.operation for use in list(block.uses)):
        edges = [list(branch.operands)]
        if isinstance(branch, llvm.CondBrOp):
            edges = [list(branch.then_arguments), list(branch.else_arguments)]
        targets = list(branch.successors)
        for n in [n for n, target in enumerate(targets) if target is block]:
            targets[n] = Block()
            assert block.parent is not None
            assert branch.parent is not None
            block.parent.insert_block_after(targets[n], branch.parent)
            e = Emitter.at_end(targets[n], branch)
            for value, slot in zip(edges[n], slots, strict=True):
                e.store(value, slot)
            e.insert(llvm.BrOp(block))
            edges[n] = []
        e = Emitter.before(branch)
        if isinstance(branch, llvm.CondBrOp):
            e.insert(llvm.CondBrOp(branch.cond, targets[0], edges[0], targets[1], edges[1]))
        else:
            e.insert(llvm.BrOp(targets[0]))
        erase(branch)
    assert block.first_op is not None
    e = Emitter.before(block.first_op)
    for argument, slot in reversed(list(zip(block.args, slots, strict=True))):
        argument.replace_all_uses_with(e.load(argument.type, slot))
        block.erase_arg(argument)


def _repeat_subscripts(blocks: Sequence[Block]) -> None:
    """A local array can be interleaved only if no address in it is kept in a variable."""
    steps = [op for block in blocks for op in block.ops if isinstance(op, llvm.GEPOp)]
    pending = [op for op in steps if isinstance(base_of(op.ptr).owner, llvm.AllocaOp)]
    for op in pending:
        for use in [use for use in op.result.uses if use.operation.parent is not op.parent]:
            use.operation.operands[use.index] = Emitter.before(use.operation).value(op.clone())
            if isinstance(base := op.ptr.owner, llvm.GEPOp) and base.parent in blocks:
                pending.append(base)


def demote(first: Block, frame: Emitter, variables: set[SSAValue]) -> None:
    """Makes a variable of every value that passes from one block to another."""
    region = first.parent
    assert region is not None
    for block in [block for block in region.blocks if block.args]:
        _demote_arguments(block, frame, variables)
    _repeat_subscripts(list(region.blocks))
    for op in [op for block in region.blocks for op in block.ops]:
        for result in op.results:
            outside = [use for use in result.uses if use.operation.parent is not op.parent]
            if not outside:
                continue
            variables.add(slot := frame.alloca(result.type))
            Emitter.after(op).store(result, slot)
            for use in outside:
                use.operation.operands[use.index] = Emitter.before(use.operation).load(
                    result.type, slot
                )


def live_variables(
    blocks: Sequence[Block], variables: Collection[SSAValue]
) -> dict[Block, set[SSAValue]]:
    """The variables whose value on entry to each block may be read."""
    live: dict[Block, set[SSAValue]] = {block: set() for block in blocks}
    stored: dict[Block, set[SSAValue]] = {block: set() for block in blocks}
    for block in blocks:
        for op in block.ops:
            if isinstance(op, llvm.StoreOp):
                stored[block].add(op.ptr)
            elif (
                isinstance(op, llvm.LoadOp) and op.ptr in variables and op.ptr not in stored[block]
            ):
                live[block].add(op.ptr)
    changed = True
    while changed:
        changed = False
        for block in reversed(blocks):
            later = {v for successor in successors(block) for v in live[successor]} - stored[block]
            changed |= not later <= live[block]
            live[block] |= later
    return live
