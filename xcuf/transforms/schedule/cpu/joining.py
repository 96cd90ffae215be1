"""
Lets one call run several neighbouring blocks, as one block with longer rows. Their threads go on
counting past `blockDim%x`, which is right if the kernel only uses their place in the whole grid.
"""

from xdsl.dialects.builtin import i32
from xdsl.ir import SSAValue

from xcuf.analysis.polynomials import ONE, Polynomial
from xcuf.analysis.structure import users
from xcuf.dialects import llvm
from xcuf.dialects.offload import marks
from xcuf.runtime.abi import KernelFlag
from xcuf.transforms.builders.emitter import Int
from xcuf.transforms.schedule.common import add_flags
from xcuf.transforms.schedule.cpu.blocks import Schedule
from xcuf.transforms.schedule.cpu.lockstep.values import Values
from xcuf.transforms.schedule.cpu.strides import is_across, is_along
from xcuf.transforms.schedule.cpu.threads import Threads
from xcuf.transforms.schedule.cpu.variables import live_variables

_LINEAR = (llvm.AddOp, llvm.SubOp, llvm.MulOp, llvm.SExtOp, llvm.TruncOp)
_LONGEST_ROW, _ROW_OF_TILE = 1 << 20, 64
_MOST_THREADS, _FEW_VARIABLES = 4096, 8
"""Where code is cut, each thread's variables wait on the stack."""


def _uses_only_place(threads: Threads, values: Values, width: Polynomial) -> bool:
    """Whether nothing tells a thread from the one that is `width` further, in the block before."""
    pending: list[SSAValue] = [threads.prologue.args[0], threads.block_index]
    thread, block = (values.of(value).atoms[0] for value in pending)
    shift = {thread: Polynomial.of(thread) + width, block: Polynomial.of(block) - ONE}
    for op in (user for value in pending for user in users(value)):
        if not isinstance(op, _LINEAR) or op.parent is not threads.prologue:
            return False
        result = values.of(op.res)
        if shift.keys().isdisjoint(result.atoms):
            return False
        if result.substituted(shift) != result and op.res not in pending:
            pending.append(op.res)
    return True


def assumed_width(threads: Threads, values: Values) -> Int | None:
    """The `blockDim%x` at which blocks can be joined: itself, or a constant that stands for it."""
    if _uses_only_place(threads, values, values.of(threads.width)):
        return threads.width
    block = tuple(values.of(threads.block_index).atoms)
    products = [op.res for op in threads.prologue.ops if isinstance(op, llvm.MulOp)]
    widths = filter(None, (values.of(product).terms.get(block) for product in products))
    return next((n for n in widths if _uses_only_place(threads, values, Polynomial.of(n))), None)


def _rows_share_lines(schedule: Schedule) -> bool:
    """As in a transposition or a product of matrices, where a block's shape keeps data cached."""
    x, y, z = map(schedule.strides, range(3))
    return any(
        (is_across(x.of(op.ptr)) and (is_along(y.of(op.ptr)) or is_along(z.of(op.ptr))))
        or (schedule.flow.nest[block] and x.of(op.ptr) != 0 and y.of(op.ptr) == 0)
        for block in schedule.flow.blocks
        for op in block.ops
        if isinstance(op, llvm.LoadOp | llvm.StoreOp) and not schedule.threads.is_private(op.ptr)
    )


def join_blocks(schedule: Schedule, width: Int) -> None:
    """For a schedule whose cuts are all there for speed."""
    threads, e = schedule.threads, schedule.threads.frame
    rows, longest = e.product(threads.sizes[1:]), e.const(_LONGEST_ROW, i32)
    if _rows_share_lines(schedule):
        longest = e.select(e.compare("sgt", rows, 1), _ROW_OF_TILE, longest)
    if schedule.cuts:
        live = live_variables(threads.blocks, threads.variables)
        kept = {v for cut in schedule.cuts for v in live[cut]} & schedule.facts.varying
        if not threads.arrays and len(kept) <= _FEW_VARIABLES:
            threads.capacity = _MOST_THREADS
        longest = e.min(longest, e.div(threads.capacity, rows))
    most = e.min(threads.gang.get(e, "followers"), e.sub(e.div(longest, threads.sizes[0]), 1))
    joined = e.select(e.compare("eq", threads.width, width), e.max(most, 0), 0)
    threads.gang.set(e, joined=joined)
    threads.lengthen_rows(e.add(joined, 1))
    threads.kernel.attributes.pop(marks.USUAL_BLOCK, None)
    add_flags(threads.kernel, KernelFlag.JOINS)
