"""Proves that the iterations of a loop touch different array elements."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

from xdsl.dialects.builtin import IndexType, IntegerType
from xdsl.ir import Operation, OpResult, SSAValue

from xcuf.analysis.aliasing import may_alias
from xcuf.analysis.structure import constant_int, is_defined_in, is_pure, ops_inside
from xcuf.analysis.types import is_box, pointee
from xcuf.analysis.variables import (
    Access,
    Variable,
    accesses_in,
    derivation,
    is_procedure_call,
    variable_of,
)
from xcuf.dialects import fir

Affine = dict[Hashable, int]
"""A sum of terms with their factors. The constant term's key is `None`."""


def _scaled(form: Affine, factor: int) -> Affine:
    return {term: weight * factor for term, weight in form.items() if factor}


def _sum(a: Affine, b: Affine) -> Affine:
    terms = {term: a.get(term, 0) + b.get(term, 0) for term in (*a, *b)}
    return {term: weight for term, weight in terms.items() if weight}


def _is_descriptor_load(access: Access) -> bool:
    return not access.writes and is_box(pointee(access.address.type))


@dataclass
class LoopAccesses:
    """The subscripts in a loop, in terms of `indices`: the values of its DO variables."""

    loop: Operation
    indices: Collection[SSAValue]

    def __post_init__(self) -> None:
        self.accesses = [a for a in accesses_in(self.loop) if not _is_descriptor_load(a)]
        self._writes = [access for access in self.accesses if access.writes]
        self._invariants: dict[SSAValue, Hashable | None] = {}

    def invariant(self, value: SSAValue) -> Hashable | None:
        """For a value that is the same in all iterations, a key that equal values share."""
        if value not in self._invariants:
            self._invariants[value] = self._invariant(value)
        return self._invariants[value]

    def _invariant(self, value: SSAValue) -> Hashable | None:
        if (number := constant_int(value)) is not None:
            return number
        if not is_defined_in(value, self.loop):
            return value
        if not isinstance(value, OpResult) or (op := value.op).regions:
            return None
        if isinstance(op, fir.LoadOp):
            if not is_box(value.type) and any(
                may_alias(op.memref, w.address) for w in self._writes
            ):
                return None
        elif not is_pure(op):
            return None
        operands = tuple(map(self.invariant, op.operands))
        if None in operands:
            return None
        return op.name, value.index, value.type, tuple(op.properties.items()), operands

    def affine(self, value: SSAValue) -> Affine | None:
        if value in self.indices:
            return {value: 1}
        if (number := constant_int(value)) is not None:
            return _sum({None: number}, {})
        op = value.owner
        if isinstance(op, Operation) and (form := self._arithmetic(op)) is not None:
            return form
        key = self.invariant(value)
        return None if key is None else {key: 1}

    def _arithmetic(self, op: Operation) -> Affine | None:
        if isinstance(op, fir.ConvertOp | fir.NoReassocOp):
            integer = isinstance(op.operands[0].type, IntegerType | IndexType)
            return self.affine(op.operands[0]) if integer else None
        if op.name not in ("arith.addi", "arith.subi", "arith.muli"):
            return None
        a, b = map(self.affine, op.operands)
        if a is None or b is None:
            return None
        if op.name != "arith.muli":
            return _sum(a, _scaled(b, 1 if op.name == "arith.addi" else -1))
        for factor, form in ((a, b), (b, a)):
            if set(factor) <= {None}:
                return _scaled(form, factor.get(None, 0))
        return None

    def subscripts(self, address: SSAValue) -> list[tuple[Hashable, Affine | None]]:
        """Each subscript on the way to an address, from the variable on, with its array's key."""
        found: list[tuple[Hashable, Affine | None]] = []
        for value in reversed(list(derivation(address))):
            op = value.owner
            if not isinstance(op, fir.ArrayCoorOp):
                continue
            frame = tuple(
                self.invariant(v) for v in (op.memref, op.shape, op.slice) if v is not None
            )
            if None in frame:
                break
            found += [((frame, n), self.affine(index)) for n, index in enumerate(op.indices)]
        return found

    def _separated(self, a: Access, b: Access, index: SSAValue) -> bool:
        """Whether two accesses can meet only where `index` has one value."""
        for (frame_a, x), (frame_b, y) in zip(
            self.subscripts(a.address), self.subscripts(b.address), strict=False
        ):
            if frame_a != frame_b or x is None or y is None:
                continue
            varying = [term for term in x if term in self.indices]
            if x == y and varying == [index]:
                return True
            if set(_sum(x, _scaled(y, -1))) == {None} and not varying:
                return True
        return False

    def obstacle(self, private: Collection[SSAValue]) -> str | None:
        """None if iterations share no memory that one of them writes, apart from `private`."""
        if any(is_procedure_call(op) or _has_output(op) for op in ops_inside(self.loop)):
            return "it calls a procedure, or prints"

        def is_shared(access: Access) -> bool:
            variable = variable_of(access.address)
            return variable not in private and not is_defined_in(variable, self.loop)

        shared = list(filter(is_shared, self.accesses))
        for write in (access for access in shared if access.writes):
            for other in (x for x in shared if may_alias(write.address, x.address)):
                if not all(self._separated(write, other, index) for index in self.indices):
                    names = dict.fromkeys(f"'{Variable(x.address).name}'" for x in (write, other))
                    return f"iterations may depend on each other through {' and '.join(names)}"
        return None

    def walks_first_dimension(self, *, written: bool = False) -> bool:
        """Whether a DO variable is in the first subscript of some array, or some written array."""
        for op in (w.address.owner for w in self._writes) if written else ops_inside(self.loop):
            form = self.affine(op.indices[0]) if isinstance(op, fir.ArrayCoorOp) else None
            if form is not None and any(term in self.indices for term in form):
                return True
        return False


def _has_output(op: Operation) -> bool:
    callee = op.callee if isinstance(op, fir.CallOp) else None
    return callee is not None and callee.string_value().startswith("_FortranAio")
