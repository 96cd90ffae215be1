"""
When two accesses of different threads touch the same bytes in the wrong order. Threads that run one
after another differ from lock-step only if a later thread's first access meets an earlier thread's
second. That is a question about integers, which the runtime answers for each shape of launch.
"""

import struct
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from xdsl.dialects.builtin import BytesAttr, IntegerType, i64
from xdsl.ir import Block, SSAValue

from xcuf.analysis.polynomials import ONE, ZERO, Atom, Polynomial, Product
from xcuf.analysis.types import bytes_type
from xcuf.dialects import llvm
from xcuf.transforms.device.cuda import WARP
from xcuf.transforms.schedule.cpu.lockstep.accesses import Access
from xcuf.transforms.schedule.cpu.lockstep.bounds import Range, ranges_in, stepping_sum
from xcuf.transforms.schedule.cpu.lockstep.values import Values
from xcuf.transforms.schedule.cpu.threads import Threads

_MOST_TERMS = 32
"""As in the runtime."""
Term = tuple[Polynomial, Range]
Parts = dict[Product, Polynomial]


@dataclass(frozen=True)
class Collision:
    """The first address less the second is the offset, plus each coefficient times a number."""

    sizes: tuple[int, int]
    offset: Polynomial
    terms: tuple[Term, ...]
    """The first three numbers are the differences between the threads' indices."""
    groups: tuple[tuple[Term, tuple[int, ...]], ...] = ()
    """Each is a further term, which equals the sum of those with these numbers."""

    def _reaches_all(self, term: Term) -> bool:
        """As does a subscript that is looked up."""
        return term[1] == Range() and 0 < abs(term[0].constant or 0) <= min(self.sizes)

    def is_usual(self) -> bool:
        """Whether it happens within a plain row of threads, so that asking would be in vain."""
        (stride, lanes), others = self.terms[0], self.terms[3:]
        step, offset = stride.constant, self.offset.constant
        limits = [bound.constant for bound in lanes.upper if bound.constant is not None]
        if min([WARP, *limits]) > 0 and not self.groups and any(map(self._reaches_all, others)):
            return True
        if step is None or offset is None or (step and others):
            return False
        return any(
            others or -self.sizes[0] < offset + step * apart < self.sizes[1]
            for apart in range(1, min([WARP, *limits]) + 1)
        )


class Collisions:
    def __init__(self, values: Values) -> None:
        self.values, self.flow = values, values.thread.flow
        self.ranges = ranges_in(values)
        self._parts = cache(self._split)

    def _split(self, address: SSAValue) -> Parts:
        return self.values.of(address).by_index()

    def _is_same(self, atom: Atom, together: Collection[Block], around: Collection[Block]) -> bool:
        """The threads are in the same iteration of the loops that they are `together` in."""
        divergent = self.values.thread.facts.divergent
        return atom.is_uniform and all(
            loop in together or not (loop in around or loop in divergent) for loop in atom.loops
        )

    def _groups(
        self, loops: Sequence[Block], a: Parts, b: Parts, numbered: Sequence[Product]
    ) -> Iterator[tuple[Term, tuple[int, ...]]]:
        """A subscript that steps through a tile stays in it, which no bound of one index says."""
        taken: set[Product] = set()
        for factors, spread in filter(None, (stepping_sum(self.values, h) for h in loops)):
            unit = next((a.get(index) for index in factors if factors[index] == ONE), None)
            if not unit or taken & {*factors} or not {*factors} <= {*numbered}:
                continue
            if all(a.get(index) == b.get(index) == unit * x for index, x in factors.items()):
                taken |= {*factors}
                yield (unit, spread), tuple(map(numbered.index, factors))

    def between(self, first: Access, second: Access, loop: Block | None) -> Collision | None:
        """With a `loop`, the second is in a later iteration of it. None if it cannot be stated."""
        blocks = first.op.parent, second.op.parent
        if None in (first.address, second.address) or first.size is None or second.size is None:
            return None
        assert blocks[0] is not None
        assert blocks[1] is not None
        nests = self.flow.nest[blocks[0]], self.flow.nest[blocks[1]]
        together = [h for h in nests[0] if h in nests[1] and loop not in self.flow.nest[h]]
        a, b = self._parts(first.address), self._parts(second.address)
        axes: list[Product] = [(axis,) for axis in self.values.axes]
        differences, terms, apart = list[Term](), list[Term](), dict[Product, Term]()
        for index in filter(None, dict.fromkeys([*axes, *a, *b])):
            ours, theirs = a.get(index, ZERO), b.get(index, ZERO)
            here, there = (self.ranges[x].get(index, Range()) for x in (blocks[0], blocks[1]))
            if index in axes:
                differences.append((theirs, here - there))
                terms.append((ours - theirs, here))
            elif all(self._is_same(atom, together, nests[0] + nests[1]) for atom in index):
                terms.append((ours - theirs, here & there))
            elif ours != theirs:
                terms += [(ours, here), (-theirs, there)]
            elif loop is not None and index == (self.values.counters[loop],):
                apart[index] = ours, Range(upper=(-ONE,)) & (here - there)
            else:
                apart[index] = ours, here - there
        apart = {index: term for index, term in apart.items() if term[0]}
        kept = (*differences, *apart.values(), *(term for term in terms if term[0]))
        common = [h for h in nests[0] if h in nests[1] and h not in blocks]
        groups = tuple(self._groups(common, a, b, [*axes, *apart]))
        offset = a.get((), ZERO) - b.get((), ZERO)
        found = Collision((first.size, second.size), offset, kept, groups)
        is_plain = (
            all(map(_is_number, _inputs_of([found]))) and len(kept) + len(groups) <= _MOST_TERMS
        )
        return found if is_plain and not found.is_usual() else None


def _is_number(atom: Atom) -> bool:
    assert atom.input is not None
    return isinstance(atom.input.type, IntegerType | llvm.LLVMPointerType)


def _inputs_of(collisions: Collection[Collision]) -> list[Atom]:
    polynomials = [c.offset for c in collisions] + [
        p
        for c in collisions
        for step, bounds in (*c.terms, *(term for term, _ in c.groups))
        for p in (step, *bounds.lower, *bounds.upper)
    ]
    return list(dict.fromkeys(atom for polynomial in polynomials for atom in polynomial.atoms))


def _words(collisions: Collection[Collision], inputs: Sequence[Atom]) -> Iterator[int]:
    """Each list is its length, followed by its items."""

    def polynomial(value: Polynomial) -> Iterator[int]:
        yield len(value.terms)
        for product, factor in value.terms.items():
            yield from (factor, len(product), *map(inputs.index, product))

    def term(step: Polynomial, bounds: Range) -> Iterator[int]:
        yield from polynomial(step)
        for side in (bounds.lower, bounds.upper):
            yield from (len(side), *(word for bound in side for word in polynomial(bound)))

    yield len(collisions)
    for collision in collisions:
        yield from (*collision.sizes, *polynomial(collision.offset), len(collision.terms))
        yield from (word for each in collision.terms for word in term(*each))
        yield len(collision.groups)
        for whole, members in collision.groups:
            yield from (*term(*whole), sum(1 << member for member in members))


def ask_runtime(threads: Threads, collisions: Collection[Collision], values: Values) -> SSAValue:
    """Whether any of them can happen in this launch."""
    e, symbols, user = threads.frame, threads.symbols, threads.kernel
    inputs = _inputs_of(collisions)
    words = list(_words(collisions, inputs))
    data, name = struct.pack(f"={len(words)}q", *words), symbols.unique("xcuf_collisions")
    type = bytes_type(len(data))
    symbols.add(
        llvm.GlobalOp(type, name, "internal", 0, True, value=BytesAttr(data), alignment=8), user
    )
    given, done = e.alloca(i64, len(inputs)), dict[SSAValue, SSAValue]()
    with e.if_(e.compare("eq", threads.gang.get(e, "are_apart"), 0)):
        for number, atom in enumerate(inputs):
            assert atom.input is not None
            value = values.compute(e, atom.input, done)
            if isinstance(value.type, llvm.LLVMPointerType):
                value = e.create(llvm.PtrToIntOp, [value], i64)
            e.store(e.resize(value), e.element(given, i64, number))
        question = e.address_of(name), given, len(inputs)
        (answer,) = symbols.call(e, user, "xcuf_block_may_collide", *question).results
        threads.gang.set(e, are_apart=e.compare("eq", answer, 0))
    return e.compare("eq", threads.gang.get(e, "are_apart"), 0)
