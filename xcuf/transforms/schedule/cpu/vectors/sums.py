"""Reductions of a scalar: each lane has a partial result, combined in a fixed order."""

from dataclasses import dataclass

from xdsl.ir import Operation, Region, SSAValue

from xcuf.dialects import llvm
from xcuf.transforms.builders.rewriting import evaluate
from xcuf.transforms.schedule.cpu.variables import may_trap
from xcuf.transforms.schedule.cpu.vectors.aggregates import accessed_type, is_aggregate
from xcuf.transforms.schedule.cpu.vectors.kinds import is_elementwise
from xcuf.transforms.schedule.cpu.vectors.lanes import Lanes


@dataclass(frozen=True)
class Sum:
    identity: SSAValue
    combiner: Region

    def admits(self, user: Operation) -> bool:
        """Whether this use of the accumulator can be given a lane's partial result."""
        *steps, _ = self.combiner.block.ops
        return (
            isinstance(user, llvm.LoadOp | llvm.StoreOp)
            and accessed_type(user) == self.identity.type
            and not is_aggregate(self.identity.type)
            and all(is_elementwise(op) and not may_trap(op) for op in steps)
        )

    def _combine(self, lanes: Lanes, a: SSAValue, b: SSAValue) -> SSAValue:
        vectors: dict[SSAValue, SSAValue] = dict(zip(self.combiner.block.args, (a, b), strict=True))
        *steps, end = self.combiner.block.ops
        for op in steps:
            operands = [vectors.get(value) or lanes.splat(value) for value in op.operands]
            vectors[op.results[0]] = (
                lanes.elementwise(op, operands)
                if operands
                else lanes.splat(lanes.e.value(op.clone()))
            )
        return vectors[end.operands[0]]

    def halve(self, lanes: Lanes, vector: SSAValue) -> SSAValue:
        return self._combine(lanes.half, *lanes.halves(vector))

    def fold_into(self, lanes: Lanes, vector: SSAValue, accumulator: SSAValue) -> None:
        while lanes.width > 1:
            lanes, vector = lanes.half, self.halve(lanes, vector)
        e, total = lanes.e, lanes.lane(vector, 0)
        e.store(evaluate(e, self.combiner, e.load(total.type, accumulator), total), accumulator)
