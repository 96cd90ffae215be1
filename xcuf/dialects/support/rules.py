"""Constraints, checks and traits that several dialects use."""

from collections.abc import Callable, Mapping, Set
from dataclasses import dataclass

from typing_extensions import TypeVar
from xdsl.dialects.builtin import (
    ArrayAttr,
    DictionaryAttr,
    IndexType,
    IntegerAttr,
    IntegerType,
    Signedness,
    UnitAttr,
)
from xdsl.ir import Attribute, Operation
from xdsl.irdl import AttrConstraint, IntConstraint, VerificationContext, base
from xdsl.traits import EffectInstance, MemoryEffect, MemoryEffectKind
from xdsl.utils.exceptions import VerifyException

ui32 = IntegerType(32, Signedness.UNSIGNED)
ui64 = IntegerType(64, Signedness.UNSIGNED)
IntOrIndex = base(IntegerType) | base(IndexType)
Dictionaries = ArrayAttr[DictionaryAttr]


def check(condition: object, message: str) -> None:
    if not condition:
        raise VerifyException(message)


def unit(present: bool) -> UnitAttr | None:
    return UnitAttr() if present else None


def integer(attribute: IntegerAttr | None, default: int = 0) -> int:
    return default if attribute is None else attribute.value.data


@dataclass(frozen=True)
class Satisfies(AttrConstraint[Attribute]):
    """A constraint given by a predicate."""

    description: str
    predicate: Callable[[Attribute], bool]

    def verify(self, attr: Attribute, constraint_context: VerificationContext) -> None:
        if not self.predicate(attr):
            raise VerifyException(f"expected {self.description}, but got {attr}")

    def mapping_type_vars(
        self, type_var_mapping: Mapping[TypeVar, AttrConstraint | IntConstraint]
    ) -> AttrConstraint[Attribute]:
        return self


def one_of(description: str, *kinds: type[Attribute]) -> Satisfies:
    return Satisfies(description, lambda attribute: isinstance(attribute, kinds))


def enum_case(count: int) -> Satisfies:
    """An enum that MLIR stores as a plain integer."""
    return Satisfies(
        f"an integer below {count}",
        lambda attr: isinstance(attr, IntegerAttr) and 0 <= attr.value.data < count,
    )


class AllocatesResult(MemoryEffect):
    """The first result is fresh: two such ops are never merged, and an unused one may go."""

    @classmethod
    def get_effects(cls, op: Operation) -> Set[EffectInstance]:
        return {EffectInstance(MemoryEffectKind.ALLOC, op.results[0])}
