"""Loads and stores for the lanes of a mask."""

from dataclasses import dataclass, replace

from xdsl.dialects.builtin import IntegerType, VectorType, i64
from xdsl.ir import Attribute, SSAValue
from xdsl.utils.hints import isa

from xcuf.analysis import types
from xcuf.dialects import llvm
from xcuf.transforms.schedule.cpu.vectors.lanes import Lanes, element_of, step_from
from xcuf.transforms.schedule.cpu.vectors.plan import Shape, Spread

_FARTHEST = 4
_SPARSE = 16
"""Elements that lie so many bytes apart are stored faster one by one."""


def elements_apart(shape: Shape, type: Attribute) -> int | None:
    """How many elements lie from one lane's to the next, if one wide access can reach them all."""
    size = types.size_of(type)
    is_near = isinstance(shape, int) and shape % size == 0 and 0 < abs(shape) <= _FARTHEST * size
    return shape // size if isinstance(shape, int) and is_near else None


@dataclass
class Run:
    """Elements that are a few apart, from the first lane's address."""

    lanes: Lanes
    mask: SSAValue
    first: SSAValue
    apart: int

    def _places(self) -> list[int]:
        width, apart = self.lanes.width, self.apart
        return [lane * apart - min((width - 1) * apart, 0) for lane in range(width)]

    def _start(self, type: Attribute) -> SSAValue:
        return step_from(self.lanes.e, self.first, -self._places()[0] * types.size_of(type))

    def _spread(self, vector: SSAValue) -> SSAValue:
        width, owners = self.lanes.width, {place: n for n, place in enumerate(self._places())}
        places = [owners.get(place, width) for place in range(width * abs(self.apart))]
        return vector if self.apart == 1 else self.lanes.pick(vector, places)

    def _load_all(self, type: Attribute) -> SSAValue:
        """Where there are gaps, two halves overlap so that neither reaches past an end."""
        e, places = self.lanes.e, self._places()
        if self.apart == 1:
            return e.load(self.lanes.of(type), self.first)
        count, start = len(places) // 2 * abs(self.apart), self._start(type)
        second = max(places) + 1 - count
        low, high = (
            e.load(VectorType(type, [count]), step_from(e, start, at * types.size_of(type)))
            for at in (0, second)
        )
        return self.lanes.pick(low, [n if n < count else count + n - second for n in places], high)

    def load(self, type: Attribute, *, is_mostly_whole: bool = False) -> SSAValue:
        """Loads with a mask wait far longer for memory, even if no lane is idle."""
        e, whole = self.lanes.e, VectorType(type, [self.lanes.width * abs(self.apart)])
        if is_mostly_whole:
            ways = lambda: self._load_all(type), lambda: self.load(type)
            return e.choose(self.lanes.all(self.mask), *ways)
        operands = self._start(type), self._spread(self.mask), e.zero(whole)
        found = e.apply("llvm.masked.load", *operands, result=whole)
        return found if self.apart == 1 else self.lanes.pick(found, self._places())

    def store(self, value: SSAValue, *, is_repeated: bool) -> None:
        """A loop may soon read what it stores, and a store with a mask is slow to read back."""
        e, type = self.lanes.e, element_of(value)
        start = self._start(type)
        if is_repeated and self.apart == 1:
            whole, e = e.branch(self.lanes.all(self.mask))
            whole.store(value, start)
        elif abs(self.apart) > 1 and abs(self.apart) * types.size_of(type) >= _SPARSE:
            whole, e = e.branch(self.lanes.all(self.mask))
            for lane, place in enumerate(self._places()):
                address = step_from(whole, start, place * types.size_of(type))
                whole.store(self.lanes.at(whole).lane(value, lane), address)
        rest = replace(self, lanes=self.lanes.at(e))
        e.call("llvm.masked.store", rest._spread(value), start, rest._spread(self.mask))


@dataclass
class Scattered:
    """Elements at any addresses. Irregular ones are tested, since they are often neighbours."""

    lanes: Lanes
    mask: SSAValue
    addresses: SSAValue
    shape: Shape
    subscript: tuple[SSAValue, SSAValue] | None = None
    """Narrow integers that count the elements, and the address that the first lane's gives."""

    def _for_all(self, lanes: Lanes, type: Attribute) -> tuple[SSAValue, SSAValue]:
        """Addresses and a full mask. Idle lanes get a spare place, so LLVM need not test each."""
        spare = lanes.splat(lanes.frame.alloca(type))
        return lanes.e.select(self.mask, self.addresses, spare), lanes.first(lanes.width)

    def _as_run(self, type: Attribute) -> tuple[SSAValue, Run]:
        """Whether they are not neighbours, and the run that they form if they are."""
        lanes, e, step = self.lanes, self.lanes.e, types.size_of(type)
        if self.subscript is None:
            addresses = lanes.freeze(self.addresses)
            numbers = e.create(llvm.PtrToIntOp, [addresses], lanes.of(i64))
            first = lanes.lane(addresses, 0)
        else:
            (numbers, first), step = self.subscript, 1
        start, kind = lanes.lane(numbers, 0), element_of(numbers)
        assert isa(kind, IntegerType)
        expected = e.wrapping(llvm.AddOp, lanes.splat(start), lanes.steps(step, kind))
        differ = lanes.any(e.and_(self.mask, lanes.compare("ne", numbers, expected)))
        wraps = e.compare("sgt", start, (1 << kind.bitwidth - 1) - step * lanes.width)
        return e.or_(differ, wraps), Run(lanes, self.mask, first, 1)

    def load(self, type: Attribute, *, is_mostly_whole: bool) -> SSAValue:
        e, result = self.lanes.e, self.lanes.of(type)

        def gather() -> SSAValue:
            operands = *self._for_all(self.lanes, type), e.zero(result)
            return e.apply("llvm.masked.gather", *operands, result=result)

        if self.shape is not Spread.IRREGULAR:
            return gather()
        is_scattered, run = self._as_run(type)
        return e.choose(
            is_scattered, gather, lambda: run.load(type, is_mostly_whole=is_mostly_whole)
        )

    def store(self, value: SSAValue, *, is_repeated: bool) -> None:
        """Where addresses are equal, the last lane's value stays."""
        e = self.lanes.e
        if self.shape is Spread.IRREGULAR:
            is_scattered, run = self._as_run(element_of(value))
            e, together = e.branch(is_scattered)
            replace(run, lanes=self.lanes.at(together)).store(value, is_repeated=False)
        e.call("llvm.masked.scatter", value, *self._for_all(self.lanes.at(e), element_of(value)))
