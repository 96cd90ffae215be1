"""
Runs a thread's code from cut to cut: each segment becomes a loop over the block's threads.

Where all threads take the same path from cut to cut, segments follow each other directly. Otherwise
each thread records where it waits, and the runtime picks the segment to run next.
"""

from collections.abc import Collection, Sequence
from contextlib import ExitStack

from xdsl.dialects import scf
from xdsl.dialects.builtin import i32
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue

from xcuf.analysis import types
from xcuf.analysis.structure import successors
from xcuf.dialects import llvm
from xcuf.runtime.abi import THREAD_DONE, THREAD_RUNS, Meeting
from xcuf.transforms.builders.emitter import Emitter, Int
from xcuf.transforms.builders.rewriting import erase
from xcuf.transforms.builders.symbols import Record
from xcuf.transforms.schedule.cpu.meetings import Resumption
from xcuf.transforms.schedule.cpu.threads import Threads
from xcuf.transforms.schedule.cpu.variables import live_variables
from xcuf.transforms.schedule.cpu.versions import outline_segment
from xcuf.transforms.schedule.offload_watch_order import is_watched

_NOTHING_EXCHANGED = (Meeting.BARRIER, Meeting.WARP, Meeting.STEP, Meeting.POLL, Meeting.SPIN)


def _type_of(variable: SSAValue) -> Attribute:
    assert isinstance(variable.owner, llvm.AllocaOp)
    return variable.owner.elem_type


class Segments:
    def __init__(
        self,
        threads: Threads,
        meetings: Sequence[Resumption],
        varying: Collection[SSAValue],
        *,
        in_step: bool,
    ) -> None:
        self.threads, self.kernel, self.state = threads, threads.kernel, threads.state
        self.meetings, self.varying, self.in_step = meetings, varying, in_step
        self.numbers = {meeting.block: n for n, meeting in enumerate(meetings)}
        self.live = live_variables(threads.blocks, threads.variables)
        self.rows: list[scf.ForOp] = []
        """The loop over `threadIdx%x` of each segment."""
        self.next = threads.frame.alloca(i32)
        threads.frame.store(threads.frame.const(THREAD_DONE, i32), self.next)  # if no thread runs
        self.homes: dict[SSAValue, SSAValue] = {}
        self.order: dict[SSAValue, int] = {
            value: n for n, op in enumerate(threads.entry.ops) for value in op.results
        }
        self.prologue = {op: n for n, op in enumerate(threads.prologue.ops)}

    def emit(self, *, apart: bool) -> None:
        """Replaces the thread's code. With `apart`, each segment is a function."""
        threads, symbols = self.threads, self.threads.symbols
        self.state.set(threads.frame, threads=threads.count)
        starts, choice, done = [Block() for _ in self.meetings], Block(), Block()
        self.kernel.body.add_block([*starts, *[choice] * (not self.in_step), done])
        for start, meeting in zip((threads.entry, *starts), (None, *self.meetings), strict=True):
            e = Emitter.at_end(start, self.kernel)
            if self.in_step and meeting is not None and meeting.kind not in _NOTHING_EXCHANGED:
                symbols.call(
                    e, self.kernel, "xcuf_block_exchange", self.state.address, meeting.kind
                )
            first = threads.first if meeting is None else meeting.block
            scope = e.insert(scf.ExecuteRegionOp([], Region(inner := Block())))
            with e.inside(inner):
                reached, row = self._run_threads(e, first, meeting is not None)
                e.insert(scf.YieldOp())
            self.rows.append(row)
            if apart:
                outline_segment(scope, self.numbers.get(first, -1) + 1, threads)
            if self.in_step:
                self._branch(e, e.load(i32, self.next), {n: starts[n] for n in reached}, done)
            else:
                e.insert(llvm.BrOp(choice))
        if not self.in_step:
            self.state.set(threads.frame, pollers=0, stalls=0)
            e = Emitter.at_end(choice, self.kernel)
            table = e.address_of(self._describe())
            call = symbols.call(e, self.kernel, "xcuf_block_next", self.state.address, table)
            self._branch(e, call.results[0], dict(enumerate(starts)), done)
        threads.finish(Emitter.at_end(done, self.kernel))

    def _branch(self, e: Emitter, chosen: SSAValue, targets: dict[int, Block], done: Block) -> None:
        for number, target in targets.items():
            otherwise = Block()
            self.kernel.body.insert_block_before(otherwise, done)
            e.insert(llvm.CondBrOp(e.compare("eq", chosen, number), target, [], otherwise, []))
            e = Emitter.at_end(otherwise, self.kernel)
        e.insert(llvm.BrOp(done))

    def _home(self, e: Emitter, variable: SSAValue, thread: Int) -> SSAValue:
        """Where a variable waits between segments: once for the block, or once for each thread."""
        type, is_varying = _type_of(variable), variable in self.varying
        if variable not in self.homes:
            copies = self.threads.capacity if is_varying else 1
            self.homes[variable] = self.threads.frame.alloca(type, copies)
        return e.element(self.homes[variable], type, thread if is_varying else 0)

    def _ordered(self, variables: set[SSAValue]) -> list[SSAValue]:
        return sorted(variables, key=self.order.__getitem__)

    def _describe(self) -> str:
        entry = Record.type_of("xcuf_meeting")
        type = types.array(len(self.meetings), entry)

        def build(e: Emitter) -> SSAValue:
            rows = [
                [e.const(m.kind), self.threads.symbols.string(e, str(m.position), self.kernel)]
                for m in self.meetings
            ]
            return e.aggregate(type, [e.aggregate(entry, row) for row in rows])

        name = self.threads.symbols.unique(f"{self.kernel.sym_name.data}.meetings")
        self.threads.symbols.constant(name, type, self.kernel, build)
        return name

    def _run_threads(self, e: Emitter, first: Block, resumes: bool) -> tuple[list[int], scf.ForOp]:
        """Emits a segment. Returns the meetings that it can end at, and its innermost loop."""
        blocks = self._blocks_from(first)
        named = {operand for block in blocks for op in block.ops for operand in op.operands}
        live = self._ordered(self.live[first] & named) if resumes else []
        common = {
            v: e.load(_type_of(v), self._home(e, v, 0)) for v in live if v not in self.varying
        }
        with ExitStack() as stack:
            ranges = [self.threads.range_along(e, axis) for axis in (2, 1, 0)]
            z, y, x = (stack.enter_context(e.for_(*bounds)) for bounds in ranges)
            loop = e.scope
            assert isinstance(loop, scf.ForOp)
            row = e.mul(e.add(e.mul(z, self.threads.sizes[1]), y), self.threads.sizes[0])
            thread = e.add(e.resize(row), e.resize(x))
            if resumes and not self.in_step:
                stack.enter_context(
                    e.if_(e.compare("eq", self.state.get(e, "at", thread), THREAD_RUNS))
                )
            values: dict[SSAValue, SSAValue] = dict(
                zip(self.threads.prologue.args, (x, y, z, thread), strict=True)
            )
            if is_watched(self.kernel):
                self.threads.symbols.call(e, self.kernel, "xcuf_watch_thread", thread)
            for op in self._needed_from_prologue(blocks):
                e.insert(op.clone(values))
            for variable in live:
                e.store(
                    common.get(variable)
                    or e.load(_type_of(variable), self._home(e, variable, thread)),
                    variable,
                )
            return self._copy_segment(e, blocks, values, thread), loop

    def _blocks_from(self, first: Block) -> list[Block]:
        blocks, seen = [first], {first, *self.numbers}
        for block in blocks:
            blocks += [s for s in dict.fromkeys(successors(block)) if s not in seen]
            seen.update(successors(block))
        return blocks

    def _needed_from_prologue(self, blocks: Sequence[Block]) -> list[Operation]:
        needed, pending = set[Operation](), [op for block in blocks for op in block.ops]
        for op in pending:
            for source in (operand.owner for operand in op.operands):
                if source in self.prologue and source not in needed:
                    assert isinstance(source, Operation)
                    needed.add(source)
                    pending.append(source)
        return sorted(needed, key=self.prologue.__getitem__)

    def _copy_segment(
        self, e: Emitter, blocks: list[Block], values: dict[SSAValue, SSAValue], thread: SSAValue
    ) -> list[int]:
        ends = dict.fromkeys(s for block in blocks for s in successors(block) if s in self.numbers)
        stored = {op.ptr for block in blocks for op in block.ops if isinstance(op, llvm.StoreOp)}
        copies = {block: Block(arg_types=block.arg_types) for block in blocks}
        for block, copy in copies.items():
            values.update(zip(block.args, copy.args, strict=True))
        exits = {block: Block() for block in ends}
        targets = copies | exits
        for block, copy in copies.items():
            copy.add_ops(op.clone(values, targets, clone_operands=False) for op in block.ops)
        for block, copy in copies.items():
            for old, new in zip(block.ops, copy.ops, strict=True):
                new.operands = [values.get(operand, operand) for operand in old.operands]
        e.insert(scf.ExecuteRegionOp([], Region([*copies.values(), *exits.values()])))

        def suspend(e: Emitter, number: int) -> None:
            e.store(
                e.const(number, i32),
                self.next if self.in_step else self.state.place(e, "at", thread)[0],
            )
            e.insert(scf.YieldOp())

        for block, exit in exits.items():
            inner = Emitter.at_end(exit, self.kernel)
            for variable in self._ordered(self.live[block] & stored):
                inner.store(
                    inner.load(_type_of(variable), variable), self._home(inner, variable, thread)
                )
            suspend(inner, self.numbers[block])
        for copy in copies.values():
            if isinstance(end := copy.last_op, llvm.ReturnOp):
                suspend(Emitter.before(end), THREAD_DONE)
                erase(end)
        return [self.numbers[block] for block in ends]
