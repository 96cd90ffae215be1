"""A kernel taken apart: what runs once for a block, and the code and the storage of each thread."""

from functools import reduce

from xdsl.dialects import scf
from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Block, Region, SSAValue

from xcuf.analysis import types
from xcuf.analysis.structure import constant_int, ops_in, ops_inside, reverse_postorder
from xcuf.analysis.variables import fixed_size
from xcuf.dialects import llvm
from xcuf.runtime.abi import MAX_BLOCK
from xcuf.transforms.builders.emitter import Emitter, Int
from xcuf.transforms.builders.patterns import apply_patterns
from xcuf.transforms.builders.rewriting import erase
from xcuf.transforms.builders.symbols import Record, Symbols
from xcuf.transforms.schedule.cpu.environment import Environment, register_of
from xcuf.transforms.schedule.cpu.variables import interleave, is_variable
from xcuf.transforms.schedule.pointers import base_of


class Threads:
    def __init__(
        self, kernel: llvm.FuncOp, gang: Record, symbols: Symbols, lanes: int | None
    ) -> None:
        self.kernel, self.gang, self.symbols, self.lanes = kernel, gang, symbols, lanes
        self.capacity = lanes or MAX_BLOCK
        old_entry = kernel.body.blocks[0]
        self.entry = Block(arg_types=old_entry.arg_types)
        for old, new in reversed(list(zip(old_entry.args, self.entry.args, strict=True))):
            old.replace_all_uses_with(new)
            old_entry.erase_arg(old)
        gang.address = self.entry.args[-1]

        # The thread's code waits in two regions until it is copied into the segments.
        code, self.prologue = Region(), Block(arg_types=[i32, i32, i32, i64])
        kernel.body.move_blocks(code)
        kernel.body.add_block(self.entry)
        e = Emitter.at_end(self.entry, kernel)
        self.prologue_op = e.insert(scf.ExecuteRegionOp([], Region(self.prologue)))
        self.body = e.insert(scf.ExecuteRegionOp([], code))
        self.frame = Emitter.before(self.prologue_op)
        self.sizes: list[Int] = (
            [self.entry.args[0], 1, 1]
            if lanes
            else [self.frame.max(gang.get(self.frame, "block", axis), 1) for axis in range(3)]
        )
        self.starts: list[list[Int]] = [[] for _ in self.sizes]
        self.stops: list[list[Int]] = [[] for _ in self.sizes]
        """For each axis, the further bounds on the threads that run."""
        self.count = self.frame.resize(self.frame.product(self.sizes))
        self.block_index, self.width = (gang.get(self.frame, f, 0) for f in ("index", "block"))
        self.state = Record("xcuf_block", self.frame.alloca(Record.type_of("xcuf_block")))
        self.variables: set[SSAValue] = set()
        self.arrays: list[SSAValue] = []
        """The other locals of a fixed size."""
        self.owned: list[SSAValue] = []

        registers: dict[object, SSAValue] = {("tid", n): self.prologue.args[n] for n in range(3)}
        registers |= {("ctaid", 0): self.block_index, ("ntid", 0): self.width}
        for op in list(ops_inside(self.body)):
            if (register := register_of(op)) in registers:
                op.results[0].replace_all_uses_with(registers[register])
                erase(op)
        fixed = [
            op
            for op in ops_inside(self.body)
            if register_of(op) or isinstance(op, llvm.AddressOfOp)
        ]
        apply_patterns(fixed, [environment := Environment(kernel, gang, symbols)])
        self.has_shared_memory = bool(environment.shared)
        self.shared = [v for v in environment.shared.values() if isinstance(v.owner, llvm.AllocaOp)]
        """The locals that stand for shared memory."""

    @property
    def first(self) -> Block:
        return self.body.region.blocks[0]

    @property
    def blocks(self) -> list[Block]:
        return reverse_postorder(self.first)

    def is_private(self, address: SSAValue) -> bool:
        return address in self.variables or base_of(address) in self.arrays

    def lengthen_rows(self, factor: SSAValue) -> None:
        self.sizes[0] = self.frame.mul(self.sizes[0], factor)
        self.count = self.frame.resize(self.frame.product(self.sizes))

    def range_along(self, e: Emitter, axis: int) -> tuple[Int, Int]:
        start = reduce(e.max, self.starts[axis], e.const(0, i32))
        return start, reduce(e.min, self.stops[axis], e.resize(self.sizes[axis], i32))

    def place_fixed_locals(self) -> None:
        for alloca in ops_in(self.body, llvm.AllocaOp):
            if (count := constant_int(alloca.size)) is not None:
                storage = self.frame.alloca(alloca.elem_type, count)
                (self.variables.add if is_variable(alloca) else self.arrays.append)(storage)
                alloca.res.replace_all_uses_with(storage)
                erase(alloca)

    def place_sized_locals(self) -> None:
        """For code that is cut."""
        for alloca in ops_in(self.body, llvm.AllocaOp):
            alloca.res.replace_all_uses_with(self._sized_local(alloca))
            erase(alloca)

    def copy_for_each_thread(self, array: SSAValue) -> None:
        """Where it can be done, the lanes' copies of an element lie side by side."""
        assert isinstance(array.owner, llvm.AllocaOp)
        size = fixed_size(array.owner) or 0
        copy = types.array(-(-size // 8), i64)
        copies = self.frame.alloca(copy, self.capacity if self.lanes or size <= 64 else self.count)
        element = interleave(array, self.lanes) if self.lanes else None
        e = Emitter.at_start(self.prologue, self.kernel)
        array.replace_all_uses_with(e.element(copies, element or copy, self.prologue.args[3]))
        erase(array.owner)

    def _sized_local(self, alloca: llvm.AllocaOp) -> SSAValue:
        """Each thread has a block of its own, which is freed when all are done."""
        blocks = self.frame.alloca(types.PTR, MAX_BLOCK)
        with self.frame.for_(0, self.count) as thread:
            self.frame.store(self.frame.zero(), self.frame.element(blocks, types.PTR, thread))
        self.owned.append(blocks)
        e = Emitter.before(alloca)
        own = e.element(blocks, types.PTR, self.prologue.args[3])
        size = e.mul(e.resize(alloca.size), types.size_of(alloca.elem_type))
        e.call("free", e.load(types.PTR, own))
        e.store(address := self.symbols.call(e, alloca, "xcuf_calloc", size).results[0], own)
        return address

    def finish(self, e: Emitter) -> None:
        """Ends the kernel, once the thread's code has been copied into it."""
        for blocks in self.owned:
            with e.for_(0, self.count) as thread:
                e.call("free", e.load(types.PTR, e.element(blocks, types.PTR, thread)))
        e.insert(llvm.ReturnOp())
        erase(self.body)
        erase(self.prologue_op)
