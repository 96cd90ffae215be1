"""Builds operations on whole vectors."""

from collections.abc import Callable, Iterable, Sequence

from xdsl.dialects.builtin import (
    DenseArrayBase,
    DenseIntOrFPElementsAttr,
    IntegerAttr,
    IntegerType,
    VectorType,
    i1,
    i8,
    i32,
    i64,
)
from xdsl.ir import Attribute, Operation, SSAValue
from xdsl.utils.hints import isa

from xcuf.analysis.structure import constant_int
from xcuf.dialects import llvm
from xcuf.transforms.builders.emitter import Emitter, Int
from xcuf.transforms.schedule.cpu.vectors.kinds import elementwise_intrinsic


def element_of(value: SSAValue) -> Attribute:
    return value.type.element_type if isa(value.type, VectorType) else value.type


def step_from(e: Emitter, address: SSAValue, offset: Int) -> SSAValue:
    """An address that need not be in bounds, as that of an idle lane is not."""
    offset = e.operand(offset)
    shape = offset.type if isa(offset.type, VectorType) else None
    type = address.type if shape is None else VectorType(element_of(address), shape.shape)
    indices = DenseArrayBase.from_list(i32, [llvm.GEP_USE_SSA_VAL])
    return e.create(
        llvm.GEPOp, [address, offset], type, {"rawConstantIndices": indices, "elem_type": i8}
    )


class Lanes:
    """Vectors of one width, at an emitter's place."""

    def __init__(self, e: Emitter, frame: Emitter, width: int) -> None:
        self.e, self.frame, self.width = e, frame, width

    def at(self, e: Emitter) -> "Lanes":
        return Lanes(e, self.frame, self.width)

    @property
    def half(self) -> "Lanes":
        return Lanes(self.e, self.frame, self.width // 2)

    def of(self, element: Attribute) -> VectorType:
        return VectorType(element, [self.width])

    def numbers(self, numbers: Iterable[int], element: IntegerType = i64) -> SSAValue:
        value = DenseIntOrFPElementsAttr.from_list(VectorType(element, [self.width]), [*numbers])
        return self.e.create(llvm.ConstantOp, (), value.type, {"value": value})

    def steps(self, step: int, element: IntegerType = i64) -> SSAValue:
        return self.numbers((lane * step for lane in range(self.width)), element)

    def pick(
        self, vector: SSAValue, places: Sequence[int], rest: SSAValue | None = None
    ) -> SSAValue:
        """A place past the end of the vector is in the `rest`, or else gives zero."""
        rest = self.e.zero(vector.type) if rest is None else rest
        type = VectorType(element_of(vector), [len(places)])
        order = DenseArrayBase.from_list(i32, places)
        return self.e.value(llvm.ShuffleVectorOp(vector, rest, order, type))

    def halves(self, vector: SSAValue) -> list[SSAValue]:
        half = self.width // 2
        return [self.pick(vector, range(start, start + half)) for start in (0, half)]

    def splat(self, value: SSAValue) -> SSAValue:
        e, type = self.e, self.of(value.type)
        first = e.create(llvm.InsertElementOp, [e.zero(type), value, e.const(0, i32)], type)
        return self.pick(first, [0] * self.width)

    def lane(self, vector: SSAValue, number: Int) -> SSAValue:
        return self.e.value(llvm.ExtractElementOp(vector, self.e.operand(number, i32)))

    def convert(self, kind: type[llvm.GenericCastOp], vector: SSAValue, to: Attribute) -> SSAValue:
        return self.e.create(kind, [vector], self.of(to))

    def compare(self, predicate: str, a: SSAValue, b: SSAValue) -> SSAValue:
        number = IntegerAttr(llvm.ICmpPredicateFlag(predicate).to_int(), i64)
        return self.e.value(llvm.ICmpOp(a, b, number))

    def elementwise(self, op: Operation, operands: Sequence[SSAValue]) -> SSAValue:
        """The op, on vectors. An intrinsic's flags stay as they are."""
        result = self.of(op.results[0].type)
        if (name := elementwise_intrinsic(op)) is None:
            return self.e.create(type(op), operands, result, dict(op.properties))
        flags = {n: constant_int(v) for n, v in enumerate(op.operands) if v.type == i1}
        given = [
            self.e.const(flags[n] or 0, i1) if n in flags else v for n, v in enumerate(operands)
        ]
        return self.e.apply(name, *given, result=result)

    def freeze(self, vector: SSAValue) -> SSAValue:
        """Idle lanes may hold poison, which must decide nothing."""
        return self.e.value(llvm.FreezeOp(vector))

    def without(self, mask: SSAValue, others: SSAValue) -> SSAValue:
        return self.e.binary(llvm.XOrOp, mask, self.e.and_(mask, others))

    def first(self, count: Int) -> SSAValue:
        """The mask of the first lanes."""
        e = self.e
        idle = e.resize(e.sub(self.width, count), IntegerType(self.width))
        return e.create(llvm.BitcastOp, [e.binary(llvm.LShrOp, -1, idle)], self.of(i1))

    def bits(self, mask: SSAValue) -> SSAValue:
        return self.e.create(llvm.BitcastOp, [mask], IntegerType(self.width))

    def any(self, mask: SSAValue) -> SSAValue:
        return self.e.compare("ne", self.bits(mask), 0)

    def all(self, mask: SSAValue) -> SSAValue:
        return self.e.compare("eq", self.bits(mask), -1)

    def total(self, vector: SSAValue, mask: SSAValue) -> SSAValue:
        lanes, e, type = self, self.e, element_of(vector)
        add, nothing = (llvm.AddOp, 0) if isa(type, IntegerType) else (llvm.FAddOp, -0.0)
        vector = e.select(mask, vector, self.splat(e.const(nothing, type)))
        while lanes.width > 1:
            vector, lanes = e.wrapping(add, *lanes.halves(vector)), lanes.half
        return lanes.lane(vector, 0)

    def spill(self, vector: SSAValue) -> SSAValue:
        self.e.store(vector, place := self.frame.alloca(vector.type))
        return place

    def each(self, mask: SSAValue, action: Callable[[SSAValue], None]) -> None:
        """Does something for each lane of a mask that has one, in their order."""
        e = self.e

        def step(left: SSAValue) -> tuple[SSAValue, Sequence[SSAValue]]:
            lane = e.apply("llvm.cttz", left, e.const(1, i1))
            action(e.resize(lane, signed=False))
            left = e.and_(left, e.wrapping(llvm.SubOp, left, 1))
            return e.compare("ne", left, 0), [left]

        with e.if_(is_whole := self.all(mask)), e.for_(0, self.width) as lane:
            action(lane)
        with e.if_(e.not_(is_whole)):
            e.while_([self.bits(mask)], step)
