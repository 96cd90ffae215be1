"""Contiguous copies of dummy arrays."""

from xdsl.dialects.builtin import ArrayAttr, IntegerAttr, UnitAttr
from xdsl.irdl import (
    IRDLOperation,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    var_operand_def,
)
from xdsl.parser import Parser

from xcuf.dialects.fir.attributes import PackArrayHeuristicsAttr
from xcuf.dialects.fir.constraints import AnyBox, AnyInteger
from xcuf.dialects.fir.queries import rank_of
from xcuf.dialects.support.definition import op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check
from xcuf.dialects.support.writer import Writer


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
