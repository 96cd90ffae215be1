"""`dense<...>` constants, taken between text and bytes with no change to any element."""

import math
import re
from collections.abc import Sequence
from typing import cast

from xdsl.dialects.builtin import (
    AnyDenseElement,
    AnyFloat,
    ComplexType,
    ContainerType,
    DenseIntOrFPElementsAttr,
    IndexType,
    IntegerType,
    Signedness,
    StringAttr,
    f80,
    f128,
    i1,
)
from xdsl.ir import Attribute
from xdsl.printer import Printer

from xcuf.dialects.support.verbatim import WideConstantAttr
from xcuf.syntax import floats
from xcuf.syntax.limits import LARGEST_CONSTANT

Scalar = AnyFloat | IntegerType | IndexType

_TOKEN = re.compile(r"-?\s*[\w.]+(?:(?<=[eE])[+-]\d+)?|\S")
_DECIMAL = re.compile(r"(?:-\s*)?\d+\.\d*(?:[eE][+-]?\d+)?")
_LONGEST_LIST = 100
"""Longer constants are printed as one hexadecimal string, as MLIR does."""


def _scalar(element: AnyDenseElement) -> Scalar:
    return element.element_type if isinstance(element, ComplexType) else element


def is_wide(element: Attribute) -> bool:
    """Whether xDSL has no exact way to store numbers of this type."""
    if isinstance(element, ComplexType):
        return is_wide(element.parameters[0])
    return element in (f80, f128) or (isinstance(element, IntegerType) and element.bitwidth > 64)


def as_bits(constant: WideConstantAttr) -> WideConstantAttr:
    """
    The constant with each decimal float written as bits.

    MLIR prints all the digits of an f80 or f128, but reads them back through a double.
    """
    type = constant.type
    while isinstance(type, ContainerType):
        type = cast(ContainerType[Attribute], type).get_element_type()
    literal = _DECIMAL.sub(lambda m: hex(floats.wide_bits(m[0], type)), constant.literal.data)
    return WideConstantAttr(StringAttr(literal), constant.type)


def _encode_scalar(token: str, type: Scalar) -> bytes:
    token = "".join(token.split())
    size = type.compile_time_size
    if isinstance(type, IntegerType | IndexType):
        if token in ("true", "false") and type != i1:
            raise ValueError("Boolean values are only allowed for i1 types")
        if not re.fullmatch(r"true|false|-?(\d+|0x[\da-fA-F]+)", token):
            raise ValueError("Expected integer value")
        value = int(token == "true") if token.isalpha() else int(token, 16 if "x" in token else 10)
        if isinstance(type, IndexType):
            return type.pack((value,))
        if value < 0 and type.signedness.data is Signedness.UNSIGNED:
            raise ValueError("Expected non-negative integer values")
        return type.pack((type.get_normalized_value(value),))
    if not token.startswith("0x"):
        return type.pack((float(token),))
    if int(token, 16).bit_length() > type.bitwidth:
        raise ValueError("Hexadecimal float constant out of range for type")
    return int(token, 16).to_bytes(size, "little")


class _Literal:
    """A nested list of numbers, read into its shape and its scalars in order."""

    def __init__(self, text: str, is_complex: bool) -> None:
        self.tokens = ["", *reversed(_TOKEN.findall(text))]
        self.is_complex = is_complex
        self.scalars: list[str] = []
        self.shape = self._item()
        self._expect("")

    def _expect(self, token: str) -> None:
        if not self.tokens or self.tokens.pop() != token:
            raise ValueError(f"Expected '{token or '>'}' in dense literal")

    def _item(self) -> list[int]:
        if self.tokens[-1] == "[":
            return self._list()
        for before in "(," if self.is_complex else [""]:
            if before:
                self._expect(before)
            self.scalars.append(self.tokens.pop())
        if self.is_complex:
            self._expect(")")
        return []

    def _list(self) -> list[int]:
        self._expect("[")
        shapes: list[list[int]] = []
        while self.tokens and self.tokens[-1] != "]":
            if shapes:
                self._expect(",")
            shapes.append(self._item())
        self._expect("]")
        if any(shape != shapes[0] for shape in shapes):
            raise ValueError("Tensor literal has inconsistent ranks between elements")
        return [len(shapes), *(shapes[0] if shapes else ())]


def encode(text: str, element: AnyDenseElement, shape: Sequence[int]) -> bytes:
    """The bytes of the literal between the angle brackets. Raises ValueError if it is wrong."""
    count, size = math.prod(shape), element.compile_time_size
    if count * size > LARGEST_CONSTANT:
        raise ValueError("the constant is larger than 2 GiB")
    text = text.strip()
    if text.startswith('"'):
        data = bytes.fromhex(text[3:-1])
        if element == i1 and len(data) == (count + 7) // 8 != count:
            return b"".join(i1.pack((-(data[i // 8] >> i % 8 & 1),)) for i in range(count))
    elif text:
        literal = _Literal(text, isinstance(element, ComplexType))
        if literal.shape and literal.shape != list(shape):
            raise ValueError(
                f"Shape mismatch in dense literal. Expected {list(shape)} "
                f"shape from the type, but got {literal.shape} shape."
            )
        data = b"".join(_encode_scalar(token, _scalar(element)) for token in literal.scalars)
    else:
        data = b""
    if len(data) not in (size, size * count):
        raise ValueError(
            f"Shape mismatch in dense literal. Expected {count} "
            f"elements from the type, but got {len(data) // size} elements."
        )
    return data * count if len(data) == size else data


def print_dense(printer: Printer, attribute: DenseIntOrFPElementsAttr) -> None:
    element, data = attribute.get_element_type(), attribute.data.data
    scalar = _scalar(element)

    def print_scalar(raw: bytes) -> None:
        if isinstance(scalar, IntegerType | IndexType):
            printer.print_int(scalar.unpack(raw, 1)[0], scalar)
        else:
            printer.print_float(floats.from_bits(int.from_bytes(raw, "little"), scalar), scalar)

    def print_parts(raw: bytes, shape: Sequence[int]) -> None:
        if not shape and scalar is element:
            return print_scalar(raw)
        step = len(raw) // (shape[0] if shape else 2)
        parts = (raw[at : at + step] for at in range(0, len(raw), step))
        if not shape:
            with printer.in_parens():
                return printer.print_list(parts, print_scalar, ",")
        with printer.in_square_brackets():
            printer.print_list(parts, lambda part: print_parts(part, shape[1:]))

    first, count = data[: element.compile_time_size], len(attribute)
    printer.print_string("dense<")
    if data and data == first * count:
        print_parts(first, ())
    elif count > _LONGEST_LIST and element != i1:
        printer.print_string(f'"0x{data.hex().upper()}"')
    elif data:
        print_parts(data, attribute.get_shape() if attribute.shape_is_complete else (count,))
    printer.print_string("> : ")
    printer.print_attribute(attribute.type)
