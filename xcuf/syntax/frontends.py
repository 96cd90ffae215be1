"""How `xdsl-opt` reads and prints MLIR text with xcuf installed."""

from dataclasses import dataclass
from typing import IO

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp
from xdsl.frontend import mlir as stock_frontend
from xdsl.syntax_printer import SyntaxPrinter
from xdsl.targets import mlir as stock_target

from xcuf.syntax.parser import ExactParser
from xcuf.syntax.printer import ExactPrinter


@dataclass(frozen=True)
class MLIRFrontend(stock_frontend.MLIRFrontend):
    def parse(self, ctx: Context, input: IO[bytes], input_name: str = "input") -> ModuleOp:
        return ExactParser(ctx, input.read(), input_name).parse_module(not self.no_implicit_module)


@dataclass(frozen=True)
class FIRFrontend(MLIRFrontend):
    name = "fir"


class _HighlightingPrinter(SyntaxPrinter, ExactPrinter):
    pass


@dataclass(frozen=True)
class MLIRTarget(stock_target.MLIRTarget):
    def emit(self, ctx: Context, module: ModuleOp, output: IO[str]) -> None:
        printer = (_HighlightingPrinter if self.syntax_highlight else ExactPrinter)(
            stream=output,
            print_generic_format=self.print_generic_format,
            print_properties_as_attributes=self.print_properties_as_attributes,
            print_debuginfo=self.print_debuginfo,
        )
        printer.print_op(module)
        printer.print_metadata(ctx.loaded_dialects)
        output.write("\n\n")
