"""xDSL's `func`, with what flang adds: `func.constant`, and attributes on declared arguments."""

from xdsl.dialects import func as stock
from xdsl.dialects.builtin import FunctionType, SymbolRefAttr, UnitAttr
from xdsl.irdl import IRDLOperation, opt_prop_def, prop_def, result_def, traits_def
from xdsl.traits import Pure

from xcuf.dialects.support.definition import amended, extend, op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.writer import Writer


class Visibility(Directive):
    """`private`, `public` or `nested`, if the symbol says."""

    def read(self, reader: Reader) -> None:
        if (visibility := reader.parser.parse_optional_visibility_keyword()) is not None:
            reader.set("sym_visibility", visibility)

    def write(self, writer: Writer) -> None:
        if (visibility := writer.take("sym_visibility")) is not None:
            writer.require(visibility.data in ("private", "public", "nested"))
            writer.text(visibility.data)


@amended
class FuncOp(stock.FuncOp):
    """A function, or the declaration of one."""

    no_inline = opt_prop_def(UnitAttr)

    assembly_format = """
        custom<Visibility>() custom<Symbol>($sym_name) custom<FunctionSignature>()
        attr-dict-with-keyword (custom<NamedBody>($body)^)?
    """


@op_definition
class ConstantOp(IRDLOperation):
    """A function as a value."""

    name = "func.constant"

    value = prop_def(SymbolRefAttr)
    result = result_def(FunctionType)

    traits = traits_def(Pure())
    assembly_format = "attr-dict $value `:` type($result)"


FUNC = extend(stock.Func, FuncOp, ConstantOp)
