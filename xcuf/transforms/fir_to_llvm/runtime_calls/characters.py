"""The character intrinsics that flang does not turn into loops, for the default kind."""

from collections.abc import Callable

from xdsl.dialects.builtin import i1, i8
from xdsl.ir import Operation, SSAValue

from xcuf.analysis.types import LayoutError, element_type
from xcuf.transforms.fir_to_llvm.arrays import Array
from xcuf.transforms.fir_to_llvm.runtime_calls.results import Cell, allocate_result
from xcuf.transforms.fir_to_llvm.runtime_calls.table import expands
from xcuf.transforms.regions.assignments import typed
from xcuf.transforms.support.emitter import Emitter, Int


def _letter(e: Emitter, text: SSAValue, index: Int) -> SSAValue:
    return e.load(i8, e.offset(text, index))


def _any(e: Emitter, count: Int, holds: Callable[[SSAValue], SSAValue]) -> SSAValue:
    return e.compare("ne", _position(e, count, e.const(1, i1), holds), 0)


def _position(
    e: Emitter, count: Int, back: SSAValue, holds: Callable[[SSAValue], SSAValue]
) -> SSAValue:
    """The first index that a test holds for, or the last. It counts from 1, and 0 means none."""
    found = Cell.holding(e, e.const(0))
    with e.for_(0, count) as index:
        is_open = e.or_(back, e.compare("eq", found.get(), 0))
        with e.if_(e.and_(is_open, holds(index))):
            found.set(e.add(index, 1))
    return found.get()


def _is_in_set(e: Emitter, call: Operation, index: SSAValue) -> SSAValue:
    text, _, letters, count, _ = call.operands
    letter = _letter(e, text, index)
    return _any(e, count, lambda n: e.compare("eq", _letter(e, letters, n), letter))


@expands("Scan1")
def _scan(e: Emitter, call: Operation) -> SSAValue:
    return _position(e, call.operands[1], call.operands[4], lambda n: _is_in_set(e, call, n))


@expands("Verify1")
def _verify(e: Emitter, call: Operation) -> SSAValue:
    _, length, _, _, back = call.operands
    return _position(e, length, back, lambda n: e.not_(_is_in_set(e, call, n)))


@expands("Index1")
def _index(e: Emitter, call: Operation) -> SSAValue:
    text, length, part, count, back = call.operands

    def starts_at(start: SSAValue) -> SSAValue:
        rest = e.offset(text, start)
        return e.not_(
            _any(e, count, lambda n: e.compare("ne", _letter(e, rest, n), _letter(e, part, n)))
        )

    return _position(e, e.add(e.sub(length, count), 1), back, starts_at)


@expands("Trim")
def _trim(e: Emitter, call: Operation) -> None:
    box = typed(call.operands[1])
    if getattr(element_type(box.type), "kind", 1) != 1:
        raise LayoutError("TRIM of wide characters")
    text = Array.of_box(e, box)
    length = _position(
        e,
        text.element_bytes,
        e.const(1, i1),
        lambda n: e.compare("ne", _letter(e, text.base, n), ord(" ")),
    )
    result = allocate_result(e, call.operands[0], [], length)
    e.copy_bytes(Array.of_box(e, result).base, text.base, length)
