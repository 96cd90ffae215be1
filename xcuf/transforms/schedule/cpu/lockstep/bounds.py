"""What the branches on the way to a block say about a thread's indices."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from xdsl.dialects.builtin import i1
from xdsl.ir import Block, SSAValue

from xcuf.analysis.polynomials import ONE, ZERO, Polynomial, Product
from xcuf.analysis.structure import constant_int
from xcuf.dialects import llvm
from xcuf.transforms.schedule.cpu.lockstep.values import Values

_MOST_BOUNDS = 4
_EQ, _NE, _SLT, _SLE, _SGT, _SGE = range(6)
_OPPOSITES = {_EQ: _NE, _NE: _EQ, _SLT: _SGE, _SGE: _SLT, _SLE: _SGT, _SGT: _SLE}
_SIGNS = {_EQ: [(1, 0), (-1, 0)], _SLT: [(-1, 1)], _SLE: [(-1, 0)], _SGT: [(1, 1)], _SGE: [(1, 0)]}
"""A comparison of a with b says that `sign * (a - b) - gap` is not negative."""


@dataclass(frozen=True)
class Range:
    """All of the bounds hold. They are made of inputs."""

    lower: tuple[Polynomial, ...] = ()
    upper: tuple[Polynomial, ...] = ()

    def __and__(self, other: "Range") -> "Range":
        sides = self.lower + other.lower, self.upper + other.upper
        return Range(*(tuple(dict.fromkeys(side))[:_MOST_BOUNDS] for side in sides))

    def __sub__(self, other: "Range") -> "Range":
        return Range(
            tuple(a - b for a in self.lower for b in other.upper),
            tuple(a - b for a in self.upper for b in other.lower),
        )


Ranges = Mapping[Product, Range]


@dataclass(frozen=True)
class Comparison:
    """One of signed integers, whose outcome is known."""

    op: llvm.ICmpOp
    holds: bool

    @property
    def signs(self) -> list[tuple[int, int]]:
        predicate = self.op.predicate.value.data
        return _SIGNS.get(predicate if self.holds else _OPPOSITES[predicate], [])

    def difference(self, values: Values) -> Polynomial:
        return values.of(self.op.lhs) - values.of(self.op.rhs)


def comparisons(values: Values, condition: SSAValue, holds: bool) -> Iterator[Comparison]:
    """Those that the outcome of a condition settles."""
    match op := values.source(condition).owner:
        case llvm.AndOp() | llvm.OrOp() if op.res.type == i1:
            for operand in op.operands if holds == isinstance(op, llvm.AndOp) else ():
                yield from comparisons(values, operand, holds)
        case llvm.XOrOp() if op.res.type == i1 and constant_int(op.rhs):
            yield from comparisons(values, op.lhs, not holds)
        case llvm.ICmpOp() if (predicate := op.predicate.value.data) in _OPPOSITES:
            logical = values.source(op.lhs).owner
            if not isinstance(logical, llvm.ZExtOp) or logical.arg.type != i1:
                yield Comparison(op, holds)
            elif predicate == _NE and constant_int(op.rhs) == 0:
                yield from comparisons(values, logical.arg, holds)
        case _:
            pass


def _not_negative(values: Values, condition: SSAValue, holds: bool) -> Iterator[Polynomial]:
    for test in comparisons(values, condition, holds):
        for sign, gap in test.signs:
            yield test.difference(values) * Polynomial.of(sign) - Polynomial.of(gap)


def _solved(fact: Polynomial, from_zero: Ranges) -> Iterator[tuple[Product, Range]]:
    """The bounds on single indices. Others may only be taken away, and must not be negative."""
    parts = fact.by_index()
    rest = parts.pop((), ZERO)
    kept = [i for i, c in parts.items() if i not in from_zero or (c.constant or 0) >= 0]
    for index in [index for index in parts if kept in ([], [index])]:
        factor = parts[index].constant
        if not factor or any(n % factor for product, n in rest.terms.items() if product):
            continue
        bound = Polynomial((product, n // abs(factor)) for product, n in rest.terms.items())
        yield index, Range(lower=(-bound,)) if factor > 0 else Range(upper=(bound,))


def ranges_in(values: Values) -> dict[Block, Ranges]:
    flow = values.thread.flow
    always = {(counter,): Range(lower=(ZERO,)) for counter in values.counters.values()}
    for axis, size in zip(values.axes, values.thread.sizes, strict=True):
        always[axis,] = Range((ZERO,), (values.of(size) - ONE,))
    for index, size in values.thread.grid.items():
        always[values.of(index).atoms[0],] = Range((ZERO,), (values.of(size) - ONE,))
    for atom, least in values.lowest.items():
        always[atom,] = Range(lower=(Polynomial.of(least),))
    found: dict[Block, Ranges] = {flow.blocks[0]: always}
    for block in flow.blocks[1:]:
        source = flow.dominator[block]
        found[block], branch = found[source], source.last_op
        if flow.entries[block] != [source] or not isinstance(branch, llvm.CondBrOp):
            continue
        then, otherwise = branch.successors
        found[block] = known = dict(found[source])
        for fact in () if then is otherwise else _not_negative(values, branch.cond, block is then):
            for index, bounds in _solved(fact, always):
                known[index] = known.get(index, Range()) & bounds
    return found


def stepping_sum(values: Values, header: Block) -> tuple[dict[Product, Polynomial], Range] | None:
    """
    For a loop that starts at a thread's own place: the factors of the indices whose sum is its
    counter, and how far two such sums can differ in its body if all the factors are positive.
    """
    flow, end, counter = values.thread.flow, header.last_op, (values.counters[header],)
    if not isinstance(end, llvm.CondBrOp) or end.else_block in flow.loops[header]:
        return None
    test, step = end.cond, None
    if isinstance(choice := values.source(test).owner, llvm.SelectOp):
        rises = list(_not_negative(values, choice.cond, True))
        test, step = choice.lhs, rises[0] + ONE if len(rises) == 1 else ZERO
        if not isinstance(values.source(choice.cond).owner, llvm.ICmpOp):
            return None
    for fact in _not_negative(values, test, True):
        factors = (-fact).by_index()
        most = -factors.pop((), ZERO)
        from_zero = {(atom,) for atom in (*values.axes, *values.counters.values())}
        if counter in factors and from_zero >= {*factors} and step in (None, factors[counter]):
            return factors, Range((-most,), (most,))
    return None
