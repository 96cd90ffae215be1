"""MLIR text, read and written exactly: constants, strings and locations all survive."""

from io import StringIO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.ir import Operation

from xcuf.syntax.parser import ExactParser
from xcuf.syntax.printer import CompilerPrinter


def parse(ctx: Context, text: str | bytes, name: str) -> ModuleOp:
    """Reads a module. An op with no `loc(...)` is located where it stands in the file `name`."""
    return ExactParser(ctx, text, name).parse_module()


def to_text(op: Operation, *, generic: bool, locations: bool) -> str:
    """Writes an op. An f80 or f128 is written as bits, since MLIR would round its digits."""
    stream = StringIO()
    CompilerPrinter(stream, print_generic_format=generic, print_debuginfo=locations).print_op(op)
    stream.write("\n")
    return stream.getvalue()
