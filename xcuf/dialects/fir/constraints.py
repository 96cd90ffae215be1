"""The families of types that FIR's ops take."""

from xdsl.dialects.builtin import FunctionType, IndexType, IntegerType

from xcuf.dialects.fir.types import (
    BoxCharType,
    BoxProcType,
    BoxType,
    ClassType,
    FieldType,
    HeapType,
    IntType,
    LenType,
    LLVMPointerType,
    PointerType,
    ReferenceType,
    ShapeShiftType,
    ShapeType,
    ShiftType,
    UnsignedType,
    VectorType,
)
from xcuf.dialects.support.rules import one_of

_ADDRESSES = (ReferenceType, HeapType, PointerType, LLVMPointerType)
_BOXES = (BoxType, ClassType)
_BOX_LIKE = (*_BOXES, BoxCharType, BoxProcType)
_INTEGERS = (IntegerType, IndexType, IntType, UnsignedType)

AnyInteger = one_of("an integer", *_INTEGERS)
AnyCoordinate = one_of("an integer, field or length parameter", *_INTEGERS, FieldType, LenType)
AnyReference = one_of("a reference", *_ADDRESSES)
AnyCodeOrData = one_of("a reference or function", *_ADDRESSES, FunctionType)
AnyBox = one_of("a box or class", *_BOXES)
AnyBoxLike = one_of("a box, class, boxchar or boxproc", *_BOX_LIKE)
AnyRefOrBox = one_of("a reference or box", *_ADDRESSES, *_BOXES)
AnyRefOrBoxLike = one_of("a reference, box or function", *_ADDRESSES, *_BOX_LIKE, FunctionType)
AnyVariable = one_of("a Fortran variable", *_ADDRESSES, *_BOX_LIKE, VectorType)
AnyShape = one_of("a shape or shapeshift", ShapeType, ShapeShiftType)
AnyShapeOrShift = one_of("a shape, shapeshift or shift", ShapeType, ShapeShiftType, ShiftType)
