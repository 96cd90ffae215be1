"""A gang is one thread, so only gang loops are shared; the rest run in order."""

from dataclasses import dataclass

from xdsl.dialects.builtin import StringAttr, i32
from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern

from xcuf.analysis.structure import ancestors, ops_in, ops_inside, users
from xcuf.dialects import llvm, offload
from xcuf.dialects.offload import LaunchKind, Level, Query
from xcuf.transforms.fir_to_llvm.control_flow import flatten
from xcuf.transforms.schedule.common import allocate_accumulator, combine_alone, split_index
from xcuf.transforms.support import marks
from xcuf.transforms.support.emitter import Emitter
from xcuf.transforms.support.rewriting import apply_patterns, inline_region, replace
from xcuf.transforms.support.symbols import Record

_EXTREMA = {2: "maximumnum", 3: "maximumnum", 4: "minimumnum", 5: "minimumnum"}
"""By the predicates `ogt`, `oge`, `olt` and `ole`."""


def _allow_reordering(value: SSAValue) -> None:
    """Frees the order of a reduction's own operations, which is what lets LLVM vectorise it."""
    for op in users(value):
        if isinstance(op, llvm.FAddOp | llvm.FSubOp | llvm.FMulOp):
            op.fastmathFlags = llvm.FastMathAttr({*op.fastmathFlags.data, FastMathFlag.REASSOC})
        elif isinstance(op, llvm.SelectOp) and isinstance(test := op.cond.owner, llvm.FCmpOp):
            name = _EXTREMA.get(test.predicate.value.data)
            if name is not None and (test.lhs, test.rhs) == (op.lhs, op.rhs):
                op.res.replace_all_uses_with(
                    Emitter.before(op).apply(f"llvm.{name}", op.lhs, op.rhs)
                )
            continue
        elif isinstance(op, llvm.CallIntrinsicOp) and op.intrin.data in (
            "llvm.maxnum",
            "llvm.minnum",
        ):
            op.intrin = StringAttr(op.intrin.data.replace("num", "imumnum"))
        elif not isinstance(op, llvm.ExtractValueOp):
            continue
        _allow_reordering(op.results[0])


@dataclass
class LoopLowering(RewritePattern):
    """A gang gets a run of consecutive iterations, and goes through it row by row."""

    gang: Record
    has_gangs: bool

    def _is_shared(self, op: offload.LoopOp) -> bool:
        outer = [parent for parent in ancestors(op) if isinstance(parent, offload.LoopOp)]
        return (
            self.has_gangs
            and Level.GANG in op.levels.data
            and not any(x.levels.data for x in outer)
        )

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: offload.LoopOp, rewriter: PatternRewriter) -> None:
        e = Emitter.before(op)
        if not self._is_shared(op):
            with e.nest(op.trips) as indices:
                inline_region(e, op.body, indices)
            rewriter.erase(op)
            return
        gang, gangs = (e.resize(self.gang.get(e, field, 0)) for field in ("index", "grid"))
        share, extra = e.divmod(e.product(op.trips), gangs)
        start = e.add(e.mul(gang, share), e.min(gang, extra))
        stop = e.add(e.add(start, share), e.resize(e.compare("slt", gang, extra)))
        *outer, width = op.trips
        if not outer:
            with e.for_(start, stop) as index:
                inline_region(e, op.body, [index])
        else:
            divisor = e.max(width, 1)
            first_row, last_row = (
                e.div(start, divisor),
                e.div(e.add(stop, e.sub(divisor, 1)), divisor),
            )
            with e.for_(first_row, last_row) as row:
                indices, base = split_index(e, row, outer), e.mul(row, width)
                with e.for_(e.max(e.sub(start, base), 0), e.min(e.sub(stop, base), width)) as index:
                    inline_region(e, op.body, [*indices, index])
        rewriter.erase(op)


class TeamLowering(RewritePattern):
    """A team has one thread."""

    @op_type_rewrite_pattern
    def match_and_rewrite(
        self, op: offload.ParallelOp | offload.BarrierOp, rewriter: PatternRewriter
    ) -> None:
        for region in op.regions:
            inline_region(Emitter.before(op), region)
        rewriter.erase(op)


@dataclass
class QueryLowering(RewritePattern):
    gang: Record

    @op_type_rewrite_pattern
    def match_and_rewrite(self, op: offload.QueryOp, rewriter: PatternRewriter) -> None:
        e, what = Emitter.before(op), op.what.data
        if what in (Query.GANG, Query.GANGS):
            answer = self.gang.get(e, "index" if what is Query.GANG else "grid", 0)
        elif what is Query.ON_HOST:
            answer = self.gang.get(e, "on_host")
        else:
            answer = e.const(what in (Query.THREADS, Query.THREAD_LIMIT), i32)
        replace(rewriter, op, answer)


def lower_constructs(kernel: llvm.FuncOp, gang: Record) -> None:
    for accumulator in ops_in(kernel, offload.AccumulatorOp):
        for load in users(accumulator.result):
            if isinstance(load, llvm.LoadOp):
                _allow_reordering(load.results[0])
    for combine in ops_in(kernel, offload.CombineOp):
        combine_alone(combine)
    for accumulator in ops_in(kernel, offload.AccumulatorOp):
        allocate_accumulator(accumulator)
    has_gangs = marks.kernel_kind(kernel) is not LaunchKind.GRID
    patterns = [LoopLowering(gang, has_gangs), TeamLowering(), QueryLowering(gang)]
    apply_patterns(reversed(list(ops_inside(kernel))), patterns)
    flatten(kernel)
