"""The transformational intrinsic functions."""

from abc import ABC

from xdsl.dialects.arith import FastMathFlagsAttr
from xdsl.ir import SSAValue
from xdsl.irdl import IRDLOperation, operand_def, opt_operand_def, prop_def, result_def, traits_def

from xcuf.dialects.fir.attributes import NO_FASTMATH
from xcuf.dialects.fir.constraints import AnyInteger
from xcuf.dialects.hlfir.types import AnyArray, ExprType, TouchesMemory, entity_rank
from xcuf.dialects.support.definition import SEGMENTS, op_definition
from xcuf.dialects.support.rules import check


def _check_reduction(
    array: SSAValue, dim: SSAValue | None, mask: SSAValue | None, result: SSAValue
) -> None:
    rank = entity_rank(array.type)
    check(mask is None or entity_rank(mask.type) in (0, rank), "MASK must be conformable to ARRAY")
    if rank is not None:
        check(
            entity_rank(result.type) == (0 if dim is None else rank - 1),
            "result rank must be 0, or one less than that of ARRAY if there is a DIM",
        )


class _MaskReductionOp(IRDLOperation, ABC):
    mask = operand_def(AnyArray)
    dim = opt_operand_def(AnyInteger)
    result = result_def()

    traits = traits_def(TouchesMemory())
    assembly_format = "$mask (`dim` $dim^)? attr-dict `:` functional-type(operands, results)"

    def verify_(self) -> None:
        _check_reduction(self.mask, self.dim, None, self.result)


@op_definition
class AllOp(_MaskReductionOp):
    """ALL."""

    name = "hlfir.all"


@op_definition
class AnyOp(_MaskReductionOp):
    """ANY."""

    name = "hlfir.any"


@op_definition
class CountOp(_MaskReductionOp):
    """COUNT."""

    name = "hlfir.count"


class _ReductionOp(IRDLOperation, ABC):
    array = operand_def(AnyArray)
    dim = opt_operand_def(AnyInteger)
    mask = opt_operand_def()
    fastmath = prop_def(FastMathFlagsAttr, default_value=NO_FASTMATH)
    result = result_def()

    irdl_options = SEGMENTS
    traits = traits_def(TouchesMemory())
    assembly_format = """
        $array (`dim` $dim^)? (`mask` $mask^)? attr-dict `:` functional-type(operands, results)
    """

    def verify_(self) -> None:
        _check_reduction(self.array, self.dim, self.mask, self.result)


@op_definition
class SumOp(_ReductionOp):
    """SUM."""

    name = "hlfir.sum"


@op_definition
class ProductOp(_ReductionOp):
    """PRODUCT."""

    name = "hlfir.product"


@op_definition
class MaxvalOp(_ReductionOp):
    """MAXVAL."""

    name = "hlfir.maxval"


@op_definition
class MinvalOp(_ReductionOp):
    """MINVAL."""

    name = "hlfir.minval"


class _LocationOp(IRDLOperation, ABC):
    array = operand_def(AnyArray)
    dim = opt_operand_def(AnyInteger)
    mask = opt_operand_def()
    back = opt_operand_def()
    fastmath = prop_def(FastMathFlagsAttr, default_value=NO_FASTMATH)
    result = result_def()

    irdl_options = SEGMENTS
    traits = traits_def(TouchesMemory())
    assembly_format = """
        $array (`dim` $dim^)? (`mask` $mask^)? (`back` $back^)? attr-dict `:`
        functional-type(operands, results)
    """


@op_definition
class MaxlocOp(_LocationOp):
    """MAXLOC."""

    name = "hlfir.maxloc"


@op_definition
class MinlocOp(_LocationOp):
    """MINLOC."""

    name = "hlfir.minloc"


class _ProductOp(IRDLOperation, ABC):
    lhs = operand_def(AnyArray)
    rhs = operand_def(AnyArray)
    fastmath = prop_def(FastMathFlagsAttr, default_value=NO_FASTMATH)
    result = result_def()

    traits = traits_def(TouchesMemory())
    assembly_format = "$lhs $rhs attr-dict `:` functional-type(operands, results)"

    def _ranks(self) -> tuple[int | None, ...]:
        return tuple(entity_rank(value.type) for value in (self.lhs, self.rhs, self.result))


@op_definition
class DotProductOp(_ProductOp):
    """DOT_PRODUCT."""

    name = "hlfir.dot_product"

    def verify_(self) -> None:
        check(
            self._ranks() == (1, 1, 0),
            "both arrays must have rank 1, and the result must be a scalar",
        )


@op_definition
class MatmulOp(_ProductOp):
    """MATMUL."""

    name = "hlfir.matmul"

    def verify_(self) -> None:
        check(
            self._ranks() in ((2, 2, 2), (2, 1, 1), (1, 2, 1)),
            "the ranks must be those of a matrix product",
        )


@op_definition
class MatmulTransposeOp(_ProductOp):
    """`MATMUL(TRANSPOSE(lhs), rhs)`."""

    name = "hlfir.matmul_transpose"

    def verify_(self) -> None:
        check(
            self._ranks() in ((2, 2, 2), (2, 1, 1)), "the ranks must be those of a matrix product"
        )


@op_definition
class TransposeOp(IRDLOperation):
    """TRANSPOSE."""

    name = "hlfir.transpose"

    array = operand_def(AnyArray)
    result = result_def(ExprType)

    traits = traits_def(TouchesMemory())
    assembly_format = "$array attr-dict `:` functional-type(operands, results)"

    def verify_(self) -> None:
        check(
            entity_rank(self.array.type) == entity_rank(self.result.type) == 2,
            "input and output arrays should have rank 2",
        )


def _check_shift(array: SSAValue, result: SSAValue) -> None:
    check(
        entity_rank(array.type) == entity_rank(result.type),
        "input and output arrays should have the same rank",
    )


@op_definition
class CShiftOp(IRDLOperation):
    """CSHIFT."""

    name = "hlfir.cshift"

    array = operand_def(AnyArray)
    shift = operand_def()
    dim = opt_operand_def(AnyInteger)
    result = result_def(ExprType)

    traits = traits_def(TouchesMemory())
    assembly_format = """
        $array $shift (`dim` $dim^)? attr-dict `:` functional-type(operands, results)
    """

    def verify_(self) -> None:
        _check_shift(self.array, self.result)


@op_definition
class EOShiftOp(IRDLOperation):
    """EOSHIFT."""

    name = "hlfir.eoshift"

    array = operand_def(AnyArray)
    shift = operand_def()
    boundary = opt_operand_def()
    dim = opt_operand_def(AnyInteger)
    result = result_def(ExprType)

    irdl_options = SEGMENTS
    traits = traits_def(TouchesMemory())
    assembly_format = """
        $array $shift (`boundary` $boundary^)? (`dim` $dim^)? attr-dict `:`
        functional-type(operands, results)
    """

    def verify_(self) -> None:
        _check_shift(self.array, self.result)


@op_definition
class ReshapeOp(IRDLOperation):
    """RESHAPE."""

    name = "hlfir.reshape"

    array = operand_def(AnyArray)
    shape = operand_def(AnyArray)
    pad = opt_operand_def(AnyArray)
    order = opt_operand_def(AnyArray)
    result = result_def(ExprType)

    irdl_options = SEGMENTS
    traits = traits_def(TouchesMemory())
    assembly_format = """
        $array $shape (`pad` $pad^)? (`order` $order^)? attr-dict `:` functional-type(operands,
        results)
    """

    def verify_(self) -> None:
        check(entity_rank(self.shape.type) == 1, "SHAPE must be an array of rank 1")
