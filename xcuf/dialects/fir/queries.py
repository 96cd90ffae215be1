"""Questions about FIR types."""

from typing import TypeGuard, cast

from xdsl.dialects.builtin import AnyFloat, ComplexType, IndexType, IntegerType
from xdsl.ir import Attribute, SSAValue

from xcuf.dialects.fir.types import (
    BoxType,
    ClassType,
    HeapType,
    IntType,
    LLVMPointerType,
    LogicalType,
    PointerType,
    ReferenceType,
    SequenceType,
    ShapeType,
    UnsignedType,
    VectorType,
)


def is_reference(
    type: Attribute,
) -> TypeGuard[ReferenceType | HeapType | PointerType | LLVMPointerType]:
    return isinstance(type, ReferenceType | HeapType | PointerType | LLVMPointerType)


def is_box(type: Attribute) -> TypeGuard[BoxType | ClassType]:
    return isinstance(type, BoxType | ClassType)


def is_trivial(type: Attribute) -> bool:
    """Whether this is a number or a logical, which are handled as values."""
    return isinstance(
        type,
        IntegerType
        | IndexType
        | AnyFloat
        | ComplexType
        | LogicalType
        | IntType
        | UnsignedType
        | VectorType,
    )


def is_volatile(type: Attribute) -> bool:
    return isinstance(type, ReferenceType | BoxType | ClassType) and bool(
        type.is_volatile.value.data
    )


def dereference(type: Attribute) -> Attribute:
    """What an address points to. Any other type is returned as it is."""
    return type.type if is_reference(type) else type


def entity_type(type: Attribute) -> Attribute:
    """The array or scalar behind any number of addresses and descriptors."""
    while is_reference(type) or is_box(type):
        type = type.type
    return type


def element_type(type: Attribute) -> Attribute:
    """The scalar behind addresses, descriptors and an array."""
    type = entity_type(type)
    return type.type if isinstance(type, SequenceType) else type


def rank_of(type: Attribute) -> int | None:
    """The rank of the entity, or None for an assumed rank."""
    type = entity_type(type)
    return (len(type.shape) or None) if isinstance(type, SequenceType) else 0


def shape_rank(shape: SSAValue) -> int:
    """The rank of a shape, shift or slice."""
    return cast(ShapeType, shape.type).rank
