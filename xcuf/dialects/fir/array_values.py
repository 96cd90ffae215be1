"""Arrays as values, with copy-in and copy-out semantics."""

from abc import ABC
from collections.abc import Sequence

from xdsl.ir import SSAValue
from xdsl.irdl import (
    IRDLOperation,
    operand_def,
    opt_operand_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, NoMemoryEffect

from xcuf.dialects.fir.boxes import check_section
from xcuf.dialects.fir.constraints import AnyCoordinate, AnyInteger, AnyRefOrBox, AnyShapeOrShift
from xcuf.dialects.fir.memory import AccessesMemory
from xcuf.dialects.fir.queries import entity_type, rank_of
from xcuf.dialects.fir.types import ReferenceType, SequenceType, SliceType
from xcuf.dialects.support.definition import SEGMENTS, op_definition
from xcuf.dialects.support.rules import check


@op_definition
class ArrayLoadOp(IRDLOperation):
    """The value of a whole array or of a section."""

    name = "fir.array_load"

    memref = operand_def(AnyRefOrBox)
    shape = opt_operand_def(AnyShapeOrShift)
    slice = opt_operand_def(SliceType)
    typeparams = var_operand_def(AnyInteger)
    result_0 = result_def(SequenceType)

    irdl_options = SEGMENTS
    traits = traits_def(AccessesMemory())
    assembly_format = """
        $memref (`(` $shape^ `)`)? (`[` $slice^ `]`)? (`typeparams` $typeparams^)? attr-dict `:`
        functional-type(operands, results)
    """

    def verify_(self) -> None:
        check(
            isinstance(entity_type(self.memref.type), SequenceType),
            "must be a reference to an array",
        )
        check_section(rank_of(self.memref.type), self.shape, self.slice)


def _check_indices(sequence: SSAValue, indices: Sequence[SSAValue]) -> None:
    check(len(indices) >= (rank_of(sequence.type) or 0), "number of indices != dimension of array")


class _ElementOp(IRDLOperation, ABC):
    sequence = operand_def(SequenceType)
    indices = var_operand_def(AnyCoordinate)
    typeparams = var_operand_def(AnyInteger)

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $sequence `,` $indices (`typeparams` $typeparams^)? attr-dict `:`
        functional-type(operands, results)
    """

    def verify_(self) -> None:
        _check_indices(self.sequence, self.indices)


@op_definition
class ArrayFetchOp(_ElementOp):
    """An element of an array value."""

    name = "fir.array_fetch"

    element = result_def()


@op_definition
class ArrayUpdateOp(IRDLOperation):
    """An array value with one element replaced."""

    name = "fir.array_update"

    sequence = operand_def(SequenceType)
    merge = operand_def()
    indices = var_operand_def(AnyCoordinate)
    typeparams = var_operand_def(AnyInteger)
    result_0 = result_def(SequenceType)

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $sequence `,` $merge `,` $indices (`typeparams` $typeparams^)? attr-dict `:`
        functional-type(operands, results)
    """

    def verify_(self) -> None:
        _check_indices(self.sequence, self.indices)


@op_definition
class ArrayModifyOp(_ElementOp):
    """The address of an element to assign to, and the array value after that."""

    name = "fir.array_modify"

    result_0 = result_def(ReferenceType)
    result_1 = result_def(SequenceType)


@op_definition
class ArrayAccessOp(_ElementOp):
    """The address of an element of an array value."""

    name = "fir.array_access"

    element = result_def(ReferenceType)


@op_definition
class ArrayAmendOp(IRDLOperation):
    """An array value, after a change through `fir.array_access`."""

    name = "fir.array_amend"

    sequence = operand_def(SequenceType)
    memref = operand_def(ReferenceType)
    result_0 = result_def(SequenceType)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "$sequence `,` $memref attr-dict `:` functional-type(operands, results)"


@op_definition
class ArrayMergeStoreOp(IRDLOperation):
    """Stores an array value back where `fir.array_load` found the original."""

    name = "fir.array_merge_store"

    original = operand_def(SequenceType)
    sequence = operand_def(SequenceType)
    memref = operand_def(AnyRefOrBox)
    slice = opt_operand_def(SliceType)
    typeparams = var_operand_def(AnyInteger)

    irdl_options = SEGMENTS
    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())
    assembly_format = """
        $original `,` $sequence `to` $memref (`[` $slice^ `]`)? (`typeparams` $typeparams^)?
        attr-dict `:` type(operands)
    """

    def verify_(self) -> None:
        check(
            isinstance(self.original.owner, ArrayLoadOp),
            "operand #0 must be result of a fir.array_load op",
        )
