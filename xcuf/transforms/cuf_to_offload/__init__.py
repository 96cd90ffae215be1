"""Converts CUDA Fortran's kernels and launches to the `offload` dialect."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from xcuf.transforms.cuf_to_offload.array_reductions import ArrayReductionLowering
from xcuf.transforms.cuf_to_offload.kernel_loops import KernelLoopLowering
from xcuf.transforms.cuf_to_offload.launches import LaunchLowering, convert_procedures
from xcuf.transforms.support.rewriting import apply_patterns
from xcuf.transforms.support.symbols import Symbols


@dataclass(frozen=True)
class ConvertCufToOffloadPass(ModulePass):
    name = "convert-cuf-to-offload"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        symbols = Symbols(op)
        apply_patterns(op.walk(), [ArrayReductionLowering(symbols)])
        convert_procedures(op, symbols)
        apply_patterns(op.walk(), [KernelLoopLowering(symbols), LaunchLowering(symbols)])
