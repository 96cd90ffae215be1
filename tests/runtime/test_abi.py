"""Holds `xcuf.runtime.abi` and `xcuf.h` together, by having the C compiler check each entry."""

import re

from harness import call

from xcuf.dialects.offload import MapFlag
from xcuf.driver.runtime import C_SOURCES
from xcuf.runtime import abi
from xcuf.toolchain.tools import c_compiler

HEADER = re.sub(r"/\*.*?\*/", "", (C_SOURCES / "xcuf.h").read_text(), flags=re.S)
ENUMS = {
    "ASSIGN": abi.AssignFlag,
    "DEVICE": abi.Device,
    "EVENT": abi.Event,
    "KERNEL": abi.KernelFlag,
    "MEETING": abi.Meeting,
    "SUM": abi.SumKind,
    "VARIABLE": abi.VariableFlag,
    "WATCH": abi.Watch,
}
NUMBERS = (
    "ASSUMED_SIZE",
    "DEVICE_WROTE",
    "FEWEST_LANES",
    "MAX_BLOCK",
    "MAX_DERIVED",
    "QUEUE_SYNC",
    "THREAD_DONE",
    "THREAD_RUNS",
    "SCRATCH_HEADER",
    "SUM_KIND_SHIFT",
    "SUM_LINES",
    "SUM_LINE_BYTES",
    "WINDOWS",
)


def kind_of(declaration):
    if "*" in declaration:
        return abi.P
    return {"void": None, "int32_t": abi.I32, "int64_t": abi.I64, "size_t": abi.I64}[
        declaration.split()[0]
    ]


def test_functions():
    declared = {
        name: abi.Signature(tuple(filter(None, map(kind_of, given.split(",")))), kind_of(result))
        for result, name, given in re.findall(r"^(\w[\w ]*[ *])(\w+)\((.*)\);", HEADER, re.M)
    }
    assert declared == abi.FUNCTIONS


def test_stand_ins_for_flangs_routines():
    source = (C_SOURCES / "cuda" / "records.c").read_text()
    defined = re.findall(r"^(?:void|int) (xcuf_\w+)\(", source, re.M)
    defined += [f"xcuf_cuf_{name}" for name in re.findall(r"^STAND_IN\((\w+)", source, re.M)]
    assert sorted(defined) == sorted(abi.RECORD_ROUTINES.values())


def facts():
    for struct, fields in abi.STRUCTS.items():
        offset = 0
        for name, field in fields.items():
            kind, count = field if isinstance(field, tuple) else (field, 1)
            offset += -offset % kind.size
            yield f"offsetof(struct {struct}, {name}) == {offset}"
            offset += kind.size * count
        yield f"sizeof(struct {struct}) == {offset + -offset % 8}"
    for prefix, enum in ENUMS.items():
        yield from (f"XCUF_{prefix}_{case.name} == {case.value}" for case in enum)
    yield from (f"XCUF_MAP_{flag.name} == {1 << bit}" for bit, flag in enumerate(MapFlag))
    yield from (f"XCUF_{name} == {getattr(abi, name)}" for name in (*NUMBERS, "TARGET_EXTENDED"))


def test_layouts_and_numbers(tmp_path):
    checks = "".join(f'_Static_assert({fact}, "{fact}");\n' for fact in facts())
    (tmp_path / "abi.c").write_text(f'#include "xcuf.h"\n{checks}')
    done = call([*c_compiler(), "-fsyntax-only", "-I", C_SOURCES, "abi.c"], tmp_path)
    assert done.returncode == 0, done.stderr
