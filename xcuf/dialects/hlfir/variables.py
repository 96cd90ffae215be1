"""Variables: their declaration, their parts, and assignment to them."""

from itertools import islice

from xdsl.dialects.builtin import (
    I1,
    BoolAttr,
    DenseArrayBase,
    StringAttr,
    UnitAttr,
    i1,
)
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
from xdsl.traits import MemoryFreeEffect, NoMemoryEffect, SameOperandsAndResultType

from xcuf.dialects.fir.attributes import FortranVariableFlagsAttr
from xcuf.dialects.fir.constraints import (
    AnyBox,
    AnyInteger,
    AnyReference,
    AnyRefOrBoxLike,
    AnyShape,
    AnyShapeOrShift,
    AnyVariable,
)
from xcuf.dialects.fir.memory import DeclarationOp
from xcuf.dialects.fir.queries import dereference, element_type, entity_type, is_box, rank_of
from xcuf.dialects.fir.records import RecordType
from xcuf.dialects.fir.types import HeapType
from xcuf.dialects.support.definition import SEGMENTS, op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check, integer
from xcuf.dialects.support.writer import Writer


@op_definition
class DeclareOp(DeclarationOp):
    """Ties an address to a Fortran variable. Yields it with its bounds, and as the bare address."""

    name = "hlfir.declare"

    skip_rebox = opt_prop_def(UnitAttr)
    result = result_def(AnyVariable)
    result2 = result_def(AnyRefOrBoxLike)

    assembly_format = """
        $memref (`(` $shape^ `)`)? (`typeparams` $typeparams^)? (`dummy_scope` $dummy_scope^
        (`arg` custom<Integer>($dummy_arg_no, ui32)^)?)? (`storage` `(` $storage^ `[`
        custom<Integer>($storage_offset, ui64) `]` `)`)? (`skip_rebox` $skip_rebox^)? attr-dict
        `:` functional-type(operands, results)
    """

    def verify_(self) -> None:
        # flang drops the POINTER or ALLOCATABLE from the type of a descriptor that it declares.
        types = (self.result2.type, self.memref.type)
        check(
            types[0] == types[1]
            or (all(map(is_box, types)) and entity_type(types[0]) == entity_type(types[1])),
            "second result type must match input memref type",
        )
        super().verify_()


class DesignatorIndices(Directive):
    """`(%i, %lower:%upper:%step)`."""

    def read(self, reader: Reader) -> None:
        def subscript() -> bool:
            reader.operand("indices")
            if not reader.accept(":"):
                return False
            reader.operand("indices")
            reader.expect(":")
            reader.operand("indices")
            return True

        triplets = reader.parenthesized(subscript) if reader.peek() == "(" else []
        reader.set("is_triplet", DenseArrayBase.from_list(i1, triplets))

    def write(self, writer: Writer) -> None:
        indices = iter(writer.take_values("indices"))

        def subscript(is_triplet: int) -> None:
            values = list(islice(indices, 3 if is_triplet else 1))
            writer.call(lambda printer: printer.print_list(values, printer.print_ssa_value, ":"))

        if triplets := writer.take("is_triplet").get_values():
            writer.space()
            writer.text("(")
            writer.each(triplets, subscript)
            writer.text(")")


class DesignatorComplexPart(Directive):
    """`real` or `imag`, if either."""

    def read(self, reader: Reader) -> None:
        if (part := reader.parser.parse_optional_keyword_in(("real", "imag"))) is not None:
            reader.set("complex_part", BoolAttr.from_bool(part == "imag"))

    def write(self, writer: Writer) -> None:
        if (part := writer.take("complex_part")) is not None:
            writer.text("imag" if integer(part) else "real")


@op_definition
class DesignateOp(IRDLOperation):
    """A component, element, section, substring or complex part of a variable."""

    name = "hlfir.designate"

    memref = operand_def(AnyVariable)
    component_shape = opt_operand_def(AnyShapeOrShift)
    indices = var_operand_def(AnyInteger)
    substring = var_operand_def(AnyInteger)
    shape = opt_operand_def(AnyShapeOrShift)
    typeparams = var_operand_def(AnyInteger)
    component = opt_prop_def(StringAttr)
    is_triplet = prop_def(DenseArrayBase[I1])
    complex_part = opt_prop_def(BoolAttr)
    fortran_attrs = opt_prop_def(FortranVariableFlagsAttr)
    result = result_def(AnyVariable)

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $memref (`{` $component^ `}`)? (`<` $component_shape^ `>`)?
        custom<DesignatorIndices>($indices, $is_triplet) (`substr` $substring^)?
        custom<DesignatorComplexPart>($complex_part) (`shape` $shape^)? (`typeparams`
        $typeparams^)? attr-dict `:` functional-type(operands, results)
    """

    def verify_(self) -> None:
        count = sum(3 if is_triplet else 1 for is_triplet in self.is_triplet.get_values())
        check(count == len(self.indices), "is_triplet must account for every index")
        check(len(self.substring) in (0, 2), "substring must have 2 indices when provided")
        if self.component is not None:
            record = element_type(self.memref.type)
            check(
                isinstance(record, RecordType)
                and record.field_index(self.component.data) is not None,
                f"component {self.component.data} is not a component of memref element type",
            )
        elif self.indices:
            check(
                len(self.is_triplet) == rank_of(self.memref.type),
                "indices number must match memref rank",
            )


@op_definition
class ParentComponentOp(IRDLOperation):
    """The part of a variable that its parent type holds."""

    name = "hlfir.parent_comp"

    memref = operand_def(AnyVariable)
    shape = opt_operand_def(AnyShape)
    typeparams = var_operand_def(AnyInteger)
    result = result_def(AnyVariable)

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $memref (`shape` $shape^)? (`typeparams` $typeparams^)? attr-dict `:`
        functional-type(operands, results)
    """

    def verify_(self) -> None:
        check(
            isinstance(element_type(self.memref.type), RecordType), "memref must be a derived type"
        )


@op_definition
class AssignOp(IRDLOperation):
    """An assignment statement, which is right even when the two sides overlap."""

    name = "hlfir.assign"

    rhs = operand_def()
    lhs = operand_def(AnyVariable)
    realloc = opt_prop_def(UnitAttr)
    keep_lhs_length_if_realloc = opt_prop_def(UnitAttr)
    temporary_lhs = opt_prop_def(UnitAttr)

    assembly_format = """
        $rhs `to` $lhs (`realloc` $realloc^)? (`keep_lhs_len` $keep_lhs_length_if_realloc^)?
        (`temporary_lhs` $temporary_lhs^)? attr-dict `:` type(operands)
    """

    def verify_(self) -> None:
        box = dereference(self.lhs.type)
        check(
            self.realloc is None or (is_box(box) and isinstance(box.type, HeapType)),
            "lhs must be an allocatable when `realloc` is set",
        )
        check(
            self.keep_lhs_length_if_realloc is None or self.realloc is not None,
            "`realloc` must be set when `keep_lhs_length_if_realloc` is set",
        )


@op_definition
class AssociateOp(IRDLOperation):
    """Gives a value a place in memory. Yields two addresses, and whether to free it."""

    name = "hlfir.associate"

    source = operand_def()
    shape = opt_operand_def(AnyShapeOrShift)
    typeparams = var_operand_def(AnyInteger)
    uniq_name = opt_prop_def(StringAttr)
    fortran_attrs = opt_prop_def(FortranVariableFlagsAttr)
    result = result_def(AnyVariable)
    fir_base = result_def(AnyRefOrBoxLike)
    must_free = result_def(i1)

    irdl_options = SEGMENTS
    assembly_format = """
        $source (`(` $shape^ `)`)? (`typeparams` $typeparams^)? attr-dict `:`
        functional-type(operands, results)
    """


@op_definition
class EndAssociateOp(IRDLOperation):
    """Ends what `hlfir.associate` began."""

    name = "hlfir.end_associate"

    var = operand_def(AnyRefOrBoxLike)
    must_free = operand_def(i1)

    traits = traits_def(MemoryFreeEffect())
    assembly_format = "$var `,` $must_free attr-dict `:` type(operands)"


@op_definition
class CopyInOp(IRDLOperation):
    """A contiguous copy of an argument, if it needs one, and whether it did."""

    name = "hlfir.copy_in"

    var = operand_def(AnyBox)
    tempBox = operand_def(AnyReference)
    var_is_present = opt_operand_def(i1)
    copied_in = result_def(AnyBox)
    was_copied = result_def(i1)

    assembly_format = """
        $var `to` $tempBox (`handle_optional` $var_is_present^)? attr-dict `:`
        functional-type(operands, results)
    """


@op_definition
class CopyOutOp(IRDLOperation):
    """Copies back and frees what `hlfir.copy_in` made."""

    name = "hlfir.copy_out"

    temp = operand_def(AnyReference)
    was_copied = operand_def(i1)
    var = opt_operand_def(AnyBox)

    assembly_format = """
        $temp `,` $was_copied (`to` $var^)? attr-dict `:` functional-type(operands, results)
    """


@op_definition
class NullOp(IRDLOperation):
    """`NULL()` with no mold."""

    name = "hlfir.null"

    result = result_def(AnyVariable)

    traits = traits_def(NoMemoryEffect())
    assembly_format = "type($result) attr-dict"


@op_definition
class NoReassocOp(IRDLOperation):
    """Parentheses, across which arithmetic is not reassociated."""

    name = "hlfir.no_reassoc"

    val = operand_def()
    result = result_def()

    traits = traits_def(NoMemoryEffect(), SameOperandsAndResultType())
    assembly_format = "$val attr-dict `:` type($val, $result)"
