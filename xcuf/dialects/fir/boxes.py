"""The making of descriptors."""

from collections.abc import Sequence

from xdsl.dialects.builtin import (
    AffineMapAttr,
    FunctionType,
    IntegerAttr,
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
from xdsl.traits import NoMemoryEffect

from xcuf.dialects.fir.constraints import (
    AnyBox,
    AnyInteger,
    AnyReference,
    AnyRefOrBox,
    AnyShape,
    AnyShapeOrShift,
)
from xcuf.dialects.fir.memory import AccessesMemory
from xcuf.dialects.fir.queries import dereference, element_type, is_box, rank_of, shape_rank
from xcuf.dialects.fir.records import RecordType
from xcuf.dialects.fir.types import (
    BoxCharType,
    BoxProcType,
    CharacterType,
    ClassType,
    ReferenceType,
    SequenceType,
    SliceType,
)
from xcuf.dialects.support.definition import SEGMENTS, Value, op_definition
from xcuf.dialects.support.rules import check, enum_case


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
