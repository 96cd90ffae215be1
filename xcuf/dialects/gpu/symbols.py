"""Modules and functions, with their custom syntax."""

from collections.abc import Iterable
from typing import cast

from xdsl.dialects import gpu as stock
from xdsl.dialects.builtin import (
    I32,
    ArrayAttr,
    DenseArrayBase,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
    i64,
)
from xdsl.ir import Block, Operation, Region
from xdsl.irdl import IRDLOperation, opt_attr_def, opt_prop_def

from xcuf.dialects.support.definition import amended
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import Dictionaries
from xcuf.dialects.support.writer import Writer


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
    """`kernel`, if the function is one."""

    def read(self, reader: Reader) -> None:
        if reader.accept("kernel"):
            reader.entries["gpu.kernel"] = UnitAttr()
        reader.entries["workgroup_attributions"] = IntegerAttr(0, i64)

    def write(self, writer: Writer) -> None:
        attributes = writer.op.attributes
        writer.require(
            attributes.get("workgroup_attributions", IntegerAttr(0, i64)) == IntegerAttr(0, i64)
        )
        writer.hide("gpu.kernel", "workgroup_attributions")
        if cast(FuncOp, writer.op).is_kernel:
            writer.text("kernel")


@amended
class FuncOp(stock.FuncOp):
    """A kernel, or a function that kernels call."""

    kernel = opt_attr_def(UnitAttr, attr_name="gpu.kernel")
    arg_attrs = opt_prop_def(Dictionaries)
    res_attrs = opt_prop_def(Dictionaries)
    block_size_hint = opt_prop_def(DenseArrayBase[I32], prop_name="known_block_size")
    grid_size_hint = opt_prop_def(DenseArrayBase[I32], prop_name="known_grid_size")
    cluster_size_hint = opt_prop_def(DenseArrayBase[I32], prop_name="known_cluster_size")

    assembly_format = """
        custom<Symbol>($sym_name) custom<FunctionSignature>() custom<KernelMark>()
        attr-dict-with-keyword custom<NamedBody>($body)
    """

    def __post_init__(self) -> None:
        # xDSL has the mark as a property, which MLIR would pass over in silence.
        if self.properties.pop("kernel", None) is not None:
            self.kernel = UnitAttr()

    @property
    def is_kernel(self) -> bool:
        return self.kernel is not None


@amended
class ReturnOp(stock.ReturnOp):
    """Ends a `gpu.func`."""

    assembly_format = "attr-dict ($args^ `:` type($args))?"
