"""The whole lowering, in order."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from xcuf.transforms.acc_to_offload import ConvertAccToOffloadPass
from xcuf.transforms.check_lowered import CheckLoweredPass
from xcuf.transforms.collect_device_code import CollectDeviceCodePass
from xcuf.transforms.cuf_to_offload import ConvertCufToOffloadPass
from xcuf.transforms.fir_to_llvm import ConvertDeviceToLLVMPass
from xcuf.transforms.host.offload_to_llvm import ConvertOffloadToLLVMPass
from xcuf.transforms.host.passes import LowerDirectivesPass
from xcuf.transforms.link import LinkPass
from xcuf.transforms.lower_hlfir_declare import LowerHLFIRDeclarePass
from xcuf.transforms.omp_to_offload import ConvertOmpToOffloadPass
from xcuf.transforms.outline import OutlinePass
from xcuf.transforms.schedule.cpu import ScheduleCPUPass
from xcuf.transforms.schedule.gang_reductions import ExpandGangReductionsPass
from xcuf.transforms.schedule.gpu import ScheduleGPUPass

CONVERT: Sequence[ModulePass] = (
    LowerHLFIRDeclarePass(),
    CollectDeviceCodePass(),
    ConvertCufToOffloadPass(),
    ConvertAccToOffloadPass(),
    ConvertOmpToOffloadPass(),
)
"""From the three models to the `offload` dialect."""

OUTLINE: Sequence[ModulePass] = (
    OutlinePass(),
    ConvertOffloadToLLVMPass(),
    LowerDirectivesPass(),
    CheckLoweredPass(),
    ConvertDeviceToLLVMPass(),
)
"""From there to runtime calls on the host, and a device module that is not yet scheduled."""

COMPILE: Sequence[ModulePass] = (*CONVERT, *OUTLINE)
"""What happens to one file. Its object carries the device module as this leaves it."""

LINK: Sequence[ModulePass] = (
    LinkPass(),
    ExpandGangReductionsPass(),
    ScheduleCPUPass(),
    ScheduleGPUPass(),
)
"""What happens to the joined device modules of a program."""


def run(passes: Sequence[ModulePass], ctx: Context, module: ModuleOp) -> None:
    for stage in passes:
        stage.apply(ctx, module)


@dataclass(frozen=True)
class LowerPass(ModulePass):
    name = "xcuf-lower"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        run([*COMPILE, *LINK], ctx, op)
