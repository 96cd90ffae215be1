"""The local arrays of a CPU kernel."""

from xdsl.dialects.builtin import IntegerAttr, i8
from xdsl.ir import Operation, SSAValue

from xcuf.analysis.structure import ops_in
from xcuf.analysis.types import PTR
from xcuf.analysis.variables import fixed_size
from xcuf.dialects import llvm
from xcuf.dialects.offload import marks
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.rewriting import erase
from xcuf.transforms.device.library import checked
from xcuf.transforms.schedule.common import place_locals

_CACHE_LINE = 64


def _renew(e: Emitter, old: SSAValue, size: SSAValue, op: Operation) -> SSAValue:
    e.call("free", old)
    size = e.and_(e.add(e.max(size, 1), _CACHE_LINE - 1), -_CACHE_LINE)
    return checked(e, e.apply("aligned_alloc", e.const(_CACHE_LINE), size, result=PTR), op)


def reserve_margins(local: llvm.AllocaOp, reach: int) -> None:
    """Lets accesses reach so many bytes past either end of a local whose size is fixed."""
    margin = max(marks.number(local, marks.MARGIN) or 0, -(-reach // _CACHE_LINE) * _CACHE_LINE)
    marks.set_number(local, marks.MARGIN, margin)


def _add_margins(local: llvm.AllocaOp, margin: int) -> None:
    e = Emitter.before(local)
    whole = e.insert(llvm.AllocaOp(e.const((fixed_size(local) or 0) + 2 * margin), i8))
    local.res.replace_all_uses_with(e.offset(whole.res, margin))
    erase(local)


def place_in_whole_lines(function: llvm.FuncOp) -> None:
    """
    A vector that is stored across two lines or pages is slow to read back, and a line that two
    cores share is slower still.
    """
    for local in ops_in(function, llvm.AllocaOp):
        if margin := marks.number(local, marks.MARGIN):
            _add_margins(local, margin)
    place_locals(function, _renew)
    for local in ops_in(function.body.blocks[0], llvm.AllocaOp):
        if (fixed_size(local) or 0) > _CACHE_LINE:
            local.alignment = IntegerAttr(_CACHE_LINE, 64)
