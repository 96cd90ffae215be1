"""
Array sections. flang makes one as a descriptor with a slice or, if it is contiguous and of constant
shape, as the address of its first element.
"""

from dataclasses import dataclass

from xdsl.ir import SSAValue

from xcuf.analysis.structure import constant_int
from xcuf.analysis.types import rank_of
from xcuf.dialects import fir


@dataclass(frozen=True)
class Section:
    parent: tuple[SSAValue, SSAValue | None]
    """The whole array, and its shape."""
    triplets: list[tuple[SSAValue, int | None]]
    """Each first subscript, and its step: 0 for a scalar subscript, and None if it is unknown."""


def rank_started_by(value: SSAValue) -> int:
    """If this takes the address of an element for that of a section, the section's rank."""
    op = value.owner
    is_start = isinstance(op, fir.ConvertOp) and isinstance(op.value.owner, fir.ArrayCoorOp)
    return rank_of(value.type) if is_start else 0


def _section(value: SSAValue) -> Section | None:
    op = value.owner
    if isinstance(op, fir.ConvertOp) and isinstance(start := op.value.owner, fir.ArrayCoorOp):
        rank = rank_started_by(value)
        steps = [(first, int(n < rank)) for n, first in enumerate(start.indices)]
        return Section((start.memref, start.shape), [*steps]) if start.slice is None else None
    if isinstance(op, fir.BoxAddrOp | fir.ConvertOp):
        return _section(op.operands[0])
    if not isinstance(op, fir.EmboxOp | fir.ReboxOp) or op.slice is None:
        return None
    if not isinstance(slice := op.slice.owner, fir.SliceOp) or slice.fields:
        return None
    triplets = [
        (first, 0 if isinstance(last.owner, fir.UndefinedOp) else constant_int(step) or None)
        for first, last, step in zip(*(slice.triples[n::3] for n in range(3)), strict=True)
    ]
    return Section((op.operands[0], op.shape), triplets)


def section_behind(element: fir.ArrayCoorOp) -> Section | None:
    """The section through which the subscripts of an element count, from 1."""
    from_one = element.shape is None or isinstance(element.shape.owner, fir.ShapeOp)
    if not from_one or element.slice is not None or (section := _section(element.memref)) is None:
        return None
    rank = sum(step != 0 for _, step in section.triplets)
    return section if rank == len(element.indices) else None
