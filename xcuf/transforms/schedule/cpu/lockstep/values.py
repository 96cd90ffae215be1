"""A thread's integers and addresses, as polynomials in its indices and its loops' counts."""

from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from xdsl.dialects.builtin import IntegerType, i1, i32, i64
from xdsl.ir import Block, Operation, SSAValue
from xdsl.utils.hints import isa

from xcuf.analysis.polynomials import ONE, Atom, Polynomial
from xcuf.analysis.structure import constant_int, is_pure
from xcuf.analysis.uniformity import Uniformity
from xcuf.dialects import llvm
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.schedule.cpu.flow import Flow
from xcuf.transforms.schedule.cpu.lockstep.places import Kind, Places, holds_address, steps_of
from xcuf.transforms.schedule.cpu.variables import may_trap

_MOST_TERMS, _HIGHEST_DEGREE, _DEEPEST_INPUT = 48, 8, 40


@dataclass(frozen=True)
class Thread:
    """A thread's code, in which only `variables` carry values between blocks."""

    frame: Block
    """What runs once for the whole block."""
    prologue: Block
    """Its arguments are the thread's three indices, and its number."""
    flow: Flow
    variables: Collection[SSAValue]
    live: Mapping[Block, set[SSAValue]]
    facts: Uniformity
    sizes: Sequence[SSAValue]
    grid: Mapping[SSAValue, SSAValue]
    """The indices of the block, each with the number of blocks along its axis."""


_Held = tuple[Polynomial, SSAValue | None]
"""What a variable holds, and the one value that was stored there, if that is known."""


class Values:
    """Sums and products are taken not to overflow, as in a program that conforms."""

    def __init__(
        self, thread: Thread, places: Places, is_stable: Callable[[llvm.LoadOp], bool]
    ) -> None:
        """A load `is_stable` if nothing in the kernel writes what it reads."""
        self.thread, self.places, self.is_stable = thread, places, is_stable
        self._numbers, self._atoms = count(), dict[Hashable, Atom]()
        self._of: dict[SSAValue, Polynomial] = {}
        self._sources: dict[SSAValue, SSAValue] = {}
        self._depths: dict[SSAValue, int] = dict.fromkeys(thread.frame.args, 0)
        """For the inputs, how long a chain of ops computes them."""
        self._inductions: dict[Atom, Polynomial] = {}
        self.counters: dict[Block, Atom] = {}
        """How many iterations of each loop the thread has finished."""
        self.lowest: dict[Atom, int] = {}
        """For the variables that a loop only multiplies, the constant that they start from."""
        self.axes = [Atom(next(self._numbers), False) for _ in range(3)]
        self._of.update(zip(thread.prologue.args, map(Polynomial.of, self.axes), strict=False))
        for op in (*thread.frame.ops, *thread.prologue.ops):
            self._evaluate(op, {})
        self._walk(thread.flow)

    def of(self, value: SSAValue) -> Polynomial:
        return self._raw(value).substituted(self._inductions)

    def source(self, value: SSAValue) -> SSAValue:
        """The value itself, or the one that it was loaded back as."""
        return self._sources.get(value, value)

    def can_compute(self, value: SSAValue) -> bool:
        """Whether it follows from inputs and the thread's indices."""
        pending = [self.source(value)]
        for part in pending:
            if part in self._depths or part in self.thread.prologue.args[:3]:
                continue
            if not isinstance(op := part.owner, Operation) or not is_pure(op) or may_trap(op):
                return False
            pending += {*map(self.source, op.operands)}.difference(pending)
        return True

    def compute(self, e: Emitter, value: SSAValue, done: dict[SSAValue, SSAValue]) -> SSAValue:
        """Computes an input again, in the frame."""
        value = self.source(value)
        op = value.owner
        if value not in done and isinstance(op, Operation) and op.parent is not self.thread.frame:
            operands = {operand: self.compute(e, operand, done) for operand in op.operands}
            done[value] = e.value(op.clone(operands))
        return done.get(value, value)

    def _raw(self, value: SSAValue) -> Polynomial:
        if value not in self._of:
            self._of[value] = self._fresh(value, None)
        return self._of[value]

    def _fresh(self, value: SSAValue, block: Block | None) -> Polynomial:
        """For a value, or for the contents of a variable, that nothing is known about."""
        is_uniform = value not in self.thread.facts.varying
        loops = frozenset(() if block is None else self.thread.flow.nest.get(block, ()))
        input = value if value in self._depths and value not in self.thread.variables else None
        return Polynomial.of(Atom(next(self._numbers), is_uniform, loops, input))

    def _function(
        self, key: Hashable, operands: Sequence[Polynomial], result: SSAValue | None
    ) -> Polynomial:
        """The same function of the same operands is the same atom."""
        if (key := (key, *operands)) not in self._atoms:
            atoms = [atom for operand in operands for atom in operand.atoms]
            is_input = result in self._depths and all(atom.input for atom in atoms)
            self._atoms[key] = Atom(
                next(self._numbers),
                all(atom.is_uniform for atom in atoms),
                frozenset(loop for atom in atoms for loop in atom.loops),
                result if is_input and result not in self.thread.grid else None,
            )
        return Polynomial.of(self._atoms[key])

    def _walk(self, flow: Flow) -> None:
        held: dict[Block, dict[SSAValue, _Held]] = {}
        first: dict[tuple[Block, SSAValue], tuple[Polynomial, Polynomial]] = {}
        for block in flow.blocks:
            body = flow.loops.get(block, ())
            changed = {op.ptr for b in body for op in b.ops if isinstance(op, llvm.StoreOp)}
            known = held[block] = {}
            for variable in self.thread.live[block]:
                given = {held[source][variable] for source in flow.entries[block]}
                known[variable] = (
                    given.pop() if len(given) == 1 else (self._fresh(variable, block), None)
                )
                if variable in changed:
                    first[block, variable] = known[variable][0], self._fresh(variable, block)
                    known[variable] = first[block, variable][1], None
            for op in block.ops:
                self._evaluate(op, known)
        for header in flow.loops:
            self.counters[header] = Atom(next(self._numbers), True, frozenset(flow.nest[header]))
        for (header, variable), (start, current) in first.items():
            step, *others = {held[latch][variable][0] - current for latch in flow.latches[header]}
            if not others and not any(header in atom.loops for atom in step.atoms):
                closed = start + step * Polynomial.of(self.counters[header])
                if _is_small(closed := closed.substituted(self._inductions)):
                    self._inductions[current.atoms[0]] = closed
            grows = not others and step.atoms == current.atoms and min(step.terms.values()) > 0
            if grows and (least := start.constant) is not None and least >= 0:
                self.lowest[current.atoms[0]] = least

    def _evaluate(self, op: Operation, held: dict[SSAValue, _Held]) -> None:
        if isinstance(op, llvm.StoreOp) and op.ptr in self.thread.variables:
            held[op.ptr] = self._raw(op.value), self.source(op.value)
        if len(op.results) != 1:
            return
        result = op.results[0]
        if isinstance(op, llvm.LoadOp) and op.ptr in held:
            self._of[result], source = held[op.ptr]
            self._sources[result] = source or result
        elif (part := self._inserted(op)) is not None:
            self._of[result], self._sources[result] = self._raw(part), self.source(part)
        elif not isa(result.type, IntegerType) and not holds_address(result.type):
            self._of[result] = self._fresh(result, op.parent)
        elif is_pure(op) or (isinstance(op, llvm.LoadOp) and self.is_stable(op)):
            self._note_input(op)
            operands = [self._raw(operand) for operand in op.operands]
            found = self._arithmetic(op, operands) if result.type in (i32, i64) else None
            found = self._address(op) if isinstance(op, llvm.GEPOp) else found
            if found is None or not _is_small(found):
                key = type(op), result.type, *op.properties.items()
                found = self._function(key, operands, result)
            self._of[result] = found
        else:
            self._depths.update({result: 0} if op.parent is self.thread.frame else {})
            self._of[result] = self._fresh(result, op.parent)

    def _inserted(self, op: Operation) -> SSAValue | None:
        """The field that an op takes from a descriptor that was built in this code."""
        if not isinstance(op, llvm.ExtractValueOp):
            return None
        source = self.source(op.container).owner
        while isinstance(source, llvm.InsertValueOp) and len(source.position) == len(op.position):
            if source.position == op.position:
                return source.value
            source = self.source(source.container).owner
        return None

    def _note_input(self, op: Operation) -> None:
        """What may fault is computed early only if every thread would come to it."""
        is_safe = not may_trap(op)
        if isinstance(op, llvm.LoadOp):
            kinds = {place.kind for place in self.places.of(op.ptr)}
            is_safe = kinds <= {Kind.VARIABLE, Kind.CONSTANT}
            is_safe = is_safe and self.places.offset_of(op.ptr) is not None
        depths = [self._depths.get(self.source(v), _DEEPEST_INPUT) for v in op.operands]
        if (is_safe or op.parent is self.thread.flow.blocks[0]) and _DEEPEST_INPUT not in depths:
            self._depths[op.results[0]] = max(depths, default=0) + 1

    def _address(self, op: llvm.GEPOp) -> Polynomial:
        offset, scaled = steps_of(op)
        steps = (self._raw(index) * Polynomial.of(size) for index, size in scaled)
        return sum(steps, self._raw(op.ptr) + Polynomial.of(offset))

    def _arithmetic(self, op: Operation, operands: Sequence[Polynomial]) -> Polynomial | None:
        match op:
            case llvm.ConstantOp() if (number := constant_int(op.results[0])) is not None:
                return Polynomial.of(number)
            case llvm.AddOp():
                return operands[0] + operands[1]
            case llvm.SubOp():
                return operands[0] - operands[1]
            case llvm.MulOp():
                return operands[0] * operands[1]
            case llvm.SExtOp() | llvm.TruncOp() if op.arg.type != i1:
                return operands[0]
            case llvm.SDivOp() if operands[1] == ONE:
                return operands[0]
            case llvm.SDivOp():
                return self._function(llvm.SDivOp, operands, op.results[0])
            case llvm.SRemOp() if op.results[0] not in self._depths:
                return operands[0] - operands[1] * self._function(llvm.SDivOp, operands, None)
            case _:
                return None


def _is_small(polynomial: Polynomial) -> bool:
    return len(polynomial.terms) <= _MOST_TERMS and all(
        len(product) <= _HIGHEST_DEGREE and abs(factor) < 1 << 48
        for product, factor in polynomial.terms.items()
    )
