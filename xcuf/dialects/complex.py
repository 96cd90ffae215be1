"""xDSL's `complex`, with the op that flang emits besides."""

from xdsl.dialects import complex as stock
from xdsl.dialects.arith import FastMathFlagsAttr
from xdsl.dialects.builtin import ComplexType, IntegerType
from xdsl.irdl import IRDLOperation, operand_def, opt_prop_def, result_def, traits_def
from xdsl.traits import Pure

from xcuf.dialects.support.definition import extend, op_definition


@op_definition
class PowiOp(IRDLOperation):
    """A complex number to an integer power."""

    name = "complex.powi"

    lhs = operand_def(ComplexType)
    rhs = operand_def(IntegerType)
    fastmath = opt_prop_def(FastMathFlagsAttr)
    result = result_def(ComplexType)

    traits = traits_def(Pure())
    assembly_format = """
        $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result, $lhs) `,` type($rhs)
    """


COMPLEX = extend(stock.Complex, PowiOp)
