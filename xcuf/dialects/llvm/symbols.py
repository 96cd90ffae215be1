"""Globals and functions, with all that they may carry."""

from collections.abc import Sequence

from xdsl.dialects import llvm as stock
from xdsl.dialects.builtin import (
    ArrayAttr,
    BytesAttr,
    IntegerAttr,
    StringAttr,
    SymbolRefAttr,
    UnitAttr,
    i8,
    i32,
    i64,
)
from xdsl.dialects.llvm import LinkageAttr, LLVMArrayType, LLVMFunctionType, LLVMVoidType
from xdsl.ir import Attribute, TypedAttribute
from xdsl.irdl import IRDLOperation, opt_prop_def, prop_def

from xcuf.dialects.llvm.attributes import ZeroAttr
from xcuf.dialects.support.definition import amended, op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.functions import read_signature, write_signature
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check
from xcuf.dialects.support.writer import Writer

_LINKAGES = (
    "private",
    "internal",
    "available_externally",
    "linkonce",
    "weak",
    "common",
    "appending",
    "extern_weak",
    "linkonce_odr",
    "weak_odr",
    "external",
)


class Linkage(Directive):
    """The linkage, which is `external` when it is left out. A function leaves that out."""

    def read(self, reader: Reader) -> None:
        reader.set(
            "linkage", LinkageAttr(reader.parser.parse_optional_keyword_in(_LINKAGES) or "external")
        )

        reader.set("unnamed_addr", IntegerAttr(0, i64))

    def write(self, writer: Writer) -> None:
        if (linkage := writer.take("linkage").linkage.data) not in self.words:
            writer.text(linkage)


class Convention(Directive):
    """The calling convention, which is `ccc` when it is left out."""

    def read(self, reader: Reader) -> None:
        word = reader.parser.parse_optional_keyword_in(stock.LLVM_CALLING_CONVS)
        reader.set("CConv", stock.CallingConventionAttr(word or "ccc"))

    def write(self, writer: Writer) -> None:
        if (convention := writer.take("CConv").convention.data) != "ccc":
            writer.text(convention)


def _implied_type(value: Attribute | None) -> Attribute | None:
    if isinstance(value, StringAttr):
        return LLVMArrayType(len(value.data.encode()), i8)
    return LLVMArrayType(len(value.data), i8) if isinstance(value, BytesAttr) else None


class GlobalValue(Directive):
    """`(value) comdat(@table::@name) {attributes} : type`. A string needs no type."""

    def read(self, reader: Reader) -> None:
        for value in reader.parenthesized(reader.parser.parse_attribute):
            reader.set("value", value)
        for comdat in (
            reader.parenthesized(reader.parser.parse_attribute) if reader.accept("comdat") else ()
        ):
            reader.set("comdat", comdat)
        reader.entries.update(reader.parser.parse_optional_attr_dict())
        value = reader.get("value")
        type = value.get_type() if isinstance(value, TypedAttribute) else _implied_type(value)
        if reader.accept(":"):
            type = reader.parser.parse_type()
        if type is None:
            reader.parser.raise_error("expected `:` followed by global type")
        reader.set("global_type", type)
        reader.entries.setdefault("addr_space", IntegerAttr(0, i32))

    def write(self, writer: Writer) -> None:
        value, type = writer.take("value"), writer.take("global_type")
        writer.text("(")
        writer.attributes(*([] if value is None else [value]))
        writer.text(")")
        writer.dictionary()
        if _implied_type(value) != type:
            writer.text(":")
            writer.attributes(type)


@amended
class GlobalOp(stock.GlobalOp):
    """A variable or constant. Its value may be a string of any bytes, as a `BytesAttr`."""

    externally_initialized = opt_prop_def(UnitAttr)
    unnamed_addr = opt_prop_def(IntegerAttr, default_value=IntegerAttr(0, i64))
    comdat = opt_prop_def(SymbolRefAttr)
    dbg_exprs = opt_prop_def(ArrayAttr)
    visibility_ = opt_prop_def(IntegerAttr, default_value=IntegerAttr(0, i64))
    target_specific_attrs = opt_prop_def(ArrayAttr)

    assembly_format = """
        custom<Linkage>() (custom<Keyword>($visibility_, i64, _, hidden, protected)^)?
        (`thread_local` $thread_local_^)? (custom<Keyword>($unnamed_addr, i64, _,
        local_unnamed_addr, unnamed_addr)^)? (`constant` $constant^)? custom<Symbol>($sym_name)
        custom<GlobalValue>() ($body^)?
    """


class LLVMSignature(Directive):
    """`(%a: t {attributes}, ...) -> u`."""

    def read(self, reader: Reader) -> None:
        inputs, outputs, is_variadic = read_signature(reader)
        if len(outputs) > 1:
            reader.parser.raise_error("llvm.func only supports a single return type (or void)")
        reader.set(
            "function_type", LLVMFunctionType(inputs, next(iter(outputs), None), is_variadic)
        )

    def write(self, writer: Writer) -> None:
        type: LLVMFunctionType = writer.take("function_type")
        outputs = [] if isinstance(type.output, LLVMVoidType) else [type.output]
        write_signature(writer, type.inputs.data, outputs, type.is_variadic)


@amended
class FuncOp(stock.FuncOp):
    """A function, or the declaration of one."""

    alignment = opt_prop_def(IntegerAttr)
    always_inline = opt_prop_def(UnitAttr)
    comdat = opt_prop_def(SymbolRefAttr)
    convergent = opt_prop_def(UnitAttr)
    dso_local = opt_prop_def(UnitAttr)
    inline_hint = opt_prop_def(UnitAttr)
    memory_effects = opt_prop_def()
    section = opt_prop_def(StringAttr)
    unnamed_addr = opt_prop_def(IntegerAttr, default_value=IntegerAttr(0, i64))
    will_return = opt_prop_def(UnitAttr)

    assembly_format = """
        custom<Linkage>(external) (custom<Keyword>($visibility_, i64, _, hidden, protected)^)?
        (custom<Keyword>($unnamed_addr, i64, _, local_unnamed_addr, unnamed_addr)^)?
        custom<Convention>() custom<Symbol>($sym_name) custom<LLVMSignature>()
        (`comdat` `(` $comdat^ `)`)? attr-dict-with-keyword (custom<NamedBody>($body)^)?
    """


@op_definition
class GlobalCtorsOp(IRDLOperation):
    """The functions that run before the main program, lowest priority first."""

    name = "llvm.mlir.global_ctors"

    ctors = prop_def(ArrayAttr[SymbolRefAttr])
    priorities = prop_def(ArrayAttr[IntegerAttr])
    data = prop_def(ArrayAttr)

    assembly_format = """
        `ctors` `=` $ctors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict
    """

    def __init__(self, names: Sequence[str], priorities: Sequence[int]) -> None:
        super().__init__(
            properties={
                "ctors": ArrayAttr(map(SymbolRefAttr, names)),
                "priorities": ArrayAttr(IntegerAttr(priority, i32) for priority in priorities),
                "data": ArrayAttr(ZeroAttr() for _ in names),
            }
        )

    def verify_(self) -> None:
        check(
            len(self.ctors) == len(self.priorities) == len(self.data),
            "ctors, priorities, and data must have the same number of elements",
        )


@op_definition
class GlobalDtorsOp(IRDLOperation):
    """The functions that run after the main program."""

    name = "llvm.mlir.global_dtors"

    dtors = prop_def(ArrayAttr[SymbolRefAttr])
    priorities = prop_def(ArrayAttr[IntegerAttr])
    data = prop_def(ArrayAttr)

    assembly_format = """
        `dtors` `=` $dtors `,` `priorities` `=` $priorities `,` `data` `=` $data attr-dict
    """

    def verify_(self) -> None:
        check(
            len(self.dtors) == len(self.priorities) == len(self.data),
            "dtors, priorities, and data must have the same number of elements",
        )
