"""The special registers of PTX."""

from abc import ABC

from xdsl.dialects.builtin import IntegerType, i32
from xdsl.ir import Attribute
from xdsl.irdl import IRDLOperation, opt_prop_def, result_def, traits_def
from xdsl.traits import Pure

from xcuf.dialects.support.definition import op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader, parse_stripped
from xcuf.dialects.support.writer import Writer


class SpecialRegisterOp(IRDLOperation, ABC):
    """Reads the register that the end of the op's name gives."""

    range = opt_prop_def()
    res = result_def(IntegerType)

    assembly_format = "(`range` custom<Range>($range)^)? attr-dict `:` type($res)"

    def __init__(self, type: Attribute = i32) -> None:
        super().__init__(result_types=[type])

    @property
    def register_name(self) -> str:
        return self.name.removeprefix(_PREFIX)


class Range(Directive):
    """`<i32, 0, 1024>`: the values that a register may hold."""

    def read(self, reader: Reader) -> None:
        reader.set(
            "range",
            parse_stripped(reader.parser, reader.parser.ctx.get_attr("llvm.constant_range")),
        )

    def write(self, writer: Writer) -> None:
        writer.stripped(writer.take("range"))


_PREFIX = "nvvm.read.ptx.sreg."
_VECTORS = (
    "tid",
    "ntid",
    "ctaid",
    "nctaid",
    "clusterid",
    "nclusterid",
    "cluster.ctaid",
    "cluster.nctaid",
)
_FIXED = (
    *(f"{vector}.{axis}" for vector in _VECTORS for axis in "xyz"),
    *(f"lanemask.{relation}" for relation in ("eq", "le", "lt", "ge", "gt")),
    *("laneid", "warpsize", "nwarpid", "nsmid", "gridid", "cluster.ctarank", "cluster.nctarank"),
)
_CHANGING = ("clock", "clock64", "globaltimer", "warpid", "smid")


def _define(register: str) -> type[SpecialRegisterOp]:
    members = {
        "name": _PREFIX + register,
        "traits": traits_def(*([Pure()] if register in _FIXED else [])),
        "__doc__": f"Reads `%{register}`.",
    }
    return op_definition(
        type(f"{register.title().replace('.', '')}Op", (SpecialRegisterOp,), members)
    )


SPECIAL_REGISTERS = {register: _define(register) for register in (*_FIXED, *_CHANGING)}
"""The op that reads each register: `SPECIAL_REGISTERS["tid.x"]()`."""
