"""Shuffles and votes, where a vector's lanes are a warp's. PTX gives them their meaning."""

from collections.abc import Callable, Sequence

from xdsl.dialects.builtin import i32, i64
from xdsl.ir import Operation, SSAValue

from xcuf.analysis.structure import constant_int, ops_in
from xcuf.analysis.types import size_of
from xcuf.dialects import llvm
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.rewriting import erase, erase_if_unused
from xcuf.transforms.schedule.cpu.vectors.lanes import Lanes, element_of, step_from

WARP = 32
Operand = tuple[SSAValue, SSAValue]
"""As a scalar if all lanes share it, and as a vector."""

_SOURCES: dict[str, tuple[type[Operation], Callable[[int, int], int]]] = {
    "shfl.sync.up.i32": (llvm.SubOp, lambda lane, distance: (lane - distance) % WARP),
    "shfl.sync.down.i32": (llvm.AddOp, lambda lane, distance: (lane + distance) % WARP),
    "shfl.sync.bfly.i32": (llvm.XOrOp, lambda lane, distance: lane ^ distance),
}
_VOTES = ("vote.all.sync", "vote.any.sync", "vote.ballot.sync")
_ALL = {*_SOURCES, *_VOTES, "shfl.sync.idx.i32", "activemask", "bar.warp.sync"}


def _name_of(op: Operation) -> str:
    is_intrinsic = isinstance(op, llvm.CallIntrinsicOp)
    return op.intrin.data.removeprefix("llvm.nvvm.") if is_intrinsic else ""


def is_warp_operation(op: Operation) -> bool:
    return _name_of(op) in _ALL


def _halved(value: SSAValue) -> tuple[Operation, SSAValue] | None:
    """The shuffle that a value is widened from, and what that shuffle's word is cut from."""
    shuffle = value.owner.arg.owner if isinstance(value.owner, llvm.ZExtOp) else None
    if not isinstance(shuffle, Operation) or _name_of(shuffle) not in _SOURCES:
        return None
    word = shuffle.operands[1].owner
    return (shuffle, word.arg) if isinstance(word, llvm.TruncOp) else None


def join_shuffles(scope: Operation) -> None:
    """PTX shuffles eight bytes as two words, which vectors need not do."""

    def by_a_word(op: object, kind: type[llvm.ShlOp | llvm.LShrOp]) -> SSAValue | None:
        return op.lhs if isinstance(op, kind) and constant_int(op.rhs) == 32 else None

    for op in ops_in(scope, llvm.OrOp):
        upper = by_a_word(op.rhs.owner, llvm.ShlOp)
        if upper is None or not (low := _halved(op.lhs)) or not (high := _halved(upper)):
            continue
        (first, bits), (second, shifted) = low, high
        ways = [(_name_of(x), x.operands[0], *x.operands[2:], x.parent) for x in (first, second)]
        is_pair = ways[0] == ways[1] and by_a_word(shifted.owner, llvm.LShrOp) is bits
        if is_pair and bits.type == op.res.type == i64:
            mask, _, *rest = first.operands
            name = f"llvm.nvvm.{_name_of(first)}"
            op.res.replace_all_uses_with(
                Emitter.before(first).apply(name, mask, bits, *rest, result=i64)
            )
            erase_if_unused(op)
            for half in (first, second):
                if half.results[0].first_use is None:
                    erase(half)


def _fetch(lanes: Lanes, name: str, operands: Sequence[Operand], source: SSAValue) -> SSAValue:
    """A distance that all lanes share is covered bit by bit, which LLVM folds if it is constant."""
    e, (_, (_, value), (by, _), (bounds, _)) = lanes.e, operands
    if name in _SOURCES and by.type == i32:
        for bit in (1 << n for n in range(5)):
            moved = lanes.pick(value, [_SOURCES[name][1](lane, bit) for lane in range(WARP)])
            value = e.select(e.compare("ne", e.and_(by, bit), 0), moved, value)
        return value
    type, stored = element_of(value), lanes.spill(value)

    def broadcast() -> SSAValue:
        return lanes.splat(e.load(type, e.element(stored, type, e.and_(by, WARP - 1))))

    def gather() -> SSAValue:
        offsets = e.wrapping(llvm.MulOp, source, lanes.numbers([size_of(type)] * WARP, i32))
        addresses = step_from(e, stored, offsets)
        return e.apply("llvm.masked.gather", addresses, lanes.first(WARP), value, result=value.type)

    if by.type != i32 or bounds.type != i32:
        return gather()
    return e.choose(e.compare("eq", bounds, WARP - 1), broadcast, gather)


def _shuffle(lanes: Lanes, there: SSAValue, name: str, operands: Sequence[Operand]) -> SSAValue:
    e, own = lanes.e, lanes.steps(1, i32)
    _, (_, value), (_, by), (_, bounds) = operands

    def all_(number: int) -> SSAValue:
        return lanes.numbers([number] * WARP, i32)

    by, segment = e.and_(by, all_(31)), e.and_(e.binary(llvm.LShrOp, bounds, all_(8)), all_(31))
    lowest = e.and_(own, segment)
    limit = e.or_(lowest, lanes.without(e.and_(bounds, all_(31)), segment))
    if name in _SOURCES:
        source = e.wrapping(_SOURCES[name][0], own, by)
    else:
        source = e.or_(lowest, lanes.without(by, segment))
    is_valid = lanes.compare("sge" if ".up." in name else "sle", source, limit)
    source = e.and_(lanes.freeze(source), all_(31))
    is_there = lanes.compare("ne", e.and_(e.binary(llvm.LShrOp, there, source), all_(1)), all_(0))
    fetched = _fetch(lanes, name, operands, source)
    return e.select(e.and_(is_valid, is_there), fetched, value)


def warp_operation(
    lanes: Lanes, mask: SSAValue, op: Operation, operands: Sequence[Operand]
) -> list[SSAValue]:
    e, name = lanes.e, _name_of(op)
    if not op.results:
        return []
    there = lanes.splat(lanes.bits(mask))
    if name == "activemask":
        return [there]
    if name not in _VOTES:
        return [_shuffle(lanes, there, name, operands)]
    group = e.and_(there, operands[0][1])
    yes = e.and_(group, lanes.splat(lanes.bits(lanes.freeze(operands[1][1]))))
    if name == "vote.all.sync":
        return [lanes.compare("eq", yes, group)]
    return [yes if name == "vote.ballot.sync" else lanes.compare("ne", yes, e.zero(yes.type))]
