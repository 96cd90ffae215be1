"""Adds to a CUDA block's schedule the cuts between accesses that a warp would keep in order."""

from collections.abc import Iterable

from xdsl.dialects.builtin import I64, DenseArrayBase, UnitAttr, i32
from xdsl.utils.hints import isa

from xcuf.analysis.structure import ops_inside
from xcuf.dialects import llvm
from xcuf.dialects.offload import marks
from xcuf.runtime.abi import Meeting
from xcuf.transforms.builders.emitter import Emitter, Int
from xcuf.transforms.builders.rewriting import erase
from xcuf.transforms.builders.symbols import Record, Symbols
from xcuf.transforms.schedule.common import entry_of
from xcuf.transforms.schedule.cpu.blocks import Schedule
from xcuf.transforms.schedule.cpu.entries import vector_levels
from xcuf.transforms.schedule.cpu.joining import assumed_width, join_blocks
from xcuf.transforms.schedule.cpu.lockstep.collisions import ask_runtime
from xcuf.transforms.schedule.cpu.lockstep.cuts import Cuts, Doubt
from xcuf.transforms.schedule.cpu.lockstep.exposure import expose_accesses
from xcuf.transforms.schedule.cpu.lockstep.places import Places
from xcuf.transforms.schedule.cpu.lockstep.polling import polling_loops
from xcuf.transforms.schedule.cpu.lockstep.values import Thread
from xcuf.transforms.schedule.cpu.margins import trim_margins
from xcuf.transforms.schedule.cpu.meetings import split_before
from xcuf.transforms.schedule.cpu.predication import branches_around
from xcuf.transforms.schedule.cpu.threads import Threads
from xcuf.transforms.schedule.cpu.variables import live_variables
from xcuf.transforms.schedule.cpu.vectors.warp import WARP, is_warp_operation, join_shuffles
from xcuf.transforms.schedule.cpu.vectors.widening import WIDTH, Widening, has_masks
from xcuf.transforms.schedule.cpu.versions import call_instead, compile_once, set_apart
from xcuf.transforms.schedule.offload_watch_order import with_its_watch


class _WarpSchedule(Schedule):
    def keep_lockstep(self, *, may_doubt: bool) -> Cuts:
        threads, e = self.threads, self.threads.frame
        start = Emitter.at_start(threads.entry, threads.kernel)
        grid = {
            threads.gang.get(start, "index", n): threads.gang.get(start, "grid", n)
            for n in range(3)
        }
        live = live_variables(self.flow.blocks, threads.variables)
        sizes = [e.operand(size) for size in threads.sizes]
        thread = Thread(
            threads.entry,
            threads.prologue,
            self.flow,
            threads.variables,
            live,
            self.facts,
            sizes,
            grid,
        )
        places = Places(threads.kernel, threads.symbols, threads.shared)
        cuts, count = Cuts(thread, places, self.cuts, may_doubt=may_doubt), len(self.cuts)
        if any(access.writes for accesses in cuts.accesses.values() for access in accesses):
            for header, kind in polling_loops(cuts).items():
                self._cut([header], kind)
        for access in sorted(cuts.before, key=cuts.position.__getitem__, reverse=True):
            op = with_its_watch(access, threads.variables)
            assert op.parent is not None
            self._cut([op.parent if op is op.parent.first_op else split_before(op)])
        if len(self.cuts) > count:
            threads.place_sized_locals()
            self._survey()
            self._cut([header for cut in self.cuts for header in self.flow.nest[cut]])
            self._straighten()
        return cuts

    def _straighten(self) -> None:
        """Keeps the threads in step, if only cuts for their order stand in the way."""
        divergent = [meeting for b, meeting in self.cuts.items() if b in self.facts.divergent]
        if not divergent or any(meeting.kind is not Meeting.STEP for meeting in divergent):
            return
        for branch in branches_around(self.cuts, self.flow, self.facts) or ():
            self.threads.variables.add(next_piece := self.threads.frame.alloca(i32))
            self.cuts = {b: meeting for b, meeting in self.cuts.items() if b not in branch.inside}
            self._cut(branch.straighten(self.flow, next_piece))
        self._survey()

    @property
    def usual_row(self) -> int | None:
        block = self.threads.kernel.attributes.get(marks.USUAL_BLOCK)
        return block.get_values()[0] if isa(block, DenseArrayBase[I64]) else None

    @property
    def orders_shared_memory(self) -> bool:
        """Whether it is cut between barriers too, though its rows are likely to be whole warps."""
        return (
            self.threads.has_shared_memory
            and any(cut.kind is Meeting.STEP for cut in self.cuts.values())
            and not (self.usual_row or 0) % WARP
        )

    def prepare_to_join(self, cuts: Cuts) -> Int | None:
        """Returns the width at which blocks can be joined, if there is one."""
        if self.cuts or self.threads.has_shared_memory or not self.flow.is_reducible:
            return None
        if (width := assumed_width(self.threads, cuts.values)) is not None:
            trim_margins(self.threads, cuts.values)
            self._survey()
        return width

    def still_open(self, doubts: Iterable[Doubt]) -> list[Doubt]:
        """Those that no cut has settled."""
        origins = self.flow.origins(self.cuts)

        def is_open(doubt: Doubt) -> bool:
            first, second = doubt.first.parent, doubt.second.parent
            assert first is not None
            assert second is not None
            if doubt.loop is not None:
                return doubt.loop not in self.cuts
            return not origins[first].isdisjoint(origins[second])

        return list(filter(is_open, doubts))


def _add_cautious_version(copy: llvm.FuncOp, symbols: Symbols) -> llvm.FuncOp:
    """One with a cut wherever two accesses may meet."""
    gang = Record("xcuf_gang", copy.body.blocks[0].args[-1])
    schedule = _WarpSchedule(Threads(copy, gang, symbols, None))
    schedule.keep_lockstep(may_doubt=False)
    schedule.complete()
    schedule.emit()
    return set_apart(copy, "cautious", symbols)


def _add_warp_version(copy: llvm.FuncOp, symbols: Symbols) -> llvm.FuncOp | None:
    """One in which each warp is a vector, so that it is in lock-step by itself."""
    join_shuffles(copy)
    threads = Threads(copy, Record("xcuf_gang", copy.body.blocks[0].args[-1]), symbols, None)
    schedule = Schedule(threads, in_warps=True)
    schedule.keep_together()
    if schedule.is_bulky:
        return None
    for row in schedule.emit():
        widening = Widening(row, symbols, {*threads.variables, *threads.arrays}, is_warp=True)
        if (plan := widening.plan(WARP)) is None:
            return None
        widening.emit(plan, Emitter.before(row))
        erase(row)
    version = set_apart(copy, "warps", symbols)
    version.passthrough, version.attributes[marks.INLINE] = None, UnitAttr()
    return version


def loop_over_threads(kernel: llvm.FuncOp, gang: Record, symbols: Symbols, may_join: bool) -> None:
    """
    Whether two threads' accesses meet often depends on the shape of the block and of the arrays.
    The kernel then does without those cuts, and calls a second version if a launch needs them.
    """
    expose_accesses(kernel, symbols)
    copy, has_warps = kernel.clone(), any(map(is_warp_operation, ops_inside(kernel)))
    schedule = _WarpSchedule(threads := Threads(kernel, gang, symbols, None))
    cuts = schedule.keep_lockstep(may_doubt=True)
    polls = any(cut.kind in (Meeting.POLL, Meeting.SPIN) for cut in schedule.cuts.values())
    warps = None
    if vector_levels(kernel) and (has_warps or schedule.orders_shared_memory) and not polls:
        warps = _add_warp_version(copy.clone(), symbols)
    width = schedule.prepare_to_join(cuts) if may_join else None
    schedule.complete(has_long_rows=width is not None)
    collisions = dict.fromkeys(doubt.collision for doubt in schedule.still_open(cuts.doubts))
    may_collide = None
    if collisions:
        may_collide = ask_runtime(threads, collisions, cuts.values)
    if width is not None:
        join_blocks(schedule, width)
    is_narrow = width is None and (schedule.usual_row or WIDTH) <= WIDTH // 2
    lanes = WIDTH // 2 if is_narrow else WIDTH
    for row in schedule.emit():
        widening = Widening(row, symbols, {*threads.variables, *threads.arrays})
        if warps is None and (plan := widening.worthwhile(lanes)) is not None:
            widening.add_lanes(plan, gang)
    if may_collide is not None:
        call_instead(may_collide, _add_cautious_version(copy, symbols), kernel)
    if schedule.is_bulky or warps is not None:
        compile_once(kernel, gang, symbols)
    if warps is not None:
        e = entry_of(kernel)
        is_whole = e.compare("eq", e.and_(gang.get(e, "block", 0), WARP - 1), 0)
        call_instead(e.and_(has_masks(e, gang), is_whole), warps, kernel)
