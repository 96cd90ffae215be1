"""A reduction is an accumulator before a construct, and a combine after it."""

from xdsl.dialects.builtin import UnitAttr, i64
from xdsl.ir import (
    Attribute,
    Region,
    SSAValue,
)
from xdsl.irdl import (
    IRDLOperation,
    ParsePropInAttrDict,
    irdl_op_definition,
    operand_def,
    opt_prop_def,
    region_def,
    result_def,
)
from xdsl.utils.exceptions import VerifyException


@irdl_op_definition
class AccumulatorOp(IRDLOperation):
    """`count` elements that start as `identity`, for each thread of the loop that follows."""

    name = "offload.accumulator"

    identity = operand_def()
    count = operand_def(i64)
    result = result_def()

    assembly_format = "$count `of` $identity attr-dict `:` type($identity) `->` type($result)"

    def __init__(self, identity: SSAValue, count: SSAValue, result_type: Attribute) -> None:
        super().__init__(operands=[identity, count], result_types=[result_type])


@irdl_op_definition
class CombineOp(IRDLOperation):
    """
    Folds `count` elements, from `first`, of every copy of an accumulator into `target`, in a fixed
    order. The copies are those of this gang's threads, or with `across_gangs` those of all gangs.
    """

    name = "offload.combine"

    accumulator = operand_def()
    target = operand_def()
    first = operand_def(i64)
    count = operand_def(i64)
    across_gangs = opt_prop_def(UnitAttr)
    combiner = region_def("single_block")

    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = (
        "$accumulator `into` $target `from` $first `count` $count $combiner attr-dict"
        " `:` type($accumulator) `,` type($target)"
    )

    def __init__(
        self,
        accumulator: SSAValue,
        target: SSAValue,
        first: SSAValue,
        count: SSAValue,
        combiner: Region,
        *,
        across_gangs: bool = False,
    ) -> None:
        super().__init__(
            operands=[accumulator, target, first, count],
            properties={"across_gangs": UnitAttr() if across_gangs else None},
            regions=[combiner],
        )

    @property
    def source(self) -> AccumulatorOp:
        source = self.accumulator.owner
        assert isinstance(source, AccumulatorOp)
        return source

    def verify_(self) -> None:
        if not isinstance(self.accumulator.owner, AccumulatorOp):
            raise VerifyException("expected the result of an 'offload.accumulator'")
