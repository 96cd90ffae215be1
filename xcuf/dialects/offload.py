"""
The middle that CUDA Fortran, OpenACC and OpenMP target share: data movement, compute regions,
parallel loops and reductions. docs/architecture.md explains the execution model.

Counts, devices and queues are `i64`. Devices and queues are numbered as in the runtime's `xcuf.h`.
"""

from collections.abc import Iterable, Sequence
from enum import auto

from xdsl.dialects.builtin import StringAttr, UnitAttr, i32, i64
from xdsl.dialects.llvm import LLVMPointerType
from xdsl.dialects.utils import BitEnumAttribute, EnumAttribute
from xdsl.ir import (
    Attribute,
    Dialect,
    ParametrizedAttribute,
    Region,
    SpacedOpaqueSyntaxAttribute,
    SSAValue,
    TypeAttribute,
)
from xdsl.irdl import (
    AttrSizedOperandSegments,
    IRDLOperation,
    ParsePropInAttrDict,
    irdl_attr_definition,
    irdl_op_definition,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.traits import IsTerminator, Pure
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.str_enum import StrEnum

_PTR = LLVMPointerType()


def _unit(present: bool) -> UnitAttr | None:
    return UnitAttr() if present else None


class MapFlag(StrEnum):
    """What a map asks for. `xcuf.h` gives each one's meaning, and has them in this order."""

    TO = auto()
    FROM = auto()
    ALWAYS = auto()
    DELETE = auto()
    PRESENT = auto()
    NO_CREATE = auto()
    IMPLICIT = auto()
    STRUCTURED = auto()
    ZERO = auto()
    PRIVATE = auto()
    POINTER = auto()
    NO_DATA = auto()
    VALUE = auto()
    LOOKUP = auto()


class Level(StrEnum):
    """A level of parallelism. A gang is a GPU block; its workers and vector lanes are threads."""

    GANG = auto()
    WORKER = auto()
    VECTOR = auto()


class Query(StrEnum):
    GANG = auto()
    GANGS = auto()
    THREAD = auto()
    """Counted within the enclosing `offload.parallel`; 0 outside."""
    THREADS = auto()
    THREAD_LIMIT = auto()
    IN_PARALLEL = auto()
    ON_HOST = auto()


class LaunchKind(StrEnum):
    LOOPS = auto()
    """Scheduled by xcuf. Grid and block are wishes; 0 is none."""
    TARGET = auto()
    """The same, launched through OpenMP's entry point."""
    GRID = auto()
    """Per-thread CUDA code, with exactly the grid and block given."""


@irdl_attr_definition
class MapFlagsAttr(BitEnumAttribute[MapFlag]):
    name = "offload.map_flags"
    none_value = "none"


@irdl_attr_definition
class LevelsAttr(BitEnumAttribute[Level]):
    name = "offload.levels"
    none_value = "none"


@irdl_attr_definition
class QueryAttr(EnumAttribute[Query], SpacedOpaqueSyntaxAttribute):
    name = "offload.query"


@irdl_attr_definition
class LaunchKindAttr(EnumAttribute[LaunchKind], SpacedOpaqueSyntaxAttribute):
    name = "offload.launch_kind"


@irdl_attr_definition
class MapType(ParametrizedAttribute, TypeAttribute):
    name = "offload.map"


@irdl_op_definition
class MapOp(IRDLOperation):
    """
    Names a variable, or a section of it, for a data operation. `bounds` holds, for each dimension,
    the first and last index counted from 0, the extent and the step. A descriptor knows its own
    element size and extents.
    """

    name = "offload.map"

    variable = operand_def()
    element_bytes = operand_def(i64)
    bounds = var_operand_def(i64)
    flags = prop_def(MapFlagsAttr)
    label = prop_def(StringAttr)
    result = result_def(MapType)

    traits = traits_def(Pure())
    assembly_format = (
        "$label $flags $variable `bytes` $element_bytes (`bounds` `(` $bounds^ `)`)? attr-dict"
        " `:` type($variable)"
    )

    def __init__(
        self,
        variable: SSAValue,
        element_bytes: SSAValue,
        bounds: Sequence[SSAValue],
        flags: Iterable[MapFlag],
        label: str,
    ) -> None:
        super().__init__(
            operands=[variable, element_bytes, bounds],
            properties={"flags": MapFlagsAttr(frozenset(flags)), "label": StringAttr(label)},
            result_types=[MapType()],
        )

    def verify_(self) -> None:
        if len(self.bounds) % 4:
            raise VerifyException("expected four bounds for each dimension")


class _DataOperation(IRDLOperation):
    device = operand_def(i64)
    queue = operand_def(i64)
    maps = var_operand_def(MapType)

    assembly_format = "`on` $device `queue` $queue `(` $maps `)` attr-dict"

    def __init__(self, device: SSAValue, queue: SSAValue, maps: Sequence[SSAValue]) -> None:
        super().__init__(operands=[device, queue, maps])


@irdl_op_definition
class EnterOp(IRDLOperation):
    """Makes data present. Yields a token for `offload.leave`, and the device addresses."""

    name = "offload.enter"

    device = operand_def(i64)
    queue = operand_def(i64)
    maps = var_operand_def(MapType)
    token = result_def(_PTR)
    addresses = var_result_def(_PTR)

    assembly_format = (
        "`on` $device `queue` $queue `(` $maps `)` attr-dict `->` `(` type($addresses) `)`"
    )

    def __init__(self, device: SSAValue, queue: SSAValue, maps: Sequence[SSAValue]) -> None:
        super().__init__(operands=[device, queue, maps], result_types=[_PTR, [_PTR] * len(maps)])

    def verify_(self) -> None:
        if len(self.addresses) != len(self.maps):
            raise VerifyException("expected one address for each map")


@irdl_op_definition
class LeaveOp(IRDLOperation):
    """Ends the construct that an `offload.enter` began, for the same data."""

    name = "offload.leave"

    token = operand_def(_PTR)

    assembly_format = "$token attr-dict"

    def __init__(self, token: SSAValue) -> None:
        super().__init__(operands=[token])

    def verify_(self) -> None:
        if not isinstance(self.token.owner, EnterOp):
            raise VerifyException("expected the token of an 'offload.enter'")


@irdl_op_definition
class ExitOp(_DataOperation):
    """Drops references to data, and copies back what is no longer present."""

    name = "offload.exit"

    assembly_format = _DataOperation.assembly_format


@irdl_op_definition
class UpdateOp(_DataOperation):
    """Copies present data in one direction."""

    name = "offload.update"

    assembly_format = _DataOperation.assembly_format


@irdl_op_definition
class RebaseOp(IRDLOperation):
    """A variable, with its bounds, as seen at another address."""

    name = "offload.rebase"

    variable = operand_def()
    address = operand_def(_PTR)
    result = result_def()

    assembly_format = "$variable `at` $address attr-dict `:` type($variable) `->` type($result)"

    def __init__(self, variable: SSAValue, address: SSAValue) -> None:
        super().__init__(operands=[variable, address], result_types=[variable.type])


class _Launch(IRDLOperation):
    device = operand_def(i64)
    queue = operand_def(i64)
    shape = var_operand_def(i64)
    """The grid, then the block."""
    trips = var_operand_def(i64)
    """Estimates for the gang loop, innermost first; negative if unknown."""
    memory = operand_def(i64)
    """Bytes for each gang: dynamic shared memory of a `grid` launch, else scratch memory."""
    kind = prop_def(LaunchKindAttr)

    def verify_(self) -> None:
        if len(self.shape) != 6 or len(self.trips) != 3:
            raise VerifyException("expected three values each for the grid, block and trips")


_LAUNCH_FORMAT = (
    "$kind `on` $device `queue` $queue `shape` `(` $shape `)` `trips` `(` $trips `)`"
    " `memory` $memory"
)


@irdl_op_definition
class ComputeOp(_Launch):
    """A region that each gang runs once. The addresses that it captures are the device's."""

    name = "offload.compute"

    body = region_def("single_block")

    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    assembly_format = f"{_LAUNCH_FORMAT} $body attr-dict"

    def __init__(
        self,
        kind: LaunchKind,
        device: SSAValue,
        queue: SSAValue,
        shape: Sequence[SSAValue],
        trips: Sequence[SSAValue],
        memory: SSAValue,
        body: Region,
    ) -> None:
        super().__init__(
            operands=[device, queue, shape, trips, memory],
            properties={"kind": LaunchKindAttr(kind)},
            regions=[body],
        )


@irdl_op_definition
class LaunchOp(_Launch):
    """Runs the kernel that is registered under `key`, the address of a host function."""

    name = "offload.launch"

    key = operand_def(_PTR)
    arguments = var_operand_def()

    irdl_options = (AttrSizedOperandSegments(as_property=True),)
    assembly_format = (
        f"{_LAUNCH_FORMAT} `key` $key (`args` `(` $arguments^ `:` type($arguments) `)`)? attr-dict"
    )

    def __init__(
        self,
        kind: LaunchKind,
        device: SSAValue,
        queue: SSAValue,
        shape: Sequence[SSAValue],
        trips: Sequence[SSAValue],
        memory: SSAValue,
        key: SSAValue,
        arguments: Sequence[SSAValue],
    ) -> None:
        super().__init__(
            operands=[key, arguments, device, queue, shape, trips, memory],
            properties={"kind": LaunchKindAttr(kind)},
        )


@irdl_op_definition
class LoopOp(IRDLOperation):
    """
    A loop nest whose iterations are shared among `levels`; with none, it runs in order. There is
    a trip count and an index from 0 for each dimension, outermost first. What the body allocates
    is private to the iteration.
    """

    name = "offload.loop"

    trips = var_operand_def(i64)
    levels = prop_def(LevelsAttr)
    widen = opt_prop_def(UnitAttr)
    """The loop may take the threads of a gang too, if no loop inside it wants them."""
    tiled = opt_prop_def(UnitAttr)
    """The launch knows this loop's trip counts, so each dimension may get one of the grid's."""
    workshare = opt_prop_def(UnitAttr)
    """The loop has threads only inside an `offload.parallel`, and no barrier around it."""
    body = region_def()

    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = "$levels `(` $trips `)` $body attr-dict"

    def __init__(
        self,
        trips: Sequence[SSAValue],
        levels: Iterable[Level],
        body: Region,
        *,
        workshare: bool = False,
    ) -> None:
        super().__init__(
            operands=[trips],
            properties={"levels": LevelsAttr(frozenset(levels)), "workshare": _unit(workshare)},
            regions=[body],
        )

    @property
    def indices(self) -> Sequence[SSAValue]:
        return self.body.blocks[0].args

    def verify_(self) -> None:
        if not self.trips or [index.type for index in self.indices] != [i64] * len(self.trips):
            raise VerifyException("expected one i64 index for each trip count")


@irdl_op_definition
class ParallelOp(IRDLOperation):
    """A region that each thread of the gang runs, but at most `limit` of them."""

    name = "offload.parallel"

    limit = opt_operand_def(i64)
    body = region_def()

    assembly_format = "(`limit` $limit^)? $body attr-dict"

    def __init__(self, limit: SSAValue | None, body: Region) -> None:
        super().__init__(operands=[limit], regions=[body])


@irdl_op_definition
class BarrierOp(IRDLOperation):
    """Waits for the threads of the enclosing `offload.parallel`, if there is one."""

    name = "offload.barrier"

    assembly_format = "attr-dict"


@irdl_op_definition
class CriticalOp(IRDLOperation):
    """A region that one thread of the device runs at a time, among all with the same `lock`."""

    name = "offload.critical"

    lock = prop_def(StringAttr)
    body = region_def()

    assembly_format = "$lock $body attr-dict"

    def __init__(self, lock: str, body: Region) -> None:
        super().__init__(properties={"lock": StringAttr(lock)}, regions=[body])


@irdl_op_definition
class AccumulatorOp(IRDLOperation):
    """`count` elements that start as `identity`, for each thread of the loop that follows."""

    name = "offload.accumulator"

    identity = operand_def()
    count = operand_def(i64)
    result = result_def()

    assembly_format = "$count `of` $identity attr-dict `:` type($identity) `->` type($result)"

    def __init__(self, identity: SSAValue, count: SSAValue, result_type: Attribute) -> None:
        super().__init__(operands=[identity, count], result_types=[result_type])


@irdl_op_definition
class CombineOp(IRDLOperation):
    """
    Folds `count` elements, from `first`, of every copy of an accumulator into `target`, in a fixed
    order. The copies are those of this gang's threads, or with `across_gangs` those of all gangs.
    """

    name = "offload.combine"

    accumulator = operand_def()
    target = operand_def()
    first = operand_def(i64)
    count = operand_def(i64)
    across_gangs = opt_prop_def(UnitAttr)
    combiner = region_def("single_block")

    irdl_options = (ParsePropInAttrDict(),)
    assembly_format = (
        "$accumulator `into` $target `from` $first `count` $count $combiner attr-dict"
        " `:` type($accumulator) `,` type($target)"
    )

    def __init__(
        self,
        accumulator: SSAValue,
        target: SSAValue,
        first: SSAValue,
        count: SSAValue,
        combiner: Region,
        *,
        across_gangs: bool = False,
    ) -> None:
        super().__init__(
            operands=[accumulator, target, first, count],
            properties={"across_gangs": _unit(across_gangs)},
            regions=[combiner],
        )

    @property
    def source(self) -> AccumulatorOp:
        source = self.accumulator.owner
        assert isinstance(source, AccumulatorOp)
        return source

    def verify_(self) -> None:
        if not isinstance(self.accumulator.owner, AccumulatorOp):
            raise VerifyException("expected the result of an 'offload.accumulator'")


@irdl_op_definition
class AtomicOp(IRDLOperation):
    """Replaces a value in memory with what `update` makes of it. Yields the old and the new."""

    name = "offload.atomic"

    address = operand_def()
    old = result_def()
    new = result_def()
    update = region_def("single_block")

    assembly_format = "$address $update attr-dict `:` type($address) `->` type($old) `,` type($new)"

    def __init__(self, address: SSAValue, update: Region) -> None:
        element = update.block.args[0].type
        super().__init__(operands=[address], result_types=[element, element], regions=[update])


@irdl_op_definition
class QueryOp(IRDLOperation):
    """A fact about the launch, or about the running thread's place in it."""

    name = "offload.query"

    what = prop_def(QueryAttr)
    result = result_def(i32)

    assembly_format = "$what attr-dict"

    def __init__(self, what: Query) -> None:
        super().__init__(properties={"what": QueryAttr(what)}, result_types=[i32])


@irdl_op_definition
class BoxOp(IRDLOperation):
    """A descriptor from its parts. `dims` holds each lower bound, extent and stride in bytes."""

    name = "offload.box"

    base = operand_def(_PTR)
    element_bytes = operand_def(i64)
    dims = var_operand_def(i64)
    result = result_def()

    traits = traits_def(Pure())
    assembly_format = (
        "$base `bytes` $element_bytes `dims` `(` $dims `)` attr-dict `:` type($result)"
    )

    def __init__(
        self, base: SSAValue, element_bytes: SSAValue, dims: Sequence[SSAValue], box: Attribute
    ) -> None:
        super().__init__(operands=[base, element_bytes, dims], result_types=[box])


@irdl_op_definition
class FailOp(IRDLOperation):
    """Ends the program from device code, with a message."""

    name = "offload.fail"

    message = prop_def(StringAttr)

    assembly_format = "$message attr-dict"

    def __init__(self, message: str) -> None:
        super().__init__(properties={"message": StringAttr(message)})


@irdl_op_definition
class YieldOp(IRDLOperation):
    name = "offload.yield"

    values = var_operand_def()

    traits = traits_def(IsTerminator(), Pure())
    assembly_format = "attr-dict ($values^ `:` type($values))?"

    def __init__(self, *values: SSAValue) -> None:
        super().__init__(operands=[values])


Offload = Dialect(
    "offload",
    [
        AccumulatorOp,
        AtomicOp,
        BarrierOp,
        BoxOp,
        CombineOp,
        ComputeOp,
        CriticalOp,
        EnterOp,
        ExitOp,
        FailOp,
        LaunchOp,
        LeaveOp,
        LoopOp,
        MapOp,
        ParallelOp,
        QueryOp,
        RebaseOp,
        UpdateOp,
        YieldOp,
    ],
    [LaunchKindAttr, LevelsAttr, MapFlagsAttr, MapType, QueryAttr],
)
