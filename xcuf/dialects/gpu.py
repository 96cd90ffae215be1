"""xDSL's `gpu`, with the custom syntax of modules and functions, and `gpu.binary`."""

from collections.abc import Iterable, Sequence
from enum import StrEnum, auto
from typing import cast

# ruff: noqa: F403
from xdsl.dialects import gpu as stock
from xdsl.dialects.builtin import (
    I32,
    ArrayAttr,
    BytesAttr,
    DenseArrayBase,
    DictionaryAttr,
    IntegerAttr,
    NoneAttr,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
    i64,
)
from xdsl.dialects.gpu import *  # pyright: ignore[reportWildcardImportFromLibrary]
from xdsl.ir import Attribute, Block, Operation, ParametrizedAttribute, Region
from xdsl.irdl import IRDLOperation, irdl_attr_definition, opt_prop_def, prop_def, traits_def
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.traits import SymbolOpInterface

from xcuf.dialects.support.definition import amended, gather, op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader, parse_stripped
from xcuf.dialects.support.rules import Dictionaries, check
from xcuf.dialects.support.verbatim import VerbatimAttr
from xcuf.dialects.support.writer import Writer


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
        return ObjectAttr(target, StringAttr(format.value), BytesAttr(code), NoneAttr(), NoneAttr())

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
    offloading_handler = opt_prop_def(
        default_value=SelectObjectAttr(""), prop_name="offloadingHandler"
    )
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
                "offloadingHandler": SelectObjectAttr(""),
            }
        )

    def verify_(self) -> None:
        check(self.objects, "expected at least one object")


class ModuleBody(Directive):
    """A region of one block, even when it is empty."""

    def read(self, reader: Reader) -> None:
        reader.region("body")
        if not reader.regions["body"].blocks:
            reader.regions["body"].add_block(Block())

    def write(self, writer: Writer) -> None:
        writer.region("body", named=True)


@amended
class ModuleOp(stock.ModuleOp):
    """The functions and globals that are compiled for a device."""

    targets = opt_prop_def(ArrayAttr)
    offloading_handler = opt_prop_def(prop_name="offloadingHandler")

    assembly_format = """
        custom<Symbol>($sym_name) (` ` `<` $offloading_handler^ `>`)? ($targets^)?
        attr-dict-with-keyword custom<ModuleBody>()
    """

    def __init__(
        self, name: str | StringAttr | SymbolRefAttr, ops: Iterable[Operation] | Region
    ) -> None:
        symbol = name.root_reference if isinstance(name, SymbolRefAttr) else StringAttr.get(name)
        body = ops if isinstance(ops, Region) else Region(Block(ops))
        IRDLOperation.__init__(self, properties={"sym_name": symbol}, regions=[body])


class KernelMark(Directive):
    """`kernel`, which MLIR stores as the attribute `gpu.kernel` and xDSL as a property."""

    def read(self, reader: Reader) -> None:
        if reader.accept("kernel"):
            reader.entries["gpu.kernel"] = UnitAttr()
        reader.entries["workgroup_attributions"] = IntegerAttr(0, i64)

    def write(self, writer: Writer) -> None:
        attributes = writer.op.attributes
        writer.require(
            attributes.get("workgroup_attributions", IntegerAttr(0, i64)) == IntegerAttr(0, i64)
        )
        writer.hide("kernel", "gpu.kernel", "workgroup_attributions")
        if cast(FuncOp, writer.op).is_kernel:
            writer.text("kernel")


@amended
class FuncOp(stock.FuncOp):
    """A kernel, or a function that kernels call."""

    arg_attrs = opt_prop_def(Dictionaries)
    res_attrs = opt_prop_def(Dictionaries)
    block_size_hint = opt_prop_def(DenseArrayBase[I32], prop_name="known_block_size")
    grid_size_hint = opt_prop_def(DenseArrayBase[I32], prop_name="known_grid_size")
    cluster_size_hint = opt_prop_def(DenseArrayBase[I32], prop_name="known_cluster_size")

    assembly_format = """
        custom<Symbol>($sym_name) custom<FunctionSignature>() custom<KernelMark>()
        attr-dict-with-keyword custom<NamedBody>($body)
    """

    @property
    def is_kernel(self) -> bool:
        return self.kernel is not None or "gpu.kernel" in self.attributes


@amended
class ReturnOp(stock.ReturnOp):
    """Ends a `gpu.func`."""

    assembly_format = "attr-dict ($args^ `:` type($args))?"


GPU = gather("gpu", globals())
