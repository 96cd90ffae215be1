"""The runtime's interface, as `c/xcuf.h` declares it. A test holds the two together."""

import platform
from dataclasses import dataclass
from enum import Enum, IntEnum, IntFlag, auto


class C(Enum):
    """The types in the interface, by their size in bytes."""

    I32 = auto()
    I64 = auto()
    POINTER = auto()

    @property
    def size(self) -> int:
        return 4 if self is C.I32 else 8


I32, I64, P = C.I32, C.I64, C.POINTER


@dataclass(frozen=True)
class Signature:
    parameters: tuple[C, ...]
    result: C | None = None


LAUNCHER = "xcuf_launch_"
"""Before a kernel's name in a launch, it says that the kernel has no interface there."""
INDIRECT = "xcuf_indirect_"
"""It starts the name of a stand-in for the kernel that the procedure `NAME_is` has been given."""

_DATA = Signature((P, I64, I64, P, I32))
_DEVICE = Signature((P, I64, I64, I64))

FUNCTIONS = {
    "xcuf_data_enter": _DATA,
    "xcuf_data_exit": _DATA,
    "xcuf_data_update": _DATA,
    "xcuf_deep_enter": Signature((*_DATA.parameters, P)),
    "xcuf_deep_leave": Signature((P, I64, I64, P)),
    "xcuf_deep_exit": _DATA,
    "xcuf_deep_update": _DATA,
    "xcuf_add_parts": Signature((P, P, I32)),
    "xcuf_data_reassociate": Signature((P, I64, I64, P, P)),
    "xcuf_data_forget": Signature((P, P, I64)),
    "xcuf_require_no_copies": Signature((P,)),
    "xcuf_rebase": Signature((P, P, P), P),
    "xcuf_or_absent": Signature((P,), P),
    "xcuf_launch": Signature((P, I64, I64, P)),
    "xcuf_defer_waits": Signature(()),
    "xcuf_defer_waits_even_if_managed": Signature(()),
    "xcuf_settle_waits": Signature(()),
    "xcuf_register_variable": Signature((P, P, P, I64, I32)),
    "xcuf_kernel_fail": Signature((P,)),
    "xcuf_calloc": Signature((I64,), P),
    "xcuf_nanoseconds": Signature((), I64),
    "xcuf_draw_tickets": Signature((P, P), I32),
    "xcuf_block_next": Signature((P, P), I32),
    "xcuf_block_may_collide": Signature((P, P, I64), I32),
    "xcuf_block_exchange": Signature((P, I32)),
    "xcuf_held_sums": Signature((), P),
    "xcuf_hold_sum": Signature((P, I32, I64)),
    "xcuf_watch_subscript": Signature((I64, I64, I64)),
    "xcuf_watch_access": Signature((P, I64, I64, I32, I64)),
    "xcuf_watch_windows": Signature((), P),
    "xcuf_watch_note": Signature((P, I64, I64, I32, I64), I32),
    "xcuf_watch_miss": Signature((P,)),
    "xcuf_watch_position": Signature((I64,)),
    "xcuf_watch_host": Signature((P, I64, I64, I32)),
    "xcuf_watch_host_array": Signature((P, P, I32)),
    "xcuf_watch_storage": Signature((P, I64, I64, I32)),
    "xcuf_watch_loop": Signature((I32,)),
    "xcuf_watch_iteration": Signature((I64, I32, I64, I64, I64)),
    "xcuf_watch_thread": Signature((I64,)),
    "xcuf_watch_event": Signature((I32,)),
    "xcuf_acc_queue": Signature((P, I64), I64),
    "__tgt_acc_init": _DEVICE,
    "__tgt_acc_shutdown": _DEVICE,
    "__tgt_acc_set_device_num": _DEVICE,
    "__tgt_acc_set_device_type": Signature((P, I64, I64)),
    "__tgt_acc_set_default_async": Signature((P, I64)),
    "__tgt_acc_wait": Signature((P, I64, I64, I32, I32, P, I64), I32),
    "xcuf_omp_device": Signature((P, I64), I64),
    "xcuf_omp_sharing_device": Signature((P, I64), I64),
    "__tgt_target_kernel": Signature((P, I64, I32, I32, P, P), I32),
    "xcuf_target_on_host": Signature((P, P, P)),
    "_FortranACUFRegisterModule": Signature((P,), P),
    "_FortranACUFRegisterFunction": Signature((P, P, P)),
    "_FortranACUFGetDeviceAddress": Signature((P, P, I32), P),
    "_FortranACUFMemAlloc": Signature((I64, I32, P, I32), P),
    "_FortranACUFMemFree": Signature((P, I32, P, I32)),
    "xcuf_cuf_allocate": Signature((P, P, P, I32, I32, P, P), I32),
    "xcuf_cuf_deallocate": Signature((P, P, I32, P), I32),
    "xcuf_cuf_expire": Signature((P, P)),
    "xcuf_cuf_borrow": Signature((P, P, P, P)),
    "xcuf_cuf_move": Signature((P, P, P)),
    "xcuf_cuf_assign": Signature((P, P, P, I32, P)),
    "xcuf_cuf_default_stream": Signature((), I64),
    "xcuf_cuf_stream_of": Signature((P,), I64),
    "xcuf_cuf_reduction_stream": Signature((P,), I64),
    "xcuf_cuf_set_stream": Signature((P, I64)),
}

RECORD_ROUTINES = {
    f"_FortranA{name}": f"xcuf_cuf_{name}"
    for name in (
        "AllocatableAllocateSource",
        "Assign",
        "AssignPolymorphic",
        "AssignTemporary",
        "Cshift",
        "CshiftVector",
        "Eoshift",
        "EoshiftVector",
        "Pack",
        "PointerAllocateSource",
        "PushArrayConstructorValue",
        "Reshape",
        "Spread",
        "Transpose",
        "Unpack",
    )
}
"""The routines of flang's runtime that copy records, and ours that know device components."""

MAX_BLOCK = 1024
BLOCK_STRIDE, STATIC_SHARED = 2 << 20, 48 << 10
SUM_LINES, SUM_LINE_BYTES, SUM_KIND_SHIFT = 1 << 16, 64, 56
ARCHITECTURES = tuple(f"sm_{n}" for n in (70, 72, 75, 80, 86, 87, 89, 90, 100, 103, 120, 121))
"""The first is the default: the driver compiles PTX for Volta for every later card too."""

Field = C | tuple[C, int]
"""A member of a struct: one value, or an array of them."""

STRUCTS: dict[str, dict[str, Field]] = {
    "xcuf_map": {
        "base": P,
        "descriptor": P,
        "element_bytes": I64,
        "bounds": P,
        "name": P,
        "rank": I32,
        "flags": I32,
        "entered": P,
        "mapper": P,
        "result": P,
        "seen": P,
        "state": (I64, 3),
    },
    "xcuf_window": {
        **dict.fromkeys(("low", "span", "states", "gap", "gap_bytes", "patience"), I64),
        "block": P,
        "next": P,
        "place": I32,
    },
    "xcuf_gang": {
        "index": (I32, 3),
        "grid": (I32, 3),
        "block": (I32, 3),
        "on_host": I32,
        "vector_level": I32,
        "tickets": I32,
        "followers": I32,
        "joined": I32,
        "are_apart": I32,
        "variables": P,
        "shared": P,
    },
    "xcuf_sums": {"lines": (I64, SUM_LINES * SUM_LINE_BYTES // 8), "keys": (I64, SUM_LINES)},
    "xcuf_block": {
        "threads": I64,
        "pollers": I32,
        "stalls": I32,
        "at": (I32, MAX_BLOCK),
        "mask": (I32, MAX_BLOCK),
        "value": (I64, MAX_BLOCK),
        "lane": (I32, MAX_BLOCK),
        "bounds": (I32, MAX_BLOCK),
        "result": (I64, MAX_BLOCK),
    },
    "xcuf_meeting": {"kind": I64, "position": P},
    "xcuf_kernel_info": {
        "name": P,
        "ptx_name": P,
        "run_gang": P,
        "prepare": P,
        "flags": I32,
        "grain": I32,
        "cluster": (I32, 3),
    },
    "xcuf_needs": {
        "gang_bytes": I64,
        "warp_bytes": I64,
        "row": I64,
        "misaligned": I64,
        "argument_count": I64,
    },
    "xcuf_variable_info": {"name": P, "ptx_name": P},
    "xcuf_image": {
        "magic": I64,
        "ptx": P,
        "kernels": P,
        "variables": P,
        "kernel_count": I32,
        "variable_count": I32,
    },
    "xcuf_launch": {
        "kernel": P,
        "arguments": P,
        "argument_count": I64,
        "grid": (I64, 3),
        "block": (I64, 3),
        "trips": (I64, 3),
        "shared_bytes": I64,
        "scratch_bytes": I64,
        "exact": I64,
    },
    "xcuf_target_arguments": {
        "version": I32,
        "count": I32,
        "bases": P,
        "pointers": P,
        "sizes": P,
        "types": P,
        "names": P,
        "mappers": P,
        "trip_count": I64,
        "flags": I64,
        "teams": (I32, 3),
        "threads": (I32, 3),
        "shared_bytes": I32,
        "trips": (I64, 3),
        "scratch_bytes": I64,
    },
}


class Device(IntEnum):
    """Far from any device number that a program gives by mistake."""

    DEFAULT = 1 - 2**63
    HOST = auto()
    CUDA = auto()
    CONCURRENT = auto()


class KernelFlag(IntFlag):
    LANES = auto()
    WORKERS = auto()
    SPREAD = auto()
    TILED = auto()
    HEAP = auto()
    RECURSIVE = auto()
    SCRATCH = auto()
    PADDED_SHARED = auto()
    PRINTS = auto()
    COVERED_VERSION = auto()
    POOL = auto()
    ROWS_VERSION = auto()
    UNORDERED = auto()
    WATCHED = auto()
    COOPERATIVE = auto()
    JOINS = auto()
    HOLDS_SUMS = auto()


class Watch(IntFlag):
    READ = auto()
    WRITE = auto()
    ATOMIC = auto()
    VOLATILE = auto()
    NUMBER = auto()
    GLOBAL = auto()
    POINTER = auto()
    BOUNDS = auto()
    RACES = auto()
    UNSET = auto()
    STALE = auto()
    OF_BLOCK = auto()
    OF_GANG = auto()
    GANGS = auto()
    LANES = auto()
    SPREAD = auto()
    OWN = auto()
    UNWRITTEN = auto()
    PARTITIONED = auto()
    LOST = auto()


class Event(IntEnum):
    NOTHING = 0
    LOOP_END = auto()
    BARRIER = auto()
    WARP = auto()
    FENCE = auto()
    QUERY = auto()


CHECKS = {"bounds": Watch.BOUNDS, "races": Watch.RACES, "unset": Watch.UNSET, "stale": Watch.STALE}
ORDERED_CHECKS = Watch.RACES | Watch.UNSET | Watch.STALE
"""A kernel with any of these runs on one core, and without vector lanes."""
WATCH_PREFIX = "xcuf_watch_"
GUARD_PREFIX = "xcuf_guard_"
"""Of calls that stand for the tests of `--check` while the CPU schedule is made."""
WINDOWS = 1 << 16
DEVICE_WROTE = 2
"""The state of a word of 4 bytes that a kernel has written."""
ASSUMED_SIZE = -1


class SumKind(IntEnum):
    ADD_I32 = auto()
    ADD_I64 = auto()
    ADD_F32 = auto()
    ADD_F64 = auto()
    MIN_I32 = auto()
    MIN_I64 = auto()
    MAX_I32 = auto()
    MAX_I64 = auto()


class Meeting(IntEnum):
    BARRIER = 0
    BARRIER_AND = auto()
    BARRIER_OR = auto()
    BARRIER_COUNT = auto()
    CLUSTER = auto()
    GRID = auto()
    WARP = auto()
    ACTIVE = auto()
    SHUFFLE_INDEX = auto()
    SHUFFLE_UP = auto()
    SHUFFLE_DOWN = auto()
    SHUFFLE_XOR = auto()
    VOTE_ALL = auto()
    VOTE_ANY = auto()
    BALLOT = auto()
    MATCH_ANY = auto()
    MATCH_ALL = auto()
    STEP = auto()
    POLL = auto()
    SPIN = auto()


class VariableFlag(IntFlag):
    MIRRORED = auto()
    MANAGED = auto()
    LINKED = auto()
    CUDA = auto()
    FOLLOWED = auto()


class AssignFlag(IntFlag):
    SHAPE = auto()
    LENGTH = auto()


QUEUE_SYNC = -1
THREAD_DONE = -1
THREAD_RUNS = -2
SCRATCH_HEADER = 256
SCRATCH_ALIGNMENT = 16
TARGET_EXTENDED = 0x10000
FEWEST_LANES = 4
MAX_DERIVED = 128
VERSION_SUFFIX = "_fitted"
DEVICE_NUMBERS = "xcuf_device_numbers"
TEAM_LIMITS = "xcuf_team_limits"
VECTOR_LEVELS = {4: "x86-64-v4", 3: "x86-64-v3"} if platform.machine() == "x86_64" else {}
"""By a gang's `vector_level`, the processors that kernels have versions for."""
IMAGE = "xcuf_device_binary"
"""The link step defines it."""
IMAGE_MAGIC = int.from_bytes(b"\1xcuf", "little")
