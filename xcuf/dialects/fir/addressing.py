"""Shapes, sections, and the addresses of elements and components."""

import re
from abc import ABC
from collections.abc import Sequence

from xdsl.dialects.builtin import (
    I32,
    ComplexType,
    DenseArrayBase,
    NoneAttr,
    StringAttr,
    TupleType,
    i32,
)
from xdsl.ir import Attribute, TypeAttribute
from xdsl.irdl import (
    IRDLOperation,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import NoMemoryEffect

from xcuf.dialects.fir.boxes import check_section
from xcuf.dialects.fir.constraints import (
    AnyCoordinate,
    AnyInteger,
    AnyReference,
    AnyRefOrBox,
    AnyShapeOrShift,
)
from xcuf.dialects.fir.queries import dereference, entity_type, is_box, rank_of, shape_rank
from xcuf.dialects.fir.records import RecordType
from xcuf.dialects.fir.types import (
    CharacterType,
    FieldType,
    LenType,
    ReferenceType,
    SequenceType,
    ShapeShiftType,
    ShapeType,
    ShiftType,
    SliceType,
    VectorType,
)
from xcuf.dialects.support.definition import SEGMENTS, Value, op_definition
from xcuf.dialects.support.elements import Directive, Signature
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check
from xcuf.dialects.support.writer import NoCustomForm, Writer

DYNAMIC_FIELD = -(2**31)
"""In `field_indices`, a step that the next operand gives."""


class _Path:
    """Follows the steps of `fir.coordinate_of` through a type."""

    def __init__(self, base: Attribute) -> None:
        self.type = entity_type(base)
        self._dimension = 0

    def step(self, index: int) -> None:
        type = self.type
        if isinstance(type, RecordType) and 0 <= index < len(type.fields):
            self.type = type.fields[index][1]
        elif isinstance(type, SequenceType) and self._dimension + 1 < len(type.shape):
            self._dimension += 1
        else:
            self.type = type.type if isinstance(type, SequenceType) else NoneAttr()
            self._dimension = 0


class Coordinates(Directive):
    """All of `fir.coordinate_of`: `%base, %index, component : (types) -> type`."""

    def read(self, reader: Reader) -> None:
        reader.operand("ref")
        steps: list[str | None] = []
        while reader.accept(","):
            steps.append(reader.parser.parse_optional_identifier())
            if steps[-1] is None:
                reader.operand("coor")
        reader.entries.update(reader.parser.parse_optional_attr_dict())
        reader.expect(":")
        Signature().read(reader)
        reader.set("baseType", base := reader.types["ref"][0])
        if not any(steps):
            return
        path, indices = _Path(base), list[int]()
        for name in steps:
            index = DYNAMIC_FIELD if name is None else None
            if name is not None and isinstance(path.type, RecordType):
                index = path.type.field_index(name)
            if index is None:
                reader.parser.raise_error(f"'{name}' is not a component of the type")
            indices.append(index)
            path.step(index)
        reader.set("field_indices", DenseArrayBase.from_list(i32, indices))

    def write(self, writer: Writer) -> None:
        base, values = writer.take("ref"), list(writer.take_values("coor"))
        writer.require(writer.take("baseType") == base.type)
        indices = [DYNAMIC_FIELD] * len(values)
        if writer.has("field_indices"):
            indices = writer.take("field_indices").get_values()
            writer.require(len(indices) > len(values))
        writer.values(base)
        path = _Path(base.type)
        for index in indices:
            writer.text(",")
            if index == DYNAMIC_FIELD:
                writer.values(values.pop(0))
            elif isinstance(path.type, RecordType) and 0 <= index < len(path.type.fields):
                writer.text(path.type.fields[index][0])
            else:
                raise NoCustomForm
            path.step(index)
        writer.dictionary()
        writer.text(":")
        Signature().write(writer)


@op_definition
class CoordinateOfOp(IRDLOperation):
    """The address of a component or element, with subscripts counted from 0."""

    name = "fir.coordinate_of"

    ref = operand_def(AnyRefOrBox)
    coor = var_operand_def(AnyCoordinate)
    baseType = prop_def(TypeAttribute)
    field_indices = opt_prop_def(DenseArrayBase[I32])
    result_0 = result_def(AnyReference)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "custom<Coordinates>()"

    def verify_(self) -> None:
        if self.field_indices is not None:
            check(
                self.field_indices.get_values().count(DYNAMIC_FIELD) == len(self.coor),
                "field_indices must have one dynamic entry for each coordinate",
            )
        type = entity_type(self.ref.type)
        check(
            isinstance(
                type,
                SequenceType | RecordType | TupleType | ComplexType | CharacterType | VectorType,
            )
            or is_box(dereference(self.ref.type)),
            "cannot apply to this element type",
        )


@op_definition
class ArrayCoorOp(IRDLOperation):
    """The address of an element, with Fortran's subscripts."""

    name = "fir.array_coor"

    memref = operand_def(AnyRefOrBox)
    shape = opt_operand_def(AnyShapeOrShift)
    slice = opt_operand_def(SliceType)
    indices = var_operand_def(AnyCoordinate)
    typeparams = var_operand_def(AnyInteger)
    result_0 = result_def(ReferenceType)

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $memref (`(` $shape^ `)`)? (`[` $slice^ `]`)? $indices (`typeparams` $typeparams^)?
        attr-dict `:` functional-type(operands, results)
    """

    def verify_(self) -> None:
        check(
            isinstance(entity_type(self.memref.type), SequenceType),
            "must be a reference to an array",
        )
        rank = rank_of(self.memref.type)
        if rank is not None:
            check_section(rank, self.shape, self.slice)
            check(
                self.slice is not None or len(self.indices) == rank,
                "number of indices do not match dim rank",
            )


class ComponentName(Directive):
    """`name, type`, with the lengths of the type after it. The word is the kind of result."""

    def read(self, reader: Reader) -> None:
        reader.set("field_id", StringAttr(reader.parser.parse_identifier_or_str_literal()))
        reader.expect(",")
        reader.set("on_type", reader.parser.parse_type())
        if reader.accept("("):
            reader.operand_list("typeparams")
            closed = reader.accept(")")
            reader.expect(":")
            reader.types["typeparams"] = reader.type_list()
            if not closed:
                reader.expect(")")

    def write(self, writer: Writer) -> None:
        name: str = writer.take("field_id").data
        writer.require(re.fullmatch(r"[A-Za-z_][\w$.]*", name, re.ASCII))
        writer.text(name, ",")
        writer.attributes(writer.take("on_type"))


class _ComponentOp(IRDLOperation, ABC):
    typeparams = var_operand_def(AnyInteger)
    field_id = prop_def(StringAttr)
    on_type = prop_def(RecordType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "custom<ComponentName>()"


@op_definition
class FieldIndexOp(_ComponentOp):
    """Names a component of a derived type."""

    name = "fir.field_index"

    res = result_def(FieldType)


@op_definition
class LenParamIndexOp(_ComponentOp):
    """Names a length parameter of a derived type."""

    name = "fir.len_param_index"

    res = result_def(LenType)


@op_definition
class ShapeOp(IRDLOperation):
    """Extents, for an array whose lower bounds are 1."""

    name = "fir.shape"

    extents = var_operand_def(AnyInteger)
    result_0 = result_def(ShapeType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"

    def __init__(self, extents: Sequence[Value]) -> None:
        super().__init__(operands=[extents], result_types=[ShapeType(len(extents))])

    def verify_(self) -> None:
        check(len(self.extents) == shape_rank(self.result_0), "shape type rank mismatch")


@op_definition
class ShapeShiftOp(IRDLOperation):
    """A lower bound and an extent for each dimension."""

    name = "fir.shape_shift"

    pairs = var_operand_def(AnyInteger)
    result_0 = result_def(ShapeShiftType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"

    def __init__(self, pairs: Sequence[Value]) -> None:
        super().__init__(operands=[pairs], result_types=[ShapeShiftType(len(pairs) // 2)])

    def verify_(self) -> None:
        check(len(self.pairs) % 2 == 0, "requires a multiple of 2 args")
        check(len(self.pairs) == 2 * shape_rank(self.result_0), "shape type rank mismatch")


@op_definition
class ShiftOp(IRDLOperation):
    """Lower bounds."""

    name = "fir.shift"

    origins = var_operand_def(AnyInteger)
    result_0 = result_def(ShiftType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"

    def verify_(self) -> None:
        check(len(self.origins) == shape_rank(self.result_0), "shift type rank mismatch")


@op_definition
class SliceOp(IRDLOperation):
    """A triplet for each dimension, then a path of components, then a substring."""

    name = "fir.slice"

    triples = var_operand_def(AnyInteger)
    fields = var_operand_def(AnyCoordinate)
    substr = var_operand_def(AnyInteger)
    result_0 = result_def(SliceType)

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $triples (`path` $fields^)? (`substr` $substr^)? attr-dict `:` functional-type(operands,
        results)
    """

    def verify_(self) -> None:
        check(len(self.triples) % 3 == 0, "requires a multiple of 3 args")
        check(len(self.triples) == 3 * shape_rank(self.result_0), "slice type rank mismatch")
