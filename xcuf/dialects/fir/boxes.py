"""Descriptors: making them, and asking about them."""

from abc import ABC
from collections.abc import Sequence

from xdsl.dialects.builtin import (
    AffineMapAttr,
    ArrayAttr,
    FunctionType,
    IndexType,
    IntegerAttr,
    UnitAttr,
    i1,
)
from xdsl.ir import Attribute, SSAValue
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
from xdsl.parser import Parser
from xdsl.traits import NoMemoryEffect

from xcuf.dialects.fir.attributes import PackArrayHeuristicsAttr
from xcuf.dialects.fir.constraints import (
    AnyBox,
    AnyBoxLike,
    AnyCodeOrData,
    AnyInteger,
    AnyReference,
    AnyRefOrBox,
    AnyRefOrBoxLike,
    AnyShape,
    AnyShapeOrShift,
)
from xcuf.dialects.fir.memory import AccessesMemory
from xcuf.dialects.fir.queries import dereference, element_type, is_box, rank_of, shape_rank
from xcuf.dialects.fir.records import RecordType
from xcuf.dialects.fir.types import (
    BoxCharType,
    BoxProcType,
    BoxType,
    CharacterType,
    ClassType,
    ReferenceType,
    SequenceType,
    SliceType,
    TypeDescType,
)
from xcuf.dialects.support.definition import SEGMENTS, Value, op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check, enum_case
from xcuf.dialects.support.writer import Writer


def check_section(rank: int | None, shape: SSAValue | None, slice: SSAValue | None) -> None:
    """A shape and a slice have the rank of the array that they apply to."""
    check(shape is None or shape_rank(shape) == rank, "rank of dimension mismatched")
    check(slice is None or shape_rank(slice) == rank, "rank of dimension in slice mismatched")


@op_definition
class EmboxOp(IRDLOperation):
    """Makes a descriptor for an address."""

    name = "fir.embox"

    memref = operand_def(AnyReference)
    shape = opt_operand_def(AnyShape)
    slice = opt_operand_def(SliceType)
    typeparams = var_operand_def(AnyInteger)
    sourceBox = opt_operand_def(AnyBox)
    accessMap = opt_prop_def(AffineMapAttr)
    allocator_idx = opt_prop_def(IntegerAttr)
    result_0 = result_def(AnyBox)

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $memref (`(` $shape^ `)`)? (`[` $slice^ `]`)? (`typeparams` $typeparams^)? (`source_box`
        $sourceBox^)? (`map` $accessMap^)? attr-dict `:` functional-type(operands, results)
    """

    def __init__(
        self,
        memref: Value,
        result_type: Attribute,
        shape: Value | None = None,
        slice: Value | None = None,
        typeparams: Sequence[Value] = (),
    ) -> None:
        super().__init__(
            operands=[memref, shape, slice, typeparams, None], result_types=[result_type]
        )

    def verify_(self) -> None:
        is_array = isinstance(dereference(self.memref.type), SequenceType)
        check(is_array or self.shape is None, "shape must not be provided for a scalar")
        check(is_array or self.slice is None, "slice must not be provided for a scalar")
        check(
            not self.typeparams
            or isinstance(element_type(self.memref.type), CharacterType | RecordType),
            "LEN parameters require CHARACTER or derived type",
        )
        check(
            self.sourceBox is None or isinstance(self.result_0.type, ClassType),
            "source_box must be used with fir.class result type",
        )


@op_definition
class ReboxOp(IRDLOperation):
    """Makes a descriptor from another: a section, new bounds or a new shape."""

    name = "fir.rebox"

    box = operand_def(AnyBox)
    shape = opt_operand_def(AnyShapeOrShift)
    slice = opt_operand_def(SliceType)
    result_0 = result_def(AnyBox)

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $box (`(` $shape^ `)`)? (`[` $slice^ `]`)? attr-dict `:` functional-type(operands,
        results)
    """

    def verify_(self) -> None:
        rank, result_rank = rank_of(self.box.type), rank_of(self.result_0.type)
        check(
            rank is not None and result_rank is not None,
            "box operand and result must not have unknown rank",
        )
        if self.slice is not None:
            check(shape_rank(self.slice) == rank, "slice operand rank must match box operand rank")
        elif self.shape is not None:
            check(
                shape_rank(self.shape) == result_rank,
                "result type and shape operand ranks must match",
            )


@op_definition
class ReboxAssumedRankOp(IRDLOperation):
    """Copies a descriptor of any rank, with its lower bounds kept or reset."""

    name = "fir.rebox_assumed_rank"

    box = operand_def(AnyRefOrBox)
    lbs_modifier = prop_def(enum_case(3))
    result = result_def(AnyBox)

    traits = traits_def(AccessesMemory())
    assembly_format = """
        $box `lbs` custom<Keyword>($lbs_modifier, i32, preserve, ones, zeroes) attr-dict `:`
        functional-type(operands, results)
    """

    def verify_(self) -> None:
        check(is_box(dereference(self.box.type)), "input must be a box or box address")


@op_definition
class EmboxcharOp(IRDLOperation):
    """Pairs the address of characters with their length."""

    name = "fir.emboxchar"

    memref = operand_def(AnyReference)
    len = operand_def(AnyInteger)
    result_0 = result_def(BoxCharType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "$memref `,` $len attr-dict `:` functional-type(operands, results)"

    def verify_(self) -> None:
        check(
            isinstance(element_type(self.memref.type), CharacterType),
            "must be a reference to characters",
        )


@op_definition
class EmboxprocOp(IRDLOperation):
    """Pairs a procedure with the context of its host."""

    name = "fir.emboxproc"

    func = operand_def(FunctionType)
    host = opt_operand_def(ReferenceType)
    result_0 = result_def(BoxProcType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "$func (`,` $host^)? attr-dict `:` functional-type(operands, results)"


@op_definition
class UnboxcharOp(IRDLOperation):
    """The address and length in a `!fir.boxchar`."""

    name = "fir.unboxchar"

    boxchar = operand_def(BoxCharType)
    result_0 = result_def(ReferenceType)
    result_1 = result_def(AnyInteger)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"


@op_definition
class UnboxprocOp(IRDLOperation):
    """The procedure and host context in a `!fir.boxproc`."""

    name = "fir.unboxproc"

    boxproc = operand_def(BoxProcType)
    result_0 = result_def(FunctionType)
    refTuple = result_def(ReferenceType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"


class _QueryOp(IRDLOperation, ABC):
    """An op that computes its results from its operands alone."""

    traits = traits_def(NoMemoryEffect())
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"


@op_definition
class BoxAddrOp(_QueryOp):
    """The address of the data."""

    name = "fir.box_addr"

    val = operand_def(AnyBoxLike)
    result_0 = result_def(AnyCodeOrData)

    def __init__(self, box: Value, type: Attribute) -> None:
        super().__init__(operands=[box], result_types=[type])


@op_definition
class BoxDimsOp(_QueryOp):
    """The lower bound, extent and stride in bytes of a dimension, counted from 0."""

    name = "fir.box_dims"

    val = operand_def(AnyBox)
    dim = operand_def(AnyInteger)
    result_0 = result_def(IndexType)
    result_1 = result_def(IndexType)
    result_2 = result_def(IndexType)

    def __init__(self, box: Value, dim: Value) -> None:
        super().__init__(operands=[box, dim], result_types=[IndexType()] * 3)


@op_definition
class BoxcharLenOp(_QueryOp):
    """The length in a `!fir.boxchar`."""

    name = "fir.boxchar_len"

    val = operand_def(BoxCharType)
    result_0 = result_def(AnyInteger)


@op_definition
class BoxprocHostOp(_QueryOp):
    """The host context in a `!fir.boxproc`."""

    name = "fir.boxproc_host"

    val = operand_def(BoxProcType)
    result_0 = result_def(ReferenceType)


@op_definition
class BoxElesizeOp(_QueryOp):
    """The size of an element in bytes."""

    name = "fir.box_elesize"

    val = operand_def(AnyBox)
    result_0 = result_def(AnyInteger)


@op_definition
class BoxIsallocOp(_QueryOp):
    """Whether the descriptor is that of an ALLOCATABLE."""

    name = "fir.box_isalloc"

    val = operand_def(AnyBox)
    result_0 = result_def(i1)


@op_definition
class BoxIsarrayOp(_QueryOp):
    """Whether the rank is above 0."""

    name = "fir.box_isarray"

    val = operand_def(AnyBox)
    result_0 = result_def(i1)


@op_definition
class BoxIsptrOp(_QueryOp):
    """Whether the descriptor is that of a POINTER."""

    name = "fir.box_isptr"

    val = operand_def(AnyBox)
    result_0 = result_def(i1)


@op_definition
class BoxTdescOp(_QueryOp):
    """The description of the dynamic type."""

    name = "fir.box_tdesc"

    val = operand_def(AnyBox)
    result_0 = result_def(TypeDescType)


@op_definition
class BoxTypeCodeOp(_QueryOp):
    """The type code of ISO_Fortran_binding.h."""

    name = "fir.box_typecode"

    box = operand_def(AnyBox)
    result = result_def(AnyInteger)


@op_definition
class BoxTotalElementsOp(_QueryOp):
    """The number of elements."""

    name = "fir.box_total_elements"

    box = operand_def(AnyBoxLike)
    result = result_def(AnyInteger)


@op_definition
class IsAssumedSizeOp(_QueryOp):
    """Whether an assumed-rank descriptor is that of an assumed-size array."""

    name = "fir.is_assumed_size"

    val = operand_def(AnyBox)
    result = result_def(i1)


@op_definition
class IsAssumedSizeExtentOp(_QueryOp):
    """Whether an extent is the `*` of an assumed-size array."""

    name = "fir.is_assumed_size_extent"

    val = operand_def(AnyInteger)
    result = result_def(i1)


@op_definition
class IsPresentOp(_QueryOp):
    """Whether an OPTIONAL argument is present."""

    name = "fir.is_present"

    val = operand_def(AnyRefOrBoxLike)
    result_0 = result_def(i1)

    def __init__(self, value: Value) -> None:
        super().__init__(operands=[value], result_types=[i1])


@op_definition
class BoxRankOp(IRDLOperation):
    """The rank, from a descriptor or its address."""

    name = "fir.box_rank"

    val = operand_def(AnyRefOrBox)
    result_0 = result_def(AnyInteger)

    traits = traits_def(AccessesMemory())
    assembly_format = "operands attr-dict `:` functional-type(operands, results)"


@op_definition
class IsContiguousBoxOp(IRDLOperation):
    """Whether the whole array, or its first dimension, is contiguous."""

    name = "fir.is_contiguous_box"

    box = operand_def(AnyBoxLike)
    innermost = opt_prop_def(UnitAttr)
    result = result_def(i1)

    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $box (`innermost` $innermost^):(`whole`)? attr-dict `:` functional-type(operands,
        results)
    """


@op_definition
class BoxOffsetOp(IRDLOperation):
    """The address of the data address or type description within a descriptor."""

    name = "fir.box_offset"

    box_ref = operand_def(AnyReference)
    field = prop_def(enum_case(2))
    result_0 = result_def(AnyReference)

    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $box_ref custom<Keyword>($field, i32, base_addr, derived_type) attr-dict `:`
        functional-type(operands, results)
    """

    def verify_(self) -> None:
        check(
            isinstance(dereference(self.box_ref.type), BoxType | ClassType | BoxCharType),
            "box_ref operand must have !fir.ref<!fir.box<T>> or !fir.ref<!fir.boxchar<k>> type",
        )


@op_definition
class AbsentOp(IRDLOperation):
    """The value that stands for an absent OPTIONAL argument."""

    name = "fir.absent"

    intype = result_def(AnyRefOrBoxLike)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "type($intype) attr-dict"


@op_definition
class AssumedSizeExtentOp(IRDLOperation):
    """The extent that stands for the `*` of an assumed-size array."""

    name = "fir.assumed_size_extent"

    result = result_def(IndexType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "attr-dict `:` type($result)"


class PackArrayConstraints(Directive):
    """`{max_size = 100 : ui64, min_stride = 2 : ui64}`."""

    def read(self, reader: Reader) -> None:
        def entry() -> None:
            field = reader.parser.parse_keyword_in(self.fields)
            reader.expect("=")
            reader.set(field, reader.parser.parse_attribute())

        reader.parser.parse_comma_separated_list(Parser.Delimiter.BRACES, entry)

    def write(self, writer: Writer) -> None:
        writer.space()
        writer.text("{")
        writer.each(
            filter(writer.has, self.fields),
            lambda field: writer.text(field, "=", str(writer.take(field))),
        )
        writer.text("}")


@op_definition
class PackArrayOp(IRDLOperation):
    """A contiguous copy of an array, unless it is contiguous already."""

    name = "fir.pack_array"

    array = operand_def(AnyBox)
    typeparams = var_operand_def(AnyInteger)
    stack = opt_prop_def(UnitAttr)
    innermost = opt_prop_def(UnitAttr)
    no_copy = opt_prop_def(UnitAttr)
    max_size = opt_prop_def(IntegerAttr)
    max_element_size = opt_prop_def(IntegerAttr)
    min_stride = opt_prop_def(IntegerAttr)
    heuristics = prop_def(PackArrayHeuristicsAttr, default_value=PackArrayHeuristicsAttr())
    is_safe = opt_prop_def(ArrayAttr)
    result = result_def(AnyBox)

    assembly_format = """
        $array (`stack` $stack^):(`heap`)? (`innermost` $innermost^):(`whole`)? (`no_copy`
        $no_copy^)? (`constraints` custom<PackArrayConstraints>($max_size, $max_element_size,
        $min_stride)^)? (`heuristics` $heuristics^)? (`typeparams` $typeparams^)? (`is_safe`
        $is_safe^)? attr-dict `:` functional-type(operands, results)
    """

    def verify_(self) -> None:
        check(self.array.type == self.result.type, "array and result must have the same type")
        check(
            self.innermost is None or rank_of(self.array.type) != 1,
            "'innermost' is invalid for 1D arrays, use 'whole' instead",
        )


@op_definition
class UnpackArrayOp(IRDLOperation):
    """Copies back and frees what `fir.pack_array` made."""

    name = "fir.unpack_array"

    temp = operand_def(AnyBox)
    original = operand_def(AnyBox)
    stack = opt_prop_def(UnitAttr)
    no_copy = opt_prop_def(UnitAttr)
    is_safe = opt_prop_def(ArrayAttr)

    assembly_format = """
        $temp `to` $original (`stack` $stack^):(`heap`)? (`no_copy` $no_copy^)? (`is_safe`
        $is_safe^)? attr-dict `:` type($original, $temp)
    """

    def verify_(self) -> None:
        check(self.temp.type == self.original.type, "requires all operands to have the same type")
