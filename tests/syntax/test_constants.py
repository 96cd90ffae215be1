"""No bit of a constant changes between text and IR."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from xdsl.dialects.builtin import f80, f128

from xcuf.syntax import floats, parse, to_text

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
WIDTHS = {"f16": 16, "bf16": 16, "f32": 32, "f64": 64}


def bit_patterns(width):
    """Any pattern, with zeros, infinities and NaNs of both signs made likely."""
    exponents = st.sampled_from([0, 0x7C << width - 8, 0x7F8 << width - 12, 0x7FF << width - 12])
    special = st.builds(
        lambda sign, exponent, low: sign << width - 1 | exponent | low,
        st.integers(0, 1),
        exponents,
        st.integers(0, 3),
    )
    return special | st.integers(0, 2**width - 1)


def reread(ctx, text):
    """The first op of a text that was read, printed and read again."""
    return parse(
        ctx, to_text(parse(ctx, text, "in"), generic=False, locations=False), "out"
    ).ops.first


@pytest.mark.parametrize("type", WIDTHS)
@seeded
@given(data=st.data())
def test_scalar_float(ctx, type, data):
    bits = data.draw(bit_patterns(WIDTHS[type]))
    value = reread(ctx, f"%x = arith.constant {bits:#x} : {type}").value
    assert floats.to_bits(value.value.data, value.type) == bits


@pytest.mark.parametrize("type", WIDTHS)
@seeded
@given(data=st.data())
def test_dense_floats(ctx, type, data):
    elements = data.draw(st.lists(bit_patterns(WIDTHS[type]), min_size=1, max_size=6))
    literal = ", ".join(map(hex, elements))
    op = reread(ctx, f"%x = arith.constant dense<[{literal}]> : tensor<{len(elements)}x{type}>")
    assert op.value.data.data == b"".join(e.to_bytes(WIDTHS[type] // 8, "little") for e in elements)


@seeded
@given(st.lists(st.integers(-(2**31), 2**31 - 1), min_size=1, max_size=4), st.sampled_from([1, 60]))
def test_dense_integers(ctx, elements, repeats):
    rows = [elements] * repeats
    op = reread(ctx, f"%x = arith.constant dense<{rows}> : tensor<{repeats}x{len(elements)}xi32>")
    assert list(op.value.get_values()) == elements * repeats


@seeded
@given(st.binary(max_size=12) | st.text(max_size=12).map(str.encode))
def test_string(ctx, data):
    literal = "".join(f"\\{byte:02X}" for byte in data)
    assert (
        reread(ctx, f'%s = fir.string_lit "{literal}"({len(data)}) : !fir.char<1,{len(data)}>').data
        == data
    )


def test_wide_characters(ctx):
    op = reread(ctx, "%s = fir.string_lit dense<[937, 97]> : vector<2xi32>(2) : !fir.char<4,2>")
    assert op.data == "Ωa".encode("utf-32-le")


def test_packed_booleans(ctx):
    op = reread(ctx, '%x = arith.constant dense<"0x0501"> : tensor<9xi1>')
    assert [bool(bit) for bit in op.value.get_values()] == [i in (0, 2, 8) for i in range(9)]


@pytest.mark.parametrize(
    ("type", "fraction_bits", "stored_bits"), [(f80, 63, 64), (f128, 112, 112)]
)
@seeded
@given(digits=st.integers(1, 10**36), power=st.integers(-4990, 4890))
def test_wide_decimal_is_rounded_to_nearest(type, fraction_bits, stored_bits, digits, power):
    bits = floats.wide_bits(f"{digits}.0e{power}", type)
    biased, fraction = bits >> stored_bits, bits % 2**fraction_bits
    step = Fraction(2) ** (max(biased, 1) - 16383 - fraction_bits)
    value = (fraction + (biased > 0) * 2**fraction_bits) * step
    assert abs(value - digits * Fraction(10) ** power) <= step / 2


def test_wide_zero_keeps_its_sign():
    assert floats.wide_bits("0.0", f128) == 0
    assert floats.wide_bits("-0.000000e+00", f80) == 1 << 79
