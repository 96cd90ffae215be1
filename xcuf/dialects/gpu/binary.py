"""Compiled device code."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto

from xdsl.dialects.builtin import ArrayAttr, BytesAttr, DictionaryAttr, NoneAttr, StringAttr
from xdsl.ir import Attribute, ParametrizedAttribute
from xdsl.irdl import IRDLOperation, irdl_attr_definition, prop_def, traits_def
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.traits import SymbolOpInterface

from xcuf.dialects.support.definition import op_definition
from xcuf.dialects.support.reader import parse_stripped
from xcuf.dialects.support.rules import check
from xcuf.dialects.support.verbatim import VerbatimAttr


class CompilationTarget(StrEnum):
    OFFLOAD = auto()
    ASSEMBLY = auto()
    BIN = auto()
    FATBIN = auto()


@irdl_attr_definition
class ObjectAttr(ParametrizedAttribute):
    """Device code for one target, such as `#gpu.object<#nvvm.target, assembly = "...">`."""

    name = "gpu.object"

    target: Attribute
    format: StringAttr
    object: BytesAttr
    properties: DictionaryAttr | NoneAttr
    kernels: Attribute

    @staticmethod
    def of(target: Attribute, format: CompilationTarget, code: bytes) -> "ObjectAttr":
        return ObjectAttr(target, StringAttr(format), BytesAttr(code), NoneAttr(), NoneAttr())

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        def option(keyword: str) -> Attribute:
            if parser.parse_optional_keyword(keyword) is None:
                return NoneAttr()
            parser.parse_punctuation("=")
            value = (
                parse_stripped(parser, KernelTableAttr)
                if keyword == "kernels"
                else parser.parse_attribute()
            )
            parser.parse_punctuation(",")
            return value

        with parser.in_angle_brackets():
            target = parser.parse_attribute()
            parser.parse_punctuation(",")
            properties, kernels = option("properties"), option("kernels")
            if (format := parser.parse_optional_keyword_in(list(CompilationTarget))) is not None:
                parser.parse_punctuation("=")
            code = parser.parse_optional_bytes_literal() or parser.parse_str_literal().encode()
        return target, StringAttr(format or "fatbin"), BytesAttr(code), properties, kernels

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.target)
            for keyword, value in (("properties", self.properties), ("kernels", self.kernels)):
                if not isinstance(value, NoneAttr):
                    printer.print_string(f", {keyword} = ")
                    printer.print_attribute(value)
            printer.print_string(
                ", " if self.format.data == "fatbin" else f", {self.format.data} = "
            )
            printer.print_bytes_literal(self.object.data)


@irdl_attr_definition
class KernelTableAttr(VerbatimAttr):
    """The kernels in an object."""

    name = "gpu.kernel_table"


@irdl_attr_definition
class SelectObjectAttr(VerbatimAttr):
    """Which of the objects of a binary is embedded."""

    name = "gpu.select_object"


@op_definition
class BinaryOp(IRDLOperation):
    """Compiled device code."""

    name = "gpu.binary"

    sym_name = prop_def(StringAttr)
    offloading_handler = prop_def(default_value=SelectObjectAttr(""), prop_name="offloadingHandler")
    objects = prop_def(ArrayAttr[ObjectAttr])

    traits = traits_def(SymbolOpInterface())
    assembly_format = (
        "custom<Symbol>($sym_name) (` ` `<` $offloading_handler^ `>`)? attr-dict $objects"
    )

    def __init__(self, name: str | StringAttr, objects: Iterable[ObjectAttr]) -> None:
        super().__init__(
            properties={
                "sym_name": StringAttr.get(name),
                "objects": ArrayAttr(objects),
            }
        )

    def verify_(self) -> None:
        check(self.objects, "expected at least one object")
