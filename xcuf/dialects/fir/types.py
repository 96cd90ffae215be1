"""The types of FIR, other than derived types."""

from collections.abc import Sequence
from dataclasses import dataclass

from xdsl.dialects.builtin import (
    DYNAMIC_INDEX,
    AffineMapAttr,
    ArrayAttr,
    BoolAttr,
    IntAttr,
    NoneAttr,
)
from xdsl.ir import Attribute, Data, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer


@dataclass(frozen=True, init=False)
class _Wrapper(ParametrizedAttribute, TypeAttribute):
    """`<type>`."""

    type: Attribute

    def __init__(self, type: Attribute) -> None:
        super().__init__(type)

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            return (parser.parse_type(),)


@dataclass(frozen=True, init=False)
class _MaybeVolatile(ParametrizedAttribute, TypeAttribute):
    """`<type>` or `<type, volatile>`."""

    type: Attribute
    is_volatile: BoolAttr

    def __init__(self, type: Attribute, is_volatile: bool | BoolAttr = False) -> None:
        super().__init__(
            type, _BOOLS[is_volatile] if isinstance(is_volatile, bool) else is_volatile
        )

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            type = parser.parse_type()
            if is_volatile := parser.parse_optional_punctuation(",") is not None:
                parser.parse_keyword("volatile")
        return type, _BOOLS[is_volatile]

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_attribute(self.type)
            if self.is_volatile.value.data:
                printer.print_string(", volatile")


_BOOLS = (BoolAttr.from_bool(False), BoolAttr.from_bool(True))


class _Numbered(Data[int], TypeAttribute):
    """`<4>`."""

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> int:
        with parser.in_angle_brackets():
            return parser.parse_integer(allow_boolean=False, allow_negative=False)

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"<{self.data}>")


class _Kinded(_Numbered):
    @property
    def kind(self) -> int:
        return self.data


class _Ranked(_Numbered):
    @property
    def rank(self) -> int:
        return self.data


def _number(value: int | None) -> IntAttr:
    return IntAttr(DYNAMIC_INDEX if value is None else value)


def _known(value: IntAttr) -> int | None:
    return None if value.data == DYNAMIC_INDEX else value.data


@irdl_attr_definition(init=False)
class ReferenceType(_MaybeVolatile):
    """The address of a variable."""

    name = "fir.ref"


@irdl_attr_definition(init=False)
class BoxType(_MaybeVolatile):
    """A descriptor."""

    name = "fir.box"


@irdl_attr_definition(init=False)
class ClassType(_MaybeVolatile):
    """The descriptor of a polymorphic entity."""

    name = "fir.class"


@irdl_attr_definition(init=False)
class HeapType(_Wrapper):
    """The address of an ALLOCATABLE."""

    name = "fir.heap"


@irdl_attr_definition(init=False)
class PointerType(_Wrapper):
    """The address of the target of a POINTER."""

    name = "fir.ptr"


@irdl_attr_definition(init=False)
class LLVMPointerType(_Wrapper):
    """An address that, unlike `!fir.ref`, may be that of another address."""

    name = "fir.llvm_ptr"


@irdl_attr_definition(init=False)
class BoxProcType(_Wrapper):
    """A procedure, with the host context of an internal one."""

    name = "fir.boxproc"


@irdl_attr_definition(init=False)
class TypeDescType(_Wrapper):
    """The run-time description of a type."""

    name = "fir.tdesc"


@irdl_attr_definition
class LogicalType(_Kinded):
    """LOGICAL of a kind."""

    name = "fir.logical"


@irdl_attr_definition
class IntType(_Kinded):
    """INTEGER of a kind."""

    name = "fir.int"


@irdl_attr_definition
class UnsignedType(_Kinded):
    """UNSIGNED of a kind."""

    name = "fir.unsigned"


@irdl_attr_definition
class BoxCharType(_Kinded):
    """The address and length of a CHARACTER entity of a kind."""

    name = "fir.boxchar"


@irdl_attr_definition
class ShapeType(_Ranked):
    """The extents of an array."""

    name = "fir.shape"


@irdl_attr_definition
class ShapeShiftType(_Ranked):
    """The lower bounds and extents of an array."""

    name = "fir.shapeshift"


@irdl_attr_definition
class ShiftType(_Ranked):
    """The lower bounds of an array."""

    name = "fir.shift"


@irdl_attr_definition
class SliceType(_Ranked):
    """A section of an array."""

    name = "fir.slice"


@irdl_attr_definition
class DummyScopeType(ParametrizedAttribute, TypeAttribute):
    """One call of a procedure, whose dummy arguments do not alias each other."""

    name = "fir.dscope"


@irdl_attr_definition
class FieldType(ParametrizedAttribute, TypeAttribute):
    """A component of a derived type."""

    name = "fir.field"


@irdl_attr_definition
class LenType(ParametrizedAttribute, TypeAttribute):
    """A length parameter of a derived type."""

    name = "fir.len"


@irdl_attr_definition
class VoidType(ParametrizedAttribute, TypeAttribute):
    """No value."""

    name = "fir.void"


@irdl_attr_definition(init=False)
class CharacterType(ParametrizedAttribute, TypeAttribute):
    """CHARACTER of a kind and a length, which is None where it is not a constant."""

    name = "fir.char"

    kind_attr: IntAttr
    length_attr: IntAttr

    def __init__(self, kind: int, length: int | None = 1) -> None:
        super().__init__(IntAttr(kind), _number(length))

    @property
    def kind(self) -> int:
        return self.kind_attr.data

    @property
    def length(self) -> int | None:
        return _known(self.length_attr)

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            kind = parser.parse_integer()
            length = parser.parse_shape_dimension() if parser.parse_optional_punctuation(",") else 1
        return IntAttr(kind), IntAttr(length)

    def print_parameters(self, printer: Printer) -> None:
        length = "" if self.length == 1 else ",?" if self.length is None else f",{self.length}"
        printer.print_string(f"<{self.kind}{length}>")


@irdl_attr_definition(init=False)
class SequenceType(ParametrizedAttribute, TypeAttribute):
    """An array in column-major order. An unknown extent is None; an assumed rank has no extents."""

    name = "fir.array"

    shape: ArrayAttr[IntAttr]
    type: Attribute
    layout: AffineMapAttr | NoneAttr

    def __init__(self, element: Attribute, extents: Sequence[int | None] | None) -> None:
        super().__init__(ArrayAttr(map(_number, extents or ())), element, NoneAttr())

    @property
    def extents(self) -> tuple[int | None, ...] | None:
        return tuple(map(_known, self.shape)) or None

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            if parser.parse_optional_punctuation("*") is not None:
                parser.parse_punctuation(":")
                extents, element = list[int](), parser.parse_type()
            else:
                extents, element = parser.parse_ranked_shape()
            layout = (
                parser.parse_attribute() if parser.parse_optional_punctuation(",") else NoneAttr()
            )
        return ArrayAttr(map(IntAttr, extents)), element, layout

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_dimension_list([extent.data for extent in self.shape])
            printer.print_string("x" if self.shape else "*:")
            printer.print_attribute(self.type)
            if not isinstance(self.layout, NoneAttr):
                printer.print_string(", ")
                printer.print_attribute(self.layout)


@irdl_attr_definition
class VectorType(ParametrizedAttribute, TypeAttribute):
    """A PowerPC vector."""

    name = "fir.vector"

    length: IntAttr
    type: Attribute

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            length = parser.parse_integer()
            parser.parse_punctuation(":")
            return IntAttr(length), parser.parse_type()

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_string(f"{self.length.data}:")
            printer.print_attribute(self.type)
