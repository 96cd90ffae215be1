"""Structured control flow."""

from collections.abc import Sequence

from xdsl.dialects.builtin import I32, ArrayAttr, DenseArrayBase, IndexType, UnitAttr, i1
from xdsl.ir import Attribute, IsTerminator, Operation, SSAValue
from xdsl.irdl import (
    IRDLOperation,
    lazy_traits_def,
    operand_def,
    opt_prop_def,
    region_def,
    traits_def,
    var_operand_def,
    var_result_def,
)
from xdsl.parser import Parser
from xdsl.traits import HasParent, Pure, RecursiveMemoryEffect, SingleBlockImplicitTerminator

from xcuf.dialects.support.definition import SEGMENTS, Value, op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check
from xcuf.dialects.support.writer import Writer


@op_definition
class ResultOp(IRDLOperation):
    """Ends a region of a loop or conditional with the values that it yields."""

    name = "fir.result"

    _results = var_operand_def()

    traits = lazy_traits_def(
        lambda: (Pure(), IsTerminator(), HasParent(IfOp, DoLoopOp, IterateWhileOp))
    )
    assembly_format = "($_results^ `:` type($_results))? attr-dict"

    def __init__(self, *values: Value) -> None:
        super().__init__(operands=[values])

    def verify_(self) -> None:
        if (parent := self.parent_op()) is not None:
            check(
                len(parent.results) == len(self.operands), "parent of result must have same arity"
            )
            check(
                parent.result_types == self.operand_types,
                "types mismatch between result op and its parent",
            )


class ResultTypes(Directive):
    """`(t, u)`, after an arrow."""

    def read(self, reader: Reader) -> None:
        reader.types[self.fields[0]] = reader.result_types()

    def write(self, writer: Writer) -> None:
        _write_list(writer, writer.op.result_types)


def _write_list(writer: Writer, types: Sequence[Attribute]) -> None:
    writer.text("(")
    writer.attributes(*types)
    writer.text(")")


@op_definition
class IfOp(IRDLOperation):
    """Runs one of two regions. The second may be empty if there are no results."""

    name = "fir.if"

    condition = operand_def(i1)
    region_weights = opt_prop_def(DenseArrayBase[I32])
    output = var_result_def()
    then_region = region_def("single_block")
    else_region = region_def()

    traits = traits_def(RecursiveMemoryEffect(), SingleBlockImplicitTerminator(ResultOp))
    assembly_format = """
        $condition (`weights` `(` custom<Integers>($region_weights, i32)^ `)`)? (`->`
        custom<ResultTypes>($output)^)? $then_region (`else` $else_region^)? attr-dict
    """

    def verify_(self) -> None:
        check(
            not self.output or self.else_region.blocks, "must have an else block if defining values"
        )


_BOUNDS = (("=", "lowerBound"), ("to", "upperBound"), ("step", "step"))


def _read_range(reader: Reader) -> None:
    reader.bind([reader.untyped_argument()], [IndexType()])
    for keyword, field in _BOUNDS:
        reader.expect(keyword)
        reader.operand(field)


def _write_range(writer: Writer) -> None:
    writer.values(writer.entry_arguments("region")[0])
    for keyword, field in _BOUNDS:
        writer.text(keyword)
        writer.values(writer.take(field))


def _read_carried(reader: Reader, implied: Sequence[Attribute]) -> None:
    """`iter_args(%a = %init) -> (types)`. Without a final index, `implied` precedes the types."""

    def assignment() -> Parser.UnresolvedArgument:
        name = reader.untyped_argument()
        reader.expect("=")
        reader.operand("initArgs")
        return name

    names = reader.parenthesized(assignment) if reader.accept("iter_args") else []
    types = reader.result_types() if reader.accept("->") else []
    if len(types) == len(names) + len(implied) + 1:
        reader.set("finalValue", UnitAttr())
    elif len(types) == len(names):
        types = [*implied, *types]
    else:
        reader.parser.raise_error("mismatch in number of loop-carried values and defined values")
    reader.types["_results"] = types
    reader.types["initArgs"] = types[len(types) - len(names) :]
    reader.bind(names, reader.types["initArgs"])


def _write_carried(writer: Writer, implied: int) -> None:
    values, types = writer.take_values("initArgs"), writer.op.result_types
    if values:
        writer.text("iter_args", "(")
        writer.each(
            zip(writer.entry_arguments("region")[1 + implied :], values, strict=True),
            lambda pair: writer.pair(pair[0], "=", pair[1]),
        )
        writer.text(")")
    if writer.take("finalValue") is None:
        types = types[implied:]
    if types:
        writer.text("->")
        if values:
            _write_list(writer, types)
        else:
            writer.result_types(types)


class LoopHeader(Directive):
    """`%i = %lower to %upper step %step unordered reduce(...) iter_args(...) -> (types)`."""

    def read(self, reader: Reader) -> None:
        def reduction() -> Attribute:
            operator = reader.parser.parse_attribute()
            reader.expect("->")
            reader.typed_operand("reduceOperands")
            return operator

        _read_range(reader)
        if reader.accept("unordered"):
            reader.set("unordered", UnitAttr())
        if reader.accept("reduce"):
            reader.set("reduceAttrs", ArrayAttr(reader.parenthesized(reduction)))
        _read_carried(reader, ())

    def write(self, writer: Writer) -> None:
        def reduction(pair: tuple[Attribute, SSAValue]) -> None:
            writer.attributes(pair[0])
            writer.text("->")
            writer.typed_values(pair[1])

        _write_range(writer)
        if writer.take("unordered") is not None:
            writer.text("unordered")
        if values := writer.take_values("reduceOperands"):
            writer.text("reduce", "(")
            writer.each(zip(writer.take("reduceAttrs"), values, strict=True), reduction)
            writer.text(")")
        _write_carried(writer, 0)


class WhileHeader(Directive):
    """`(%i = %lower to %upper step %step) and (%ok = %start) iter_args(...) -> (types)`."""

    def read(self, reader: Reader) -> None:
        reader.expect("(")
        _read_range(reader)
        reader.expect(")", "and", "(")
        reader.bind([reader.untyped_argument()], [i1])
        reader.expect("=")
        reader.operand("iterateIn")
        reader.expect(")")
        _read_carried(reader, (i1,))

    def write(self, writer: Writer) -> None:
        writer.space()
        writer.text("(")
        _write_range(writer)
        writer.text(")", "and")
        writer.space()
        writer.text("(")
        writer.pair(writer.entry_arguments("region")[1], "=", writer.take("iterateIn"))
        writer.text(")")
        _write_carried(writer, 1)


def _check_loop(op: Operation, carried: Sequence[SSAValue], has_final_value: bool) -> None:
    arguments = tuple(op.regions[0].block.arg_types)
    types = tuple(value.type for value in carried)
    check(
        arguments[:1] == (IndexType(),),
        "expected body first argument to be an index argument for the induction variable",
    )
    check(
        arguments[1:] == types, "mismatch between the loop-carried values and the block arguments"
    )
    check(
        tuple(op.result_types) == (arguments if has_final_value else types),
        "mismatch between the loop-carried values and the defined values",
    )


@op_definition
class DoLoopOp(IRDLOperation):
    """A loop with an inclusive upper bound. With `finalValue`, the index is its first result."""

    name = "fir.do_loop"

    lowerBound = operand_def(IndexType)
    upperBound = operand_def(IndexType)
    step = operand_def(IndexType)
    reduceOperands = var_operand_def()
    initArgs = var_operand_def()
    unordered = opt_prop_def(UnitAttr)
    finalValue = opt_prop_def(UnitAttr)
    reduceAttrs = opt_prop_def(ArrayAttr)
    loopAnnotation = opt_prop_def()
    _results = var_result_def()
    region = region_def("single_block")

    irdl_options = SEGMENTS
    traits = traits_def(RecursiveMemoryEffect(), SingleBlockImplicitTerminator(ResultOp))
    assembly_format = "custom<LoopHeader>() attr-dict-with-keyword custom<NamedBody>($region)"

    def verify_(self) -> None:
        _check_loop(self, self.initArgs, self.finalValue is not None)
        check(
            self.unordered is None or self.finalValue is None, "unordered loop has no final value"
        )
        check(
            len(self.reduceOperands) == len(self.reduceAttrs or ()),
            "mismatch in number of reduction variables and reduction attributes",
        )


@op_definition
class IterateWhileOp(IRDLOperation):
    """A counted loop that also ends once its condition is false."""

    name = "fir.iterate_while"

    lowerBound = operand_def(IndexType)
    upperBound = operand_def(IndexType)
    step = operand_def(IndexType)
    iterateIn = operand_def(i1)
    initArgs = var_operand_def()
    finalValue = opt_prop_def(UnitAttr)
    _results = var_result_def()
    region = region_def("single_block")

    traits = traits_def(RecursiveMemoryEffect(), SingleBlockImplicitTerminator(ResultOp))
    assembly_format = "custom<WhileHeader>() attr-dict-with-keyword custom<NamedBody>($region)"

    def verify_(self) -> None:
        _check_loop(self, (self.iterateIn, *self.initArgs), self.finalValue is not None)


@op_definition
class UnreachableOp(IRDLOperation):
    """Ends a block that control never leaves."""

    name = "fir.unreachable"

    traits = traits_def(IsTerminator())
    assembly_format = "attr-dict"
