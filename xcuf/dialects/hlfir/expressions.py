"""Expressions of arrays and strings."""

from xdsl.dialects.builtin import IndexType, IntegerAttr, UnitAttr, i1
from xdsl.ir import IsTerminator
from xdsl.irdl import (
    IRDLOperation,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import (
    HasParent,
    MemoryFreeEffect,
    NoMemoryEffect,
    Pure,
    RecursiveMemoryEffect,
    SingleBlockImplicitTerminator,
)

from xcuf.dialects.fir.constraints import AnyInteger, AnyShape, AnyVariable
from xcuf.dialects.fir.queries import shape_rank
from xcuf.dialects.fir.symbols import EndOp
from xcuf.dialects.fir.types import ShapeType
from xcuf.dialects.hlfir.types import AnyCharacter, ExprType, TouchesMemory, entity_rank
from xcuf.dialects.support.definition import SEGMENTS, op_definition
from xcuf.dialects.support.rules import AllocatesResult, check, enum_case, integer


@op_definition
class ElementalOp(IRDLOperation):
    """An array whose region gives the element at each position, counted from 1."""

    name = "hlfir.elemental"

    shape = operand_def(AnyShape)
    mold = opt_operand_def()
    typeparams = var_operand_def(AnyInteger)
    unordered = opt_prop_def(UnitAttr)
    result = result_def(ExprType)
    region = region_def("single_block")

    irdl_options = SEGMENTS
    traits = traits_def(RecursiveMemoryEffect(), AllocatesResult())
    assembly_format = """
        $shape (`mold` $mold^)? (`typeparams` $typeparams^)? (`unordered` $unordered^)?
        attr-dict `:` functional-type(operands, results) $region
    """

    def verify_(self) -> None:
        check(
            (self.mold is not None) == bool(self.result.type.polymorphic.value.data),
            "result must be polymorphic when mold is present and vice versa",
        )


@op_definition
class YieldElementOp(IRDLOperation):
    """Ends the region of an `hlfir.elemental`."""

    name = "hlfir.yield_element"

    element_value = operand_def()

    traits = traits_def(IsTerminator(), Pure(), HasParent(ElementalOp))
    assembly_format = "$element_value attr-dict `:` type($element_value)"


@op_definition
class ApplyOp(IRDLOperation):
    """An element of an expression."""

    name = "hlfir.apply"

    expr = operand_def(ExprType)
    indices = var_operand_def(IndexType)
    typeparams = var_operand_def(AnyInteger)
    result = result_def()

    irdl_options = SEGMENTS
    traits = traits_def(NoMemoryEffect())
    assembly_format = """
        $expr `,` $indices (`typeparams` $typeparams^)? attr-dict `:` functional-type(operands,
        results)
    """


@op_definition
class AsExprOp(IRDLOperation):
    """The value of a variable, which may take over its storage."""

    name = "hlfir.as_expr"

    var = operand_def(AnyVariable)
    must_free = opt_operand_def(i1)
    result = result_def(ExprType)

    assembly_format = "$var (`move` $must_free^)? attr-dict `:` functional-type(operands, results)"


@op_definition
class EvaluateInMemoryOp(IRDLOperation):
    """An expression that its region computes into the memory it is given."""

    name = "hlfir.eval_in_mem"

    shape = opt_operand_def(ShapeType)
    typeparams = var_operand_def(AnyInteger)
    result = result_def(ExprType)
    body = region_def("single_block")

    irdl_options = SEGMENTS
    traits = traits_def(
        RecursiveMemoryEffect(), AllocatesResult(), SingleBlockImplicitTerminator(EndOp)
    )
    assembly_format = """
        (`shape` $shape^)? (`typeparams` $typeparams^)? attr-dict `:` functional-type(operands,
        results) $body
    """

    def verify_(self) -> None:
        check(
            (0 if self.shape is None else shape_rank(self.shape)) == entity_rank(self.result.type),
            "shape rank must match the result rank",
        )


@op_definition
class DestroyOp(IRDLOperation):
    """The last use of an expression."""

    name = "hlfir.destroy"

    expr = operand_def(ExprType)
    finalize = opt_prop_def(UnitAttr)

    traits = traits_def(MemoryFreeEffect())
    assembly_format = "$expr (`finalize` $finalize^)? attr-dict `:` type($expr)"


@op_definition
class ShapeOfOp(IRDLOperation):
    """The shape of an expression."""

    name = "hlfir.shape_of"

    expr = operand_def(ExprType)
    result = result_def(ShapeType)

    traits = traits_def(Pure())
    assembly_format = "$expr attr-dict `:` functional-type(operands, results)"

    def verify_(self) -> None:
        check(
            shape_rank(self.result) == entity_rank(self.expr.type),
            "result rank and expr rank do not match",
        )


@op_definition
class GetExtentOp(IRDLOperation):
    """One extent of a shape."""

    name = "hlfir.get_extent"

    shape = operand_def(ShapeType)
    dim = prop_def(IntegerAttr)
    result = result_def(IndexType)

    traits = traits_def(Pure())
    assembly_format = "$shape attr-dict `:` functional-type(operands, results)"

    def verify_(self) -> None:
        check(integer(self.dim) < shape_rank(self.shape), "dimension index out of bounds")


@op_definition
class GetLengthOp(IRDLOperation):
    """The length of a string."""

    name = "hlfir.get_length"

    expr = operand_def(ExprType)
    result = result_def(IndexType)

    traits = traits_def(Pure())
    assembly_format = "$expr attr-dict `:` functional-type(operands, results)"


@op_definition
class SetLengthOp(IRDLOperation):
    """A string, cut or padded to a length."""

    name = "hlfir.set_length"

    string = operand_def(AnyCharacter)
    length = operand_def(AnyInteger)
    result = result_def(ExprType)

    traits = traits_def(TouchesMemory())
    assembly_format = "$string `len` $length attr-dict `:` functional-type(operands, results)"


@op_definition
class ConcatOp(IRDLOperation):
    """Joins strings."""

    name = "hlfir.concat"

    strings = var_operand_def(AnyCharacter)
    length = operand_def(AnyInteger)
    result = result_def(ExprType)

    traits = traits_def(TouchesMemory())
    assembly_format = "$strings `len` $length attr-dict `:` functional-type(operands, results)"

    def verify_(self) -> None:
        check(len(self.strings) >= 2, "must be provided at least two string operands")


@op_definition
class CharTrimOp(IRDLOperation):
    """TRIM."""

    name = "hlfir.char_trim"

    chr = operand_def(AnyCharacter)
    result = result_def(ExprType)

    traits = traits_def(TouchesMemory())
    assembly_format = "$chr attr-dict `:` functional-type(operands, results)"


@op_definition
class IndexOp(IRDLOperation):
    """INDEX."""

    name = "hlfir.index"

    substr = operand_def(AnyCharacter)
    str = operand_def(AnyCharacter)
    back = opt_operand_def()
    result = result_def(AnyInteger)

    traits = traits_def(TouchesMemory())
    assembly_format = """
        $substr `in` $str (`back` $back^)? attr-dict `:` functional-type(operands, results)
    """


@op_definition
class CmpCharOp(IRDLOperation):
    """Compares strings, with a signed predicate of `arith.cmpi`."""

    name = "hlfir.cmpchar"

    lchr = operand_def(AnyCharacter)
    rchr = operand_def(AnyCharacter)
    predicate = prop_def(enum_case(6))
    result = result_def(i1)

    traits = traits_def(TouchesMemory())
    assembly_format = """
        custom<Keyword>($predicate, i64, eq, ne, slt, sle, sgt, sge) $lchr $rchr attr-dict `:`
        functional-type(operands, results)
    """


@op_definition
class CharExtremumOp(IRDLOperation):
    """MIN or MAX of strings."""

    name = "hlfir.char_extremum"

    strings = var_operand_def(AnyCharacter)
    predicate = prop_def(enum_case(2))
    result = result_def(ExprType)

    traits = traits_def(TouchesMemory())
    assembly_format = """
        custom<Keyword>($predicate, i32, min, max) `,` $strings attr-dict `:`
        functional-type(operands, results)
    """

    def verify_(self) -> None:
        check(len(self.strings) >= 2, "must be provided at least two string operands")
