"""Every form of `<<<...>>>` is read into the right operands, and printed as it was written."""

from hypothesis import given, settings
from hypothesis import strategies as st

from xcuf.syntax import parse, to_text

seeded = settings(derandomize=True, deadline=None, database=None)
integers = st.sampled_from(["%a", "%b", "%c"])
extents = st.lists(integers, max_size=3)
STREAM = "%s : !fir.ref<i64>"


def read(ctx, line):
    """The op, after checking that both syntaxes lead back to the same line."""
    arguments = "%a: i32, %b: i32, %c: i32, %n: index, %s: !fir.ref<i64>"
    module = parse(ctx, f"func.func @f({arguments}) {{\n{line}\nreturn\n}}", "in")
    module.verify()
    again = parse(ctx, to_text(module, generic=True, locations=False), "out")
    assert line.splitlines()[0] in to_text(again, generic=False, locations=False)
    return again.ops.first.body.block.first_op


def names(values):
    return [f"%{value.name_hint}" for value in values if value is not None]


def spell(values):
    return "*" if not values else values[0] if len(values) == 1 else f"({', '.join(values)})"


@seeded
@given(
    extents,
    extents,
    st.booleans(),
    st.integers(1, 3),
    st.lists(st.sampled_from(["add", "max", "ior"]), max_size=2),
)
def test_kernel(ctx, grid, block, has_stream, depth, operators):
    def repeated(value, type, count):
        return f"{', '.join([value] * count)} : {', '.join([type] * count)}"

    stream = f", stream = {STREAM}" if has_stream else ""
    kinds = ", ".join(f"#fir.reduce_attr<{operator}>" for operator in operators)
    reduce = (
        f" reduce({repeated('%s', '!fir.ref<i64>', len(operators))} : [{kinds}])"
        if operators
        else ""
    )
    indices = ", ".join(f"%{index} : index" for index in "ijk"[:depth])
    bounds = f"({repeated('%n', 'index', depth)})"
    op = read(
        ctx,
        f"cuf.kernel<<<{spell(grid)}, {spell(block)}{stream}>>>{reduce} ({indices})"
        f' = {bounds} to {bounds} step {bounds} {{\n"fir.end"() : () -> ()\n}} {{n = {depth}}}',
    )
    assert (names(op.grid), names(op.block), op.stream is not None) == (grid, block, has_stream)
    assert (len(op.step), op.n.value.data) == (depth, depth)
    assert [operator.data for operator in op.reduce_attrs or ()] == operators


@seeded
@given(st.lists(integers, min_size=6, max_size=7), st.booleans(), st.lists(integers, max_size=3))
def test_launch(ctx, sizes, wants_stream, arguments):
    stream = [STREAM] if wants_stream and len(sizes) == 7 else []
    types = f" : ({', '.join(['i32'] * len(arguments))})" if arguments else ""
    op = read(
        ctx, f"cuf.kernel_launch @k<<<{', '.join(sizes + stream)}>>>({', '.join(arguments)}){types}"
    )
    assert (
        names([op.grid_x, op.grid_y, op.grid_z, op.block_x, op.block_y, op.block_z, op.bytes])
        == sizes
    )
    assert (op.stream is not None, names(op.args)) == (bool(stream), arguments)
