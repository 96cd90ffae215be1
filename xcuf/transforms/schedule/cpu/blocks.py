"""
Runs a block of threads on one core. The code is cut at its meetings, where the threads must wait
for each other. A loop that is the same in every thread may be cut as well, which puts it outside
the loop over the threads.
"""

from collections.abc import Callable, Collection, Iterable

from xdsl.dialects import scf
from xdsl.ir import Block, Operation, SSAValue

from xcuf.analysis.calls import REAL_MATH, callee_of
from xcuf.analysis.structure import is_pure, ops_in, ops_inside
from xcuf.analysis.uniformity import Uniformity
from xcuf.dialects import llvm
from xcuf.dialects.llvm import AtomicBinOp
from xcuf.runtime.abi import Meeting
from xcuf.transforms.builders.symbols import Record, Symbols
from xcuf.transforms.schedule.cpu.entries import usual_arguments, vector_levels
from xcuf.transforms.schedule.cpu.flow import Flow
from xcuf.transforms.schedule.cpu.meetings import Resumption, split_at_meetings
from xcuf.transforms.schedule.cpu.segments import Segments
from xcuf.transforms.schedule.cpu.strides import (
    Strides,
    has_recurrence,
    is_along,
    waits_for_itself,
)
from xcuf.transforms.schedule.cpu.threads import Threads
from xcuf.transforms.schedule.cpu.variables import demote, hoist_thread_constants
from xcuf.transforms.schedule.cpu.vectors.kinds import may_wait
from xcuf.transforms.schedule.pointers import sees_other_threads

FEW_LANES = 8
"""So many take turns in a recurrence that has no vector form, and hide each other's latency."""
_MOST_CUTS, _MOST_CUTS_IN_STEP = 24, 64
_OPS_PER_ACCESS, _SLOW_OP = 3, 8
_MOST_COPIES = 2
"""How many segments a block may be copied into, on average, before the joins are cut too."""


def _takes_locks(body: Operation) -> bool:
    """A thread that holds a lock must not be made to wait for one that wants it."""
    return any(
        isinstance(op, llvm.AtomicCmpXchgOp)
        or (isinstance(op, llvm.AtomicRMWOp) and op.bin_op.value.data == AtomicBinOp.XCHG)
        for op in ops_inside(body)
    )


def _differs(op: Operation) -> bool:
    if isinstance(op, llvm.LoadOp):
        return sees_other_threads(op)
    return bool(op.results) and not is_pure(op) and callee_of(op) not in REAL_MATH


def _is_light(ops: Collection[Operation], is_private: Callable[[SSAValue], bool]) -> bool:
    accesses = [op.ptr for op in ops if isinstance(op, llvm.LoadOp | llvm.StoreOp)]
    work = sum(isinstance(op, llvm.FAddOp | llvm.FSubOp | llvm.FMulOp) for op in ops)
    work += _SLOW_OP * sum(isinstance(op, llvm.FDivOp | llvm.CallOp) for op in ops)
    return work <= _OPS_PER_ACCESS * sum(not is_private(address) for address in accesses)


class Schedule:
    def __init__(
        self, threads: Threads, differing: Collection[int] = (), *, in_warps: bool = False
    ) -> None:
        """
        Loads through the `differing` arguments are not uniform. With `in_warps`, a warp's threads
        will be the lanes of one vector, so they need no meetings of their own.
        """
        self.threads, self.differing = threads, [threads.entry.args[n] for n in differing]
        found = split_at_meetings(threads.body, threads.state, threads.prologue.args[3], in_warps)
        self.cuts = {meeting.block: meeting for meeting in found}
        self.has_meetings = bool(found)
        threads.place_fixed_locals()
        if found:
            threads.place_sized_locals()
        hoist_thread_constants(threads.blocks, threads.prologue, threads.variables)
        self._survey()

    def _survey(self) -> None:
        threads = self.threads
        demote(threads.first, threads.frame, threads.variables)
        self.flow = Flow(threads.first)
        blocks = [threads.prologue, *self.flow.blocks]
        varying = [*threads.prologue.args, *threads.arrays, *self.differing]
        self.facts = Uniformity(blocks, threads.variables, varying, _differs)

    @property
    def in_step(self) -> bool:
        """Whether all threads go from cut to cut together."""
        return self.facts.divergent.isdisjoint(self.cuts)

    @property
    def is_bulky(self) -> bool:
        """Such code spends its time between the segments, and LLVM would spend long on them."""
        return len(self.cuts) > (_MOST_CUTS_IN_STEP if self.in_step else _MOST_CUTS)

    def _cut(self, blocks: Iterable[Block], kind: Meeting = Meeting.STEP) -> None:
        for block in blocks:
            self.cuts.setdefault(block, Resumption(block, kind, None))

    def strides(self, axis: int) -> Strides:
        threads, (*indices, number) = self.threads, self.threads.prologue.args
        known: dict[SSAValue, int] = dict.fromkeys([number, *threads.arrays], 1)
        known.update((index, int(n == axis)) for n, index in enumerate(indices))
        usual = usual_arguments(threads.kernel)
        return Strides(known, self.facts.varying, threads.variables, usual)

    def _loops_along_lanes(self) -> list[Block]:
        threads, flow, strides = self.threads, self.flow, self.strides(0)
        return [
            header
            for header, body in flow.loops.items()
            if header not in self.facts.divergent
            and (
                self.has_meetings
                or (threads.lanes == FEW_LANES and waits_for_itself(body))
                or strides.favour_lanes(sorted(body, key=flow.position.__getitem__))
            )
        ]

    def _suits_masks(self) -> bool:
        """Masked lanes keep a loop's values in registers, where a cut puts them in memory."""
        if (
            not vector_levels(self.threads.kernel)
            or self.threads.lanes
            or has_recurrence(self.flow)
        ):
            return False
        return not any(
            may_wait(op) or sees_other_threads(op) for op in ops_inside(self.threads.body)
        )

    def _streams(self) -> bool:
        """Whether a loop does little but move data, which is fast only in long runs of memory."""
        strides, is_private = self.strides(0), self.threads.is_private
        loops = [[op for block in body for op in block.ops] for body in self.flow.loops.values()]
        stores = [op for ops in loops for op in ops if isinstance(op, llvm.StoreOp)]
        return all(_is_light(ops, is_private) for ops in loops) and any(
            is_along(strides.of(op.ptr)) for op in stores if not is_private(op.ptr)
        )

    def complete(self, *, has_long_rows: bool = False) -> None:
        """Adds the cuts that make the code faster, and those that the others call for."""
        body = self.threads.body
        may_cut = self.in_step and not _takes_locks(body) and not ops_in(body, llvm.AllocaOp)
        if may_cut and ((has_long_rows and self._streams()) or not self._suits_masks()):
            self._cut(self._loops_along_lanes())
        self.keep_together()

    def keep_together(self) -> None:
        """Adds the cuts at which threads that have parted meet again."""
        divergent = self.facts.divergent
        if not self.in_step:
            self._cut(self.flow.joins(self.cuts, divergent, lambda _: True))
            return
        origins = self.flow.origins(self.cuts)
        if sum(map(len, origins.values())) > _MOST_COPIES * len(origins):
            self._cut(self.flow.joins(self.cuts, divergent, lambda block: block not in divergent))

    def emit(self) -> list[scf.ForOp]:
        """Returns the loops over a row of threads, unless they are compiled apart."""
        threads = self.threads
        for array in threads.arrays if self.cuts else ():
            threads.copy_for_each_thread(array)
        meetings = [self.cuts[block] for block in sorted(self.cuts, key=self.flow.rank)]
        varying = self.facts.varying if self.in_step else threads.variables
        segments = Segments(threads, meetings, varying, in_step=self.in_step)
        segments.emit(apart=self.is_bulky)
        return [] if self.is_bulky else segments.rows


def loop_over_lanes(
    function: llvm.FuncOp, gang: Record, symbols: Symbols, most: int, differing: Collection[int]
) -> bool:
    """
    For a row of threads that share nothing, whose number is the function's first argument. Returns
    whether the code was cut. Loads through the `differing` arguments are not uniform.
    """
    schedule = Schedule(Threads(function, gang, symbols, most), differing)
    schedule.complete()
    schedule.emit()
    return bool(schedule.cuts)
