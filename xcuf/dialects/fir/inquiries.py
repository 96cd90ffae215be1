"""What descriptors and optional arguments can be asked."""

from abc import ABC

from xdsl.dialects.builtin import IndexType, UnitAttr, i1
from xdsl.ir import Attribute
from xdsl.irdl import IRDLOperation, operand_def, opt_prop_def, prop_def, result_def, traits_def
from xdsl.traits import NoMemoryEffect

from xcuf.dialects.fir.constraints import (
    AnyBox,
    AnyBoxLike,
    AnyCodeOrData,
    AnyInteger,
    AnyReference,
    AnyRefOrBox,
    AnyRefOrBoxLike,
)
from xcuf.dialects.fir.memory import AccessesMemory
from xcuf.dialects.fir.queries import dereference
from xcuf.dialects.fir.types import (
    BoxCharType,
    BoxProcType,
    BoxType,
    ClassType,
    ReferenceType,
    TypeDescType,
)
from xcuf.dialects.support.definition import Value, op_definition
from xcuf.dialects.support.rules import check, enum_case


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
