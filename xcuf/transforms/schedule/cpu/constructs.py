"""A gang is one thread, so only gang loops are shared; the rest run in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from xdsl.dialects.builtin import StringAttr, i32
from xdsl.dialects.utils import FastMathFlag
from xdsl.ir import SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

from xcuf.analysis.structure import ancestors, constant_int, ops_in, ops_inside, users
from xcuf.dialects import llvm, offload
from xcuf.dialects.offload import LaunchKind, Level, Query, marks
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.loops import split_index
from xcuf.transforms.builders.patterns import apply_patterns, rewrites
from xcuf.transforms.builders.rewriting import erase_if_unused, inline_region, replace
from xcuf.transforms.builders.symbols import Record, Symbols
from xcuf.transforms.device.control_flow import flatten
from xcuf.transforms.schedule.common import allocate_accumulator, combine_alone
from xcuf.transforms.schedule.cpu.flow import Flow
from xcuf.transforms.schedule.cpu.lanes import LaneFunction, vectorise
from xcuf.transforms.schedule.cpu.rows import VectorRow, vector_row
from xcuf.transforms.schedule.cpu.short_rows import absorb_short_rows
from xcuf.transforms.schedule.cpu.strides import has_recurrence
from xcuf.transforms.schedule.cpu.tiles import by_rows, by_tiles, count_tiles, tile_of
from xcuf.transforms.schedule.cpu.vectors.sums import Sum
from xcuf.transforms.schedule.cpu.vectors.widening import WIDTH

_EXTREMA = {2: "maximumnum", 3: "maximumnum", 4: "minimumnum", 5: "minimumnum"}
"""By the predicates `ogt`, `oge`, `olt` and `ole`."""


def _allow_reordering(value: SSAValue) -> None:
    """Frees the order of a reduction's own operations, which is what lets LLVM vectorise it."""
    for op in users(value):
        if op.parent is None:
            continue
        if isinstance(op, llvm.FAddOp | llvm.FSubOp | llvm.FMulOp):
            op.fastmathFlags = llvm.FastMathAttr({*op.fastmathFlags.data, FastMathFlag.REASSOC})
        elif isinstance(op, llvm.SelectOp) and isinstance(test := op.cond.owner, llvm.FCmpOp):
            name = _EXTREMA.get(test.predicate.value.data)
            if name is not None and (test.lhs, test.rhs) == (op.lhs, op.rhs):
                extremum = Emitter.before(op).apply(f"llvm.{name}", op.lhs, op.rhs)
                op.res.replace_all_uses_with(extremum)
                erase_if_unused(op)
                _allow_reordering(extremum)
            continue
        elif isinstance(op, llvm.CallIntrinsicOp) and op.intrin.data in (
            "llvm.maxnum",
            "llvm.minnum",
        ):
            op.intrin = StringAttr(op.intrin.data.replace("num", "imumnum"))
        elif not isinstance(op, llvm.ExtractValueOp):
            continue
        _allow_reordering(op.results[0])


def _has_lanes(loop: offload.LoopOp) -> bool:
    """Whether the GPU would give the loop's iterations to different threads."""
    inner = ops_in(loop.body, (offload.LoopOp, offload.ParallelOp))
    is_innermost = all(isinstance(op, offload.LoopOp) and not op.levels.data for op in inner)
    may_overlap = is_innermost and loop.in_order is None
    return may_overlap and (Level.VECTOR in loop.levels.data or loop.widen is not None)


@dataclass
class LoopLowering(RewritePattern):
    """A gang gets a run of consecutive iterations, and goes through it row by row."""

    kernel: llvm.FuncOp
    gang: Record
    symbols: Symbols
    accumulators: dict[SSAValue, Sum | None]

    def __post_init__(self) -> None:
        self.has_gangs = marks.kernel_kind(self.kernel) is not LaunchKind.GRID
        self.with_lanes = set(filter(_has_lanes, ops_in(self.kernel, offload.LoopOp)))
        self.added: list[LaneFunction] = []

    def _is_shared(self, op: offload.LoopOp) -> bool:
        outer = [parent for parent in ancestors(op) if isinstance(parent, offload.LoopOp)]
        return (
            self.has_gangs
            and Level.GANG in op.levels.data
            and not any(x.levels.data for x in outer)
        )

    def _share(self, e: Emitter, total: SSAValue, unit: int) -> tuple[SSAValue, SSAValue]:
        """This gang's iterations: the first, and the one after the last."""
        gang, gangs = (e.resize(self.gang.get(e, field, 0)) for field in ("index", "grid"))
        share, extra = e.divmod(e.div(e.add(total, unit - 1), unit), gangs)
        start = e.add(e.mul(gang, share), e.min(gang, extra))
        stop = e.add(e.add(start, share), e.resize(e.compare("slt", gang, extra)))
        return e.mul(start, unit), e.min(e.mul(stop, unit), total)

    def _lanes(self, op: offload.LoopOp) -> VectorRow | LaneFunction | None:
        if not self.has_gangs or op not in self.with_lanes or op.cyclic is not None:
            return None
        if marks.UNOPTIMISED in self.kernel.attributes:
            return None
        flatten(op)
        absorb_short_rows(op, [value for value, rule in self.accumulators.items() if rule])
        ways = [vector_row, vectorise]
        if has_recurrence(Flow(op.body.blocks[0])):
            ways = [vectorise, vector_row, partial(vectorise, interleaved=True)]
        lanes = next(filter(None, (way(op, self.accumulators, self.symbols) for way in ways)), None)
        self.added += [lanes] if isinstance(lanes, LaneFunction) else []
        return lanes

    @rewrites
    def match_and_rewrite(self, op: offload.LoopOp, rewriter: PatternRewriter) -> None:
        lanes = self._lanes(op)
        e, (*outer, width), tile = Emitter.before(op), op.trips, tile_of(op)

        def run_row(indices: Sequence[SSAValue], start: SSAValue, stop: SSAValue) -> None:
            if lanes is not None:
                lanes.run(e, indices, start, stop, self.gang)
                return
            with e.for_(start, stop) as index:
                inline_region(e, op.body, [*indices, index])

        if not self._is_shared(op):
            with e.nest(outer) as indices:
                run_row(indices, e.const(0), width)
            rewriter.erase(op)
            return
        if op.cyclic is not None:
            gang, gangs = (e.resize(self.gang.get(e, field, 0)) for field in ("index", "grid"))
            with e.for_(gang, e.product(op.trips), gangs) as position:
                inline_region(e, op.body, split_index(e, position, op.trips))
            rewriter.erase(op)
            return
        if lanes is not None:
            grain = max(marks.number(self.kernel, marks.GRAIN) or 0, lanes.width)
            marks.set_number(self.kernel, marks.GRAIN, grain)
        if tile is None:
            unit = 1 if lanes is None else min(lanes.width, WIDTH)
            by_rows(e, op.trips, self._share(e, e.product(op.trips), unit), run_row)
        else:
            share = self._share(e, e.product(count_tiles(e, op.trips, tile)), 1)
            by_tiles(e, op.trips, tile, share, run_row)
        rewriter.erase(op)


class TeamLowering(RewritePattern):
    """A team has one thread."""

    @rewrites
    def match_and_rewrite(
        self, op: offload.ParallelOp | offload.BarrierOp, rewriter: PatternRewriter
    ) -> None:
        for region in op.regions:
            inline_region(Emitter.before(op), region)
        rewriter.erase(op)


@dataclass
class QueryLowering(RewritePattern):
    gang: Record

    @rewrites
    def match_and_rewrite(self, op: offload.QueryOp, rewriter: PatternRewriter) -> None:
        e, what = Emitter.before(op), op.what.data
        if what in (Query.GANG, Query.GANGS):
            answer = self.gang.get(e, "index" if what is Query.GANG else "grid", 0)
        elif what is Query.ON_HOST:
            answer = self.gang.get(e, "on_host")
        else:
            answer = e.const(what in (Query.THREADS, Query.THREAD_LIMIT), i32)
        replace(rewriter, op, answer)


def lower_constructs(kernel: llvm.FuncOp, gang: Record, symbols: Symbols) -> list[LaneFunction]:
    """Returns the functions that it has added."""
    for load in ops_in(kernel, llvm.LoadOp):
        if isinstance(load.ptr.owner, offload.AccumulatorOp) or marks.UPDATE in load.attributes:
            _allow_reordering(load.results[0])
    rules = {
        op.accumulator: Sum(op.source.identity, op.combiner.clone())
        for op in ops_in(kernel, offload.CombineOp)
        if constant_int(op.source.count) == 1
    }
    for combine in ops_in(kernel, offload.CombineOp):
        combine_alone(combine)
    accumulators: dict[SSAValue, Sum | None] = {
        allocate_accumulator(op).res: rule
        for op, rule in [(op, rules.get(op.result)) for op in ops_in(kernel, offload.AccumulatorOp)]
    }
    loops = LoopLowering(kernel, gang, symbols, accumulators)
    apply_patterns(reversed(list(ops_inside(kernel))), [loops, TeamLowering(), QueryLowering(gang)])
    for rule in rules.values():
        rule.combiner.drop_all_references()
    flatten(kernel)
    return loops.added
