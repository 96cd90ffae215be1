"""Floats as bit patterns. Python's conversions would change the payload of a NaN."""

import math
import struct
from fractions import Fraction

from xdsl.dialects.builtin import AnyFloat, FloatAttr, FloatData, bf16, f16, f32, f64, f80
from xdsl.ir import Attribute

_FRACTION_BITS: dict[Attribute, int] = {bf16: 7, f16: 10, f32: 23, f64: 52}


def _exponent_mask(type: AnyFloat) -> int:
    return (1 << type.bitwidth - 1) - (1 << _FRACTION_BITS[type])


def from_bits(bits: int, type: AnyFloat) -> float:
    if type not in _FRACTION_BITS or ~bits & _exponent_mask(type):
        return type.unpack(bits.to_bytes(type.compile_time_size, "little"), 1)[0]
    width = _FRACTION_BITS[type]
    sign, fraction = bits >> type.bitwidth - 1, bits % (1 << width)
    wide = sign << 63 | _exponent_mask(f64) | fraction << 52 - width
    return struct.unpack("<d", wide.to_bytes(8, "little"))[0]


def to_bits(value: float, type: AnyFloat) -> int:
    if type in _FRACTION_BITS and math.isnan(value):
        wide = int.from_bytes(struct.pack("<d", value), "little")
        if fraction := wide % (1 << 52) >> 52 - _FRACTION_BITS[type]:
            return wide >> 63 << type.bitwidth - 1 | _exponent_mask(type) | fraction
    return int.from_bytes(type.pack((value,)), "little")


def attribute_from_bits(bits: int, type: AnyFloat) -> FloatAttr:
    return FloatAttr.new([FloatData(from_bits(bits, type)), type])


def wide_bits(decimal: str, type: Attribute) -> int:
    """The f80 or f128 that is nearest to a decimal number."""
    is_extended = type == f80
    precision, lowest = 64 if is_extended else 113, -16382
    value = Fraction(decimal.lstrip("- "))
    exponent = value.numerator.bit_length() - value.denominator.bit_length()
    if value < Fraction(2) ** exponent:
        exponent -= 1
    exponent = max(exponent, lowest) if value else lowest
    significand = round(value / Fraction(2) ** (exponent - precision + 1))
    # A leading bit of the significand adds one to the biased exponent.
    bits = min((exponent - lowest << precision - 1) + significand, 0x7FFF << precision - 1)
    if is_extended:
        biased, fraction = divmod(bits, 1 << 63)
        bits = biased << 64 | (biased > 0) << 63 | fraction
    return decimal.startswith("-") << (79 if is_extended else 127) | bits
