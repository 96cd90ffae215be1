"""Makes `offload.loop`s from Fortran's bounds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from xdsl.dialects import arith, scf
from xdsl.dialects.builtin import IndexType, IntegerType, i64
from xdsl.ir import Attribute, Block, Operation, Region, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern

from xcuf.analysis.accesses import accesses_in
from xcuf.analysis.scalars import is_read_after
from xcuf.analysis.structure import enclosing, is_inside, users
from xcuf.analysis.variables import Variable, variable_of
from xcuf.dialects import fir, offload
from xcuf.dialects.offload import Level, Mode
from xcuf.transforms.builders.emitter import Emitter, Int
from xcuf.transforms.builders.patterns import rewrites
from xcuf.transforms.builders.rewriting import erase, inline_region, move, replace
from xcuf.transforms.builders.storage import to_i64


@dataclass(frozen=True)
class Range:
    """One dimension of a loop nest. The values are `i64`; `type` is that of its DO variable."""

    first: SSAValue
    step: SSAValue
    trips: SSAValue
    type: Attribute

    @staticmethod
    def between(
        e: Emitter, first: SSAValue, last: SSAValue, step: SSAValue, *, inclusive: bool = True
    ) -> "Range":
        start, end, stride = (to_i64(e, value) for value in (first, last, step))
        if not inclusive:
            end = e.add(end, e.select(e.compare("sgt", stride, 0), -1, 1))
        return Range(start, stride, e.trip_count(start, end, stride), first.type)

    @property
    def values(self) -> tuple[SSAValue, ...]:
        return self.first, self.step, self.trips

    def at(self, e: Emitter, index: Int) -> SSAValue:
        value = e.add(self.first, e.mul(index, self.step))
        if isinstance(self.type, IndexType):
            return e.value(arith.IndexCastOp(value, self.type))
        return e.narrow(value, self.type)


def build_loop(
    e: Emitter,
    ranges: Sequence[Range],
    body: Region,
    levels: Iterable[Level] = (),
    *,
    mode: Mode | None = None,
    workshare: bool = False,
    forward_indices: bool = True,
) -> offload.LoopOp:
    """Moves `body`, whose arguments are the DO variables, into a loop."""
    block = Block(arg_types=[i64] * len(ranges))
    trips = [dimension.trips for dimension in ranges]
    loop = e.insert(offload.LoopOp(trips, levels, Region(block), mode=mode, workshare=workshare))
    with e.inside(block):
        values = [
            e.value(offload.IndexOp(index, r.first, r.step, r.type))
            for r, index in zip(ranges, block.args, strict=True)
        ]
        inline_region(e, body, values)
        e.insert(offload.YieldOp())
    for value in values if forward_indices else ():
        forward_stores(loop, value)
    return loop


def keep_final_value(loop: offload.LoopOp, counted: Range, variable: SSAValue) -> None:
    """A loop that is not declared independent leaves its variable one step past the end."""
    if is_read_after(variable, loop, within=enclosing(loop, offload.ComputeOp)):
        e = Emitter.after(loop)
        e.insert(fir.StoreOp(counted.at(e, counted.trips), variable))


def split_index(e: Emitter, position: SSAValue, trips: Sequence[SSAValue]) -> list[SSAValue]:
    """The indices of a nest's iteration, from its number. The last dimension is the fastest."""
    indices: list[SSAValue] = []
    for count in reversed(trips[1:]):
        position, index = e.divmod(position, count)
        indices.insert(0, index)
    return [position, *indices]


def in_chunks(loop: offload.LoopOp, size: Int, levels: Iterable[Level]) -> offload.LoopOp:
    """
    Puts a loop over chunks around a loop, and gives it some of that loop's levels. The loop is left
    with one dimension, and the iterations of one chunk.
    """
    e, trips, levels = Emitter.before(loop), list(loop.trips), frozenset(levels)
    total, size = e.product(trips), e.max(size, 1)
    block = Block([offload.YieldOp()], arg_types=[i64])
    chunks = e.insert(
        offload.LoopOp([e.div(e.add(total, e.sub(size, 1)), size)], levels, Region(block))
    )
    e = Emitter.at_start(block, loop)
    start = e.mul(block.args[0], size)
    loop.operands = [e.min(size, e.sub(total, start))]
    loop.levels = offload.LevelsAttr(loop.levels.data - levels)
    move(loop, e)
    body = loop.body.blocks[0]
    e, old = Emitter.at_start(body, loop), body.args
    indices = split_index(e, e.add(start, body.insert_arg(i64, len(old))), trips)
    for argument, index in zip(old, indices, strict=True):
        argument.replace_all_uses_with(index)
        body.erase_arg(argument)
    return chunks


class IndexLowering(RewritePattern):
    @rewrites
    def match_and_rewrite(self, op: offload.IndexOp, rewriter: PatternRewriter) -> None:
        counted = Range(op.first, op.step, op.index, op.result.type)
        replace(rewriter, op, counted.at(Emitter.before(op), op.index))


def index_stores(index: SSAValue) -> list[fir.StoreOp]:
    """Where a loop's index, perhaps at another width, is put in its DO variable."""
    values = [index, *(user.res for user in users(index) if isinstance(user, fir.ConvertOp))]
    return [user for value in values for user in users(value) if isinstance(user, fir.StoreOp)]


def forward_stores(loop: Operation, value: SSAValue) -> None:
    """Reads of a DO variable become its value, which lets analyses see through subscripts."""
    for user in users(value):
        if isinstance(user, fir.ConvertOp) and _is_narrowing_to_variable(user, loop):
            # The index fits its variable. Knowing that, LLVM keeps subscripts in 64 bits.
            e = Emitter.before(user)
            narrow = e.narrow(to_i64(e, value), user.res.type)
            user.res.replace_all_uses_with(narrow)
            forward_stores(loop, narrow)
        if not isinstance(user, fir.StoreOp) or not _is_do_variable(user, loop):
            continue
        for load in users(user.memref):
            if isinstance(load, fir.LoadOp) and is_inside(load, loop):
                load.res.replace_all_uses_with(value)
                erase(load)


def _is_narrowing_to_variable(convert: fir.ConvertOp, loop: Operation) -> bool:
    """`cuf.kernel` counts in `index`, and starts each iteration by setting the DO variable."""
    store = convert.next_op
    if not isinstance(convert.value.type, IndexType) or not isinstance(
        convert.res.type, IntegerType
    ):
        return False
    return (
        isinstance(store, fir.StoreOp)
        and store.value is convert.res
        and _is_do_variable(store, loop)
    )


def _is_do_variable(store: fir.StoreOp, loop: Operation) -> bool:
    """Whether the store is its variable's first access in each iteration, and its only one."""
    variable = store.memref
    if variable_of(variable) is not variable or not Variable(variable).is_scalar:
        return False
    parent = store.parent_op()
    assert parent is not None
    if parent is not loop and not (
        isinstance(parent, scf.ExecuteRegionOp) and parent.parent_op() is loop
    ):
        return False
    accesses = [a for a in accesses_in(loop) if a.address is variable]
    return (
        store.parent is parent.regions[0].first_block
        and accesses[0].op is store
        and not any(isinstance(access.op, fir.StoreOp) for access in accesses[1:])
    )
