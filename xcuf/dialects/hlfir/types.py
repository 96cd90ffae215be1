"""The type of an expression, and the families of types that HLFIR's ops take."""

from collections.abc import Sequence, Set

from xdsl.dialects.builtin import DYNAMIC_INDEX, ArrayAttr, BoolAttr, IntAttr
from xdsl.ir import Attribute, Operation, ParametrizedAttribute, TypeAttribute
from xdsl.irdl import irdl_attr_definition
from xdsl.parser import AttrParser
from xdsl.printer import Printer
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind

from xcuf.dialects.fir.queries import element_type, is_volatile, rank_of
from xcuf.dialects.fir.types import BoxCharType, CharacterType
from xcuf.dialects.support.rules import Satisfies


@irdl_attr_definition(init=False)
class ExprType(ParametrizedAttribute, TypeAttribute):
    """The value of an array, string or derived type, with no place in memory yet."""

    name = "hlfir.expr"

    shape: ArrayAttr[IntAttr]
    elementType: Attribute
    polymorphic: BoolAttr

    def __init__(
        self, element: Attribute, extents: Sequence[int | None] = (), polymorphic: bool = False
    ) -> None:
        shape = ArrayAttr(
            IntAttr(DYNAMIC_INDEX if extent is None else extent) for extent in extents
        )
        super().__init__(shape, element, BoolAttr.from_bool(polymorphic))

    @classmethod
    def parse_parameters(cls, parser: AttrParser) -> Sequence[Attribute]:
        with parser.in_angle_brackets():
            extents, element = parser.parse_ranked_shape()
            polymorphic = parser.parse_optional_punctuation("?") is not None
        return ArrayAttr(map(IntAttr, extents)), element, BoolAttr.from_bool(polymorphic)

    def print_parameters(self, printer: Printer) -> None:
        with printer.in_angle_brackets():
            printer.print_dimension_list([extent.data for extent in self.shape])
            printer.print_string("x" if self.shape else "")
            printer.print_attribute(self.elementType)
            printer.print_string("?" if self.polymorphic.value.data else "")


def entity_rank(type: Attribute) -> int | None:
    """The rank of a variable or expression, or None for an assumed rank."""
    return len(type.shape) if isinstance(type, ExprType) else rank_of(type)


def _is_character(type: Attribute) -> bool:
    element = type.elementType if isinstance(type, ExprType) else element_type(type)
    return isinstance(element, CharacterType | BoxCharType)


AnyArray = Satisfies("an array", lambda type: entity_rank(type) != 0)
AnyCharacter = Satisfies("a character entity", _is_character)


class TouchesMemory(MemoryEffect):
    """Reads the operands that are variables. A result that is an expression has a fresh buffer."""

    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        effects = {EffectInstance(MemoryEffectKind.READ)}
        if isinstance(op.results[0].type, ExprType):
            effects.add(EffectInstance(MemoryEffectKind.ALLOC, op.results[0]))
        if any(map(is_volatile, op.operand_types)):
            effects.add(EffectInstance(MemoryEffectKind.WRITE))
        return effects
