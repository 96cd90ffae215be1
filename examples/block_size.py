"""`xdsl-opt` with one more pass: it chooses the block size of kernel loops that leave it open."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects import arith
from xdsl.dialects.builtin import ModuleOp
from xdsl.passes import ModulePass
from xdsl.pattern_rewriter import (
    PatternRewriter,
    PatternRewriteWalker,
    RewritePattern,
    op_type_rewrite_pattern,
)
from xdsl.xdsl_opt_main import xDSLOptMain

from xcuf.dialects import cuf


@dataclass
class SetBlockSize(RewritePattern):
    threads: int

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: cuf.KernelOp, rewriter: PatternRewriter) -> None:
        if op.block:
            return
        size = rewriter.insert(arith.ConstantOp.from_int_and_width(self.threads, 32))
        bounds = op.lowerbound, op.upperbound, op.step
        sized = cuf.KernelOp.build(
            operands=[op.grid, [size.result], op.stream, *bounds, op.reduce_operands],
            properties={"n": op.n, "reduceAttrs": op.reduce_attrs},
            regions=[op.detach_region(op.region)],
        )
        sized.location = op.location
        rewriter.replace(op, sized)


@dataclass(frozen=True)
class SetBlockSizePass(ModulePass):
    name = "set-block-size"

    threads: int = 256

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        PatternRewriteWalker(SetBlockSize(self.threads)).rewrite_module(op)


class Main(xDSLOptMain):
    def register_all_passes(self) -> None:
        super().register_all_passes()
        self.register_pass(SetBlockSizePass.name, lambda: SetBlockSizePass)


if __name__ == "__main__":
    Main().run()
