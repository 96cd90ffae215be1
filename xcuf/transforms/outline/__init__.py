"""Moves compute regions into kernels, and registers the device module with the runtime."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass

from xcuf.transforms.outline.kernels import ComputeOutlining, mark_dummy_arguments
from xcuf.transforms.outline.registration import register
from xcuf.transforms.outline.variables import copy_globals
from xcuf.transforms.support.rewriting import apply_patterns
from xcuf.transforms.support.symbols import Symbols


@dataclass(frozen=True)
class OutlinePass(ModulePass):
    name = "offload-outline"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        symbols = Symbols(op)
        apply_patterns(op.walk(), [ComputeOutlining(op, symbols)])
        mark_dummy_arguments(op)
        register(op, symbols, copy_globals(op, symbols))
