"""Compute regions, and the launches that they become."""

from collections.abc import Sequence

from xdsl.dialects.builtin import i64
from xdsl.dialects.llvm import LLVMPointerType
from xdsl.ir import (
    Region,
    SSAValue,
)
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    irdl_op_definition,
    operand_def,
    prop_def,
    region_def,
    var_operand_def,
)
from xdsl.utils.exceptions import VerifyException

from xcuf.dialects.offload.attributes import LaunchKind, LaunchKindAttr


class _Launch(IRDLOperation):
    device = operand_def(i64)
    queue = operand_def(i64)
    shape = var_operand_def(i64)
    """The grid, then the block."""
    trips = var_operand_def(i64)
    """Estimates for the gang loop, innermost first; negative if unknown."""
    memory = operand_def(i64)
    """Bytes for each gang: dynamic shared memory of a `grid` launch, else scratch memory."""
    kind = prop_def(LaunchKindAttr)

    def verify_(self) -> None:
        if len(self.shape) != 6 or len(self.trips) != 3:
            raise VerifyException("expected three values each for the grid, block and trips")


_LAUNCH_FORMAT = (
    "$kind `on` $device `queue` $queue `shape` `(` $shape `)` `trips` `(` $trips `)`"
    " `memory` $memory"
)


@irdl_op_definition
class ComputeOp(_Launch):
    """A region that each gang runs once. The addresses that it captures are the device's."""

    name = "offload.compute"

    body = region_def("single_block")

    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    assembly_format = f"{_LAUNCH_FORMAT} $body attr-dict"

    def __init__(
        self,
        kind: LaunchKind,
        device: SSAValue,
        queue: SSAValue,
        shape: Sequence[SSAValue],
        trips: Sequence[SSAValue],
        memory: SSAValue,
        body: Region,
    ) -> None:
        super().__init__(
            operands=[device, queue, shape, trips, memory],
            properties={"kind": LaunchKindAttr(kind)},
            regions=[body],
        )


@irdl_op_definition
class LaunchOp(_Launch):
    """Runs the kernel that is registered under `key`, the address of a host function."""

    name = "offload.launch"

    key = operand_def(LLVMPointerType())
    arguments = var_operand_def()

    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    assembly_format = (
        f"{_LAUNCH_FORMAT} `key` $key (`args` `(` $arguments^ `:` type($arguments) `)`)? attr-dict"
    )

    def __init__(
        self,
        kind: LaunchKind,
        device: SSAValue,
        queue: SSAValue,
        shape: Sequence[SSAValue],
        trips: Sequence[SSAValue],
        memory: SSAValue,
        key: SSAValue,
        arguments: Sequence[SSAValue],
    ) -> None:
        super().__init__(
            operands=[key, arguments, device, queue, shape, trips, memory],
            properties={"kind": LaunchKindAttr(kind)},
        )
