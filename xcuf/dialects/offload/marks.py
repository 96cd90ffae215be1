"""
Ops of other dialects cannot have properties of ours. On those, passes leave these attributes, and
the lowering verifies them when it takes up a module.
"""

from typing import Self

from xdsl.dialects.builtin import ArrayAttr, DenseArrayBase, IntegerAttr, StringAttr, UnitAttr
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import VerifyException
from xdsl.utils.hints import isa

from xcuf.dialects.offload.attributes import LaunchKind, LaunchKindAttr

ALL: dict[str, "Mark"] = {}


class Mark(str):
    """The name of an attribute."""

    kind: type[Attribute]
    meaning: str

    def __new__(cls, name: str, kind: type[Attribute], meaning: str) -> Self:
        mark = ALL[name] = super().__new__(cls, name)
        mark.kind, mark.meaning = kind, meaning
        return mark


# fmt: off
COLLECTED = Mark("offload.collected", UnitAttr, "On a module: it has its device procedures.")
CONVERTED = Mark("offload.converted", UnitAttr, "On a module: a conversion has run.")
LOWERED = Mark("offload.lowered", UnitAttr, "On a device module: it holds no FIR.")
LINKED = Mark("offload.linked", UnitAttr, "On a device module: it has all that its kernels call.")
SCHEDULED = Mark("offload.scheduled", UnitAttr, "On a device module: it holds no `offload` op.")

KERNEL = Mark("offload.kernel", LaunchKindAttr, "On a kernel: the kind of its launches.")
REGISTERED = Mark("gpu.kernel", UnitAttr, "On a kernel that the host registers.")
VERSION = Mark("offload.version", UnitAttr, "On a kernel's second version, which it does not.")
FLAGS = Mark("offload.flags", IntegerAttr, "On a kernel: what its schedule tells the runtime.")
GRAIN = Mark("offload.grain", IntegerAttr, "On a CPU kernel: the fewest iterations worth a gang.")
EXEC_MODE = Mark("omp.exec_mode", IntegerAttr, "On a kernel: its region's `exec_mode`.")
MAX_THREADS = Mark("nvvm.maxntid", IntegerAttr, "On a kernel: its first launch bound.")
MIN_BLOCKS = Mark("nvvm.minctasm", IntegerAttr, "On a kernel: its second launch bound.")
MAX_REGISTERS = Mark("nvvm.maxnreg", IntegerAttr, "On a kernel: the most registers of a thread.")
COOPERATIVE = Mark("offload.cooperative", UnitAttr, "On a kernel: its blocks all run at once.")
CLUSTER = Mark("offload.cluster", DenseArrayBase, "On a kernel: the shape of a cluster, in blocks.")
GROUP = Mark("offload.group", StringAttr, "On a barrier: the `cluster` or the `grid` waits there.")
PADS_SHARED = Mark("offload.pads_shared", UnitAttr, "On a function that aligns shared arrays.")
PROCESSOR = Mark("offload.processor", StringAttr, "On a function: the processor that it assumes.")
LEVEL = Mark("offload.level", IntegerAttr, "On a kernel: the one level of x86-64 that it is for.")
UNOPTIMISED = Mark("offload.unoptimised", UnitAttr, "On a kernel that was compiled with `-O0`.")
INLINE = Mark("offload.always_inline", UnitAttr, "On a function that LLVM must inline.")
LINE_TABLES = Mark("offload.line_tables", UnitAttr, "On a function that was compiled with `-g`.")
USUAL_BLOCK = Mark("offload.usual_block", DenseArrayBase, "On a kernel: a likely shape of block.")
USUAL = Mark("offload.usual", IntegerAttr, "On a parameter: its value for a contiguous array.")
ALIGN = Mark("llvm.align", IntegerAttr, "On a parameter: the bytes that its address is aligned to.")
NOALIAS = Mark("llvm.noalias", UnitAttr, "On a parameter: no other way leads to what it changes.")

VARIABLE = Mark("offload.variable", IntegerAttr, "On the device's copy of a global: its flags.")
VARIABLES = Mark("offload.variables", ArrayAttr, "On a part of a program: all its variables.")
UNDECLARED = Mark("offload.undeclared", UnitAttr, "On one that this file has no directive for.")
READ_ONLY = Mark("offload.constant", UnitAttr, "On one that belongs in constant memory.")
HOST_ADDRESS = Mark("offload.host_address", UnitAttr, "On a global's address: the host's is meant.")

ONLY_READS = Mark("offload.only_reads", UnitAttr, "On a call that writes nothing.")
INTENTS = Mark("offload.intents", ArrayAttr, "On a call: `in`, `out` or `inout` for each argument.")
VARIANTS = Mark("offload.variants", ArrayAttr, "On a call: a kernel's callees on host and device.")
LOST = Mark("offload.lost", StringAttr, "On an update that no code will see: the variable's name.")
IDLE_READ = Mark("offload.idle_read", UnitAttr, "On a read whose value no result depends on.")
HOST_READ = Mark("offload.host_read", UnitAttr, "On a read that the source makes on the host.")
DEPTH = Mark("offload.depth", IntegerAttr, "On a `cuf.kernel`: how many loops it was asked to map.")
ROUTINE = Mark("offload.routine", UnitAttr, "On a pure procedure: any kernel may call it.")
DEVICE = Mark("offload.device", IntegerAttr, "On a DO CONCURRENT: it is a kernel for this device.")
STAYS = Mark("offload.stays", UnitAttr, "On one that cannot be: no data may have a device copy.")
REJOINED = Mark("offload.rejoined", UnitAttr, "On one whose body flang has not lowered in it.")
SHARED = Mark("offload.shared", StringAttr, "On one with SHARED: the names there.")
ANY_ORDER = Mark("offload.any_order", UnitAttr, "On one whose iterations may run in any order.")
INDEPENDENT = Mark("offload.independent", UnitAttr, "On a loop: no iteration depends on another.")
SHORTCUT = Mark("offload.shortcut", UnitAttr, "On an IF: its ELSE is right in either case.")
OWNS_STORAGE = Mark("offload.owns_storage", IntegerAttr, "On a load: 1 of an allocatable's box.")
UPDATE = Mark("offload.update", StringAttr, "On a load, store or combine: the operator it serves.")
BY_FOURS = Mark("offload.by_fours", UnitAttr, "On a loop or its last branch: unroll it four times.")
TICKET = Mark("offload.ticket", UnitAttr, "On the fence and atomic that count all gangs as done.")
UNCONTESTED = Mark("offload.uncontested", UnitAttr, "On an atomic: one core has all its rivals.")
DEFERRABLE = Mark("offload.deferrable", UnitAttr, "On an atomic sum that its kernel never reads.")
MARGIN = Mark("offload.margin", IntegerAttr, "On a local: the spare bytes it needs at each end.")
UNROLL = Mark("offload.unroll", UnitAttr, "On a loop's last branch: a GPU should unroll the loop.")
# fmt: on


def verify(op: Operation) -> None:
    for name, value in op.attributes.items():
        if not name.startswith("offload."):
            continue
        if name not in ALL:
            raise VerifyException(f"'{name}' is no mark of the offload dialect")
        if not isinstance(value, ALL[name].kind):
            raise VerifyException(f"expected '{name}' to be a {ALL[name].kind.__name__}")


def kernel_kind(op: Operation) -> LaunchKind | None:
    kind = op.attributes.get(KERNEL)
    return kind.data if isinstance(kind, LaunchKindAttr) else None


def number(op: Operation, mark: Mark) -> int | None:
    value = op.attributes.get(mark)
    return value.value.data if isa(value, IntegerAttr) else None


def set_number(op: Operation, mark: Mark, value: int) -> None:
    op.attributes[mark] = IntegerAttr(int(value), 32)
