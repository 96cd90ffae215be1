"""
Leaves out the threads that return at once, because they lie past a bound such as `i <= n`. The
others then need no test for it, and count as going the same way.
"""

from collections.abc import Iterator

from xdsl.dialects.builtin import i1, i32
from xdsl.ir import Block, SSAValue

from xcuf.analysis.polynomials import Polynomial
from xcuf.analysis.structure import is_pure, reverse_postorder, successors
from xcuf.dialects import llvm
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.schedule.cpu.lockstep.bounds import Comparison, comparisons
from xcuf.transforms.schedule.cpu.lockstep.values import Thread, Values
from xcuf.transforms.schedule.cpu.threads import Threads

_FAR = 1 << 30
"""No thread's index is as large."""


def _is_idle(block: Block, thread: Thread) -> bool:
    return not thread.flow.nest[block] and all(
        is_pure(op)
        or isinstance(op, llvm.LoadOp | llvm.BrOp | llvm.CondBrOp | llvm.ReturnOp)
        or (isinstance(op, llvm.StoreOp) and op.ptr in thread.variables)
        for op in block.ops
    )


def _entry_tests(values: Values) -> Iterator[Comparison]:
    """What holds in every thread that does anything."""
    thread, block = values.thread, values.thread.flow.blocks[0]
    while _is_idle(block, thread):
        ways = successors(block)
        busy = [way for way in ways if not all(_is_idle(b, thread) for b in reverse_postorder(way))]
        if len(busy) != 1:
            return
        if isinstance(end := block.last_op, llvm.CondBrOp):
            yield from comparisons(values, end.cond, busy[0] is ways[0])
        block = busy[0]


def _axis_of(values: Values, test: Comparison) -> tuple[int, int] | None:
    """The one index that the left side less the right follows, and its sign there."""
    difference = test.difference(values)
    for number, axis in enumerate(values.axes):
        sign = difference.terms.get((axis,), 0)
        rest = difference - Polynomial([((axis,), sign)])
        if abs(sign) == 1 and all(atom.is_uniform for atom in rest.atoms):
            return number, sign
    return None


def _difference_at_origin(threads: Threads, values: Values, op: llvm.ICmpOp) -> SSAValue:
    e = threads.frame
    done: dict[SSAValue, SSAValue] = dict.fromkeys(threads.prologue.args[:3], e.const(0, i32))
    sides = (e.resize(values.compute(e, side, done)) for side in op.operands)
    return e.resize(e.max(e.min(e.apply("llvm.ssub.sat", *sides), _FAR), -_FAR), i32)


def trim_margins(threads: Threads, values: Values) -> None:
    """For threads that never meet."""
    e = threads.frame
    for test in list(_entry_tests(values)):
        found = _axis_of(values, test)
        if found is None or not test.signs or not all(map(values.can_compute, test.op.operands)):
            continue
        (axis, slope), difference = found, _difference_at_origin(threads, values, test.op)
        for sign, gap in test.signs:
            slack = e.sub(e.mul(difference, sign), gap)
            if sign == slope:
                threads.starts[axis].append(e.sub(0, slack))
            else:
                threads.stops[axis].append(e.add(slack, 1))
        test.op.res.replace_all_uses_with(Emitter.before(test.op).const(test.holds, i1))
