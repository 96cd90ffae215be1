"""The attributes of FIR."""

from enum import StrEnum, auto

from xdsl.dialects.arith import FastMathFlagsAttr
from xdsl.dialects.builtin import StringAttr, SymbolRefAttr
from xdsl.ir import (
    Attribute,
    Data,
    OpaqueSyntaxAttribute,
    ParametrizedAttribute,
    SpacedOpaqueSyntaxAttribute,
)
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer

from xcuf.dialects.support.attributes import FlagsAttr, KeywordAttr, parse_case
from xcuf.dialects.support.verbatim import VerbatimAttr

NO_FASTMATH = FastMathFlagsAttr("none")


class FortranVariableFlags(StrEnum):
    ALLOCATABLE = auto()
    ASYNCHRONOUS = auto()
    BIND_C = auto()
    CONTIGUOUS = auto()
    INTENT_IN = auto()
    INTENT_INOUT = auto()
    INTENT_OUT = auto()
    OPTIONAL = auto()
    PARAMETER = auto()
    POINTER = auto()
    TARGET = auto()
    VALUE = auto()
    VOLATILE = auto()
    HOSTASSOC = "host_assoc"
    INTERNALASSOC = "internal_assoc"
    CRAY_POINTER = auto()
    CRAY_POINTEE = auto()


@irdl_attr_definition(init=False)
class FortranVariableFlagsAttr(FlagsAttr[FortranVariableFlags]):
    """The Fortran attributes of a variable."""

    name = "fir.var_attrs"

    EMPTY = "None"


class FortranProcedureFlags(StrEnum):
    ELEMENTAL = auto()
    PURE = auto()
    NON_RECURSIVE = auto()
    SIMPLE = auto()
    BIND_C = auto()


@irdl_attr_definition(init=False)
class FortranProcedureFlagsAttr(FlagsAttr[FortranProcedureFlags]):
    """The Fortran attributes of a procedure."""

    name = "fir.proc_attrs"


class FortranInlineFlags(StrEnum):
    NO_INLINE = auto()
    ALWAYS_INLINE = auto()
    INLINE_HINT = auto()


@irdl_attr_definition(init=False)
class FortranInlineFlagsAttr(FlagsAttr[FortranInlineFlags]):
    """An inlining directive."""

    name = "fir.inline_attrs"


class PackArrayHeuristics(StrEnum):
    LOOP_ONLY = auto()


@irdl_attr_definition(init=False)
class PackArrayHeuristicsAttr(FlagsAttr[PackArrayHeuristics]):
    """When the packing of an array may be left out."""

    name = "fir.pack_array_heuristics"


class ReduceOperator(StrEnum):
    ADD = auto()
    MULTIPLY = auto()
    AND = auto()
    OR = auto()
    EQV = auto()
    NEQV = auto()
    MAX = auto()
    MIN = auto()
    IAND = auto()
    IOR = auto()
    IEOR = auto()


@irdl_attr_definition
class ReduceAttr(KeywordAttr[ReduceOperator]):
    """The operator of a reduction."""

    name = "fir.reduce_attr"


class LocationKind(StrEnum):
    BASE = auto()
    INCLUSION = auto()


@irdl_attr_definition
class LocationKindAttr(KeywordAttr[LocationKind], SpacedOpaqueSyntaxAttribute):
    """Whether a location is the source itself or an INCLUDE line."""

    name = "fir.loc_kind"

    BRACKETS = ("", "")


@irdl_attr_definition
class LocationKindArrayAttr(Data[tuple[LocationKind, ...]], OpaqueSyntaxAttribute):
    """The kind of each part of a fused location."""

    name = "fir.loc_kind_array"

    @classmethod
    def parse_parameter(cls, parser: AttrParser) -> tuple[LocationKind, ...]:
        return tuple(
            parser.parse_comma_separated_list(
                parser.Delimiter.SQUARE, lambda: parse_case(parser, LocationKind)
            )
        )

    def print_parameter(self, printer: Printer) -> None:
        printer.print_string(f"[{', '.join(self.data)}]")


class LocalitySpecifierType(StrEnum):
    LOCAL = auto()
    LOCAL_INIT = auto()


@irdl_attr_definition
class LocalitySpecifierTypeAttr(KeywordAttr[LocalitySpecifierType], SpacedOpaqueSyntaxAttribute):
    """LOCAL or LOCAL_INIT."""

    name = "fir.locality_specifier_type"

    BRACKETS = ("{type = ", "}")


@irdl_attr_definition
class UseRenameAttr(ParametrizedAttribute):
    """`local => name` in a USE statement."""

    name = "fir.use_rename"

    local_name: StringAttr
    symbol: SymbolRefAttr


@irdl_attr_definition
class OpenACCSafeTempArrayCopyAttr(ParametrizedAttribute):
    """Packing must not copy an array that is present on an OpenACC device."""

    name = "fir.acc_safe_temp_array_copy"


@irdl_attr_definition
class OpenMPSafeTempArrayCopyAttr(ParametrizedAttribute):
    """Packing must not copy an array within an OpenMP parallel region."""

    name = "fir.omp_safe_temp_array_copy"


@irdl_attr_definition
class PointAttr(ParametrizedAttribute):
    """`case (value)`."""

    name = "fir.point"


@irdl_attr_definition
class LowerAttr(ParametrizedAttribute):
    """`case (value:)`."""

    name = "fir.lower"


@irdl_attr_definition
class UpperAttr(ParametrizedAttribute):
    """`case (:value)`."""

    name = "fir.upper"


@irdl_attr_definition
class IntervalAttr(ParametrizedAttribute):
    """`case (low:high)`."""

    name = "fir.interval"


@irdl_attr_definition
class ExactTypeAttr(ParametrizedAttribute):
    """`type is (type)`."""

    name = "fir.type_is"

    type: Attribute


@irdl_attr_definition
class SubclassAttr(ParametrizedAttribute):
    """`class is (type)`."""

    name = "fir.class_is"

    type: Attribute


@irdl_attr_definition
class RealAttr(VerbatimAttr):
    """A REAL constant of a kind, in decimal or as bits."""

    name = "fir.real"
