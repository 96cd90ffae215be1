"""xDSL's `math`, with the op that flang emits besides."""

from xdsl.dialects import math as stock
from xdsl.dialects.arith import FastMathFlagsAttr
from xdsl.dialects.builtin import AnyFloatConstr
from xdsl.irdl import IRDLOperation, operand_def, prop_def, result_def, traits_def
from xdsl.traits import Pure, SameOperandsAndResultType

from xcuf.dialects.support.definition import extend, op_definition


@op_definition
class ErfcOp(IRDLOperation):
    """The complementary error function."""

    name = "math.erfc"

    operand = operand_def(AnyFloatConstr)
    fastmath = prop_def(FastMathFlagsAttr, default_value=FastMathFlagsAttr("none"))
    result = result_def(AnyFloatConstr)

    traits = traits_def(Pure(), SameOperandsAndResultType())
    assembly_format = "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand, $result)"


MATH = extend(stock.Math, ErfcOp)
