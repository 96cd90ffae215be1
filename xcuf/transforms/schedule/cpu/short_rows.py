"""
A nest often ends in loops over a few components. As rows, they would be too short for vectors, so
they go back inside the body, where LLVM unrolls them.
"""

from collections.abc import Collection

from xdsl.dialects.builtin import i64
from xdsl.ir import Block, Region, SSAValue

from xcuf.analysis.calls import VECTOR_MATH, callee_of
from xcuf.analysis.structure import constant_int, ops_in, users
from xcuf.dialects import llvm, offload
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.rewriting import inline_region
from xcuf.transforms.device.control_flow import flatten
from xcuf.transforms.schedule.cpu.strides import UNROLLED_TRIPS

_MOST_COPIES = 64


def _long_dimensions(loop: offload.LoopOp) -> int:
    kept, copies = len(loop.trips), 1
    while kept > 1 and 0 < (trips := constant_int(loop.trips[kept - 1]) or 0) <= UNROLLED_TRIPS:
        if (copies := copies * trips) > _MOST_COPIES:
            break
        kept -= 1
    return kept


def _gains(loop: offload.LoopOp, accumulators: Collection[SSAValue]) -> bool:
    """
    A row takes a branch with one mask, and an extremum with one step. Iterations that may take long
    are all needed, to share them out.
    """
    sums = [op.results[0] for op in ops_in(loop, llvm.LoadOp) if op.ptr in accumulators]
    return (
        len(loop.body.blocks) == 1
        and all(callee_of(call) in VECTOR_MATH for call in ops_in(loop, llvm.CallOp))
        and not any(isinstance(op, llvm.CallIntrinsicOp) for sum in sums for op in users(sum))
    )


def absorb_short_rows(loop: offload.LoopOp, accumulators: Collection[SSAValue]) -> None:
    """For a flat loop, and the accumulators of its kernel's scalars."""
    kept = _long_dimensions(loop)
    if kept == len(loop.trips) or loop.tile is not None or not _gains(loop, accumulators):
        return
    loop.body.move_blocks(body := Region())
    loop.body.add_block(block := Block(arg_types=[i64] * kept))
    e = Emitter.at_end(block, loop)
    with e.nest(loop.trips[kept:]) as inner:
        inline_region(e, body, [*block.args, *inner])
    e.insert(offload.YieldOp())
    loop.operands = loop.trips[:kept]
    flatten(loop)
