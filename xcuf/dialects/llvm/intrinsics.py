"""The intrinsics that flang emits and xDSL's `llvm` lacks."""

from abc import ABC
from typing import ClassVar

from xdsl.dialects.builtin import ArrayAttr, BoolAttr, IntegerAttr, IntegerType, i8
from xdsl.dialects.llvm import FastMathAttr, LLVMPointerType
from xdsl.ir import SSAValue
from xdsl.irdl import (
    IRDLOperation,
    operand_def,
    opt_prop_def,
    prop_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import MemoryReadEffect, MemoryWriteEffect, Pure, SameOperandsAndResultType

from xcuf.dialects.support.definition import Value, op_definition
from xcuf.dialects.support.rules import Dictionaries, check


class _IntrinsicOp(IRDLOperation, ABC):
    """A pure function whose operands and result have one type."""

    args = var_operand_def()
    res = result_def()

    traits = traits_def(Pure(), SameOperandsAndResultType())
    assembly_format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"

    ARITY: ClassVar[int] = 1

    def __init__(self, *args: Value) -> None:
        super().__init__(operands=[args], result_types=[SSAValue.get(args[0]).type])

    def verify_(self) -> None:
        check(len(self.args) == self.ARITY, f"expected {self.ARITY} operand(s)")


class _FloatIntrinsicOp(_IntrinsicOp, ABC):
    fastmathFlags = prop_def(FastMathAttr, default_value=FastMathAttr(None))


@op_definition
class RoundOp(_FloatIntrinsicOp):
    """Rounds to the nearest integer, and halves away from zero."""

    name = "llvm.intr.round"


@op_definition
class RoundEvenOp(_FloatIntrinsicOp):
    """Rounds to the nearest integer, and halves to even."""

    name = "llvm.intr.roundeven"


@op_definition
class FTruncOp(_FloatIntrinsicOp):
    """Rounds toward zero."""

    name = "llvm.intr.trunc"


@op_definition
class NearbyintOp(_FloatIntrinsicOp):
    """Rounds in the current mode."""

    name = "llvm.intr.nearbyint"


@op_definition
class RintOp(_FloatIntrinsicOp):
    """Rounds in the current mode, and may signal that it was inexact."""

    name = "llvm.intr.rint"


@op_definition
class CtPopOp(_IntrinsicOp):
    """The number of bits that are set."""

    name = "llvm.intr.ctpop"


@op_definition
class BitReverseOp(_IntrinsicOp):
    """Reverses the bits."""

    name = "llvm.intr.bitreverse"


@op_definition
class ByteSwapOp(_IntrinsicOp):
    """Reverses the bytes."""

    name = "llvm.intr.bswap"


@op_definition
class SMaxOp(_IntrinsicOp):
    """The larger signed integer."""

    name = "llvm.intr.smax"

    ARITY: ClassVar[int] = 2


@op_definition
class SMinOp(_IntrinsicOp):
    """The smaller signed integer."""

    name = "llvm.intr.smin"

    ARITY: ClassVar[int] = 2


@op_definition
class UMaxOp(_IntrinsicOp):
    """The larger unsigned integer."""

    name = "llvm.intr.umax"

    ARITY: ClassVar[int] = 2


@op_definition
class UMinOp(_IntrinsicOp):
    """The smaller unsigned integer."""

    name = "llvm.intr.umin"

    ARITY: ClassVar[int] = 2


@op_definition
class FshlOp(_IntrinsicOp):
    """Funnel shift to the left."""

    name = "llvm.intr.fshl"

    ARITY: ClassVar[int] = 3


@op_definition
class FshrOp(_IntrinsicOp):
    """Funnel shift to the right."""

    name = "llvm.intr.fshr"

    ARITY: ClassVar[int] = 3


@op_definition
class IsFPClassOp(IRDLOperation):
    """Whether a number is in one of the classes that the bits name."""

    name = "llvm.intr.is.fpclass"

    arg = operand_def()
    bit = prop_def(IntegerAttr)
    res = result_def()

    traits = traits_def(Pure())


@op_definition
class LroundOp(IRDLOperation):
    """Rounds to an integer type, and halves away from zero."""

    name = "llvm.intr.lround"

    val = operand_def()
    res = result_def()

    traits = traits_def(Pure())
    assembly_format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"


@op_definition
class LlroundOp(IRDLOperation):
    """Rounds to a 64-bit integer, and halves away from zero."""

    name = "llvm.intr.llround"

    val = operand_def()
    res = result_def()

    traits = traits_def(Pure())
    assembly_format = "`(` operands `)` attr-dict `:` functional-type(operands, results)"


@op_definition
class TrapOp(IRDLOperation):
    """Stops the program."""

    name = "llvm.intr.trap"

    assembly_format = "attr-dict"


@op_definition
class LifetimeStartOp(IRDLOperation):
    """The start of the life of a stack slot."""

    name = "llvm.intr.lifetime.start"

    ptr = operand_def(LLVMPointerType)

    assembly_format = "$ptr attr-dict `:` type($ptr)"


@op_definition
class LifetimeEndOp(IRDLOperation):
    """The end of the life of a stack slot."""

    name = "llvm.intr.lifetime.end"

    ptr = operand_def(LLVMPointerType)

    assembly_format = "$ptr attr-dict `:` type($ptr)"


class _BlockOp(IRDLOperation, ABC):
    """An access to `len` bytes."""

    is_volatile = prop_def(BoolAttr, prop_name="isVolatile")
    arg_attrs = opt_prop_def(Dictionaries)
    tbaa = opt_prop_def(ArrayAttr)
    access_groups = opt_prop_def(ArrayAttr)

    traits = traits_def(MemoryReadEffect(), MemoryWriteEffect())

    def __init__(self, dst: Value, source: Value, len: Value, is_volatile: bool = False) -> None:
        super().__init__(
            operands=[dst, source, len], properties={"isVolatile": BoolAttr.from_bool(is_volatile)}
        )


class _CopyOp(_BlockOp, ABC):
    dst = operand_def(LLVMPointerType)
    src = operand_def(LLVMPointerType)
    len = operand_def(IntegerType)


@op_definition
class MemcpyOp(_CopyOp):
    """Copies bytes that do not overlap."""

    name = "llvm.intr.memcpy"


@op_definition
class MemmoveOp(_CopyOp):
    """Copies bytes that may overlap."""

    name = "llvm.intr.memmove"


@op_definition
class MemsetOp(_BlockOp):
    """Fills bytes with one value."""

    name = "llvm.intr.memset"

    dst = operand_def(LLVMPointerType)
    val = operand_def(i8)
    len = operand_def(IntegerType)
