"""Branches with many destinations: computed GO TO, SELECT CASE, SELECT RANK and SELECT TYPE."""

from abc import ABC
from collections.abc import Iterable
from itertools import islice
from typing import cast

from xdsl.dialects.builtin import I32, ArrayAttr, DenseArrayBase, IntegerAttr, UnitAttr, i32
from xdsl.ir import Attribute, IsTerminator
from xdsl.irdl import (
    IRDLOperation,
    attr_def,
    operand_def,
    opt_attr_def,
    traits_def,
    var_operand_def,
    var_successor_def,
)

from xcuf.dialects.fir.attributes import (
    ExactTypeAttr,
    IntervalAttr,
    LowerAttr,
    PointAttr,
    SubclassAttr,
    UpperAttr,
)
from xcuf.dialects.fir.constraints import AnyInteger
from xcuf.dialects.fir.queries import is_box
from xcuf.dialects.support.definition import SEGMENTS, op_definition
from xcuf.dialects.support.directives import read_destination
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check
from xcuf.dialects.support.writer import Writer


def _comparands(tag: Attribute) -> int:
    """How many values follow the tag of a case."""
    return (
        2
        if isinstance(tag, IntervalAttr)
        else int(isinstance(tag, PointAttr | LowerAttr | UpperAttr))
    )


def _counts(values: Iterable[int]) -> DenseArrayBase[I32]:
    return DenseArrayBase.from_list(i32, list(values))


class Cases(Directive):
    """`[tag, %comparand, ^block(%a : t), unit, ^default]`."""

    def read(self, reader: Reader) -> None:
        def case() -> tuple[Attribute, int]:
            tag = reader.parser.parse_attribute()
            reader.expect(",")
            for _ in range(_comparands(tag)):
                reader.operand("compareArgs")
                reader.types["compareArgs"] += reader.types["selector"]
                reader.expect(",")
            return tag, read_destination(reader, "targets", "targetArgs")

        cases = reader.bracketed(case)
        reader.set("case_tags", ArrayAttr(tag for tag, _ in cases))
        reader.set("target_operand_offsets", _counts(count for _, count in cases))
        if reader.op_type is SelectCaseOp:
            reader.set("compare_operand_offsets", _counts(_comparands(tag) for tag, _ in cases))

    def write(self, writer: Writer) -> None:
        op = cast(_SelectOp, writer.op)
        comparands, arguments = (
            iter(writer.take_values("compareArgs")),
            iter(writer.take_values("targetArgs")),
        )
        writer.require(all(value.type == op.selector.type for value in op.compareArgs))
        writer.hide("case_tags", "target_operand_offsets")
        if isinstance(op, SelectCaseOp):
            writer.require(op.compare_operand_offsets == _counts(map(_comparands, op.case_tags)))
            writer.hide("compare_operand_offsets")

        def case(index: int) -> None:
            tag = op.case_tags.data[index]
            writer.attributes(tag)
            for value in islice(comparands, _comparands(tag)):
                writer.text(",")
                writer.values(value)
            writer.text(",")
            count = op.target_operand_offsets.get_values()[index]
            writer.successor(op.targets[index], list(islice(arguments, count)))

        writer.space()
        writer.text("[")
        writer.each(range(len(op.targets)), case)
        writer.text("]")


class _SelectOp(IRDLOperation, ABC):
    """The two `offsets` hold, despite their names, the number of operands of each case."""

    selector = operand_def()
    compareArgs = var_operand_def()
    targetArgs = var_operand_def()
    case_tags = attr_def(ArrayAttr)
    compare_operand_offsets = opt_attr_def(DenseArrayBase[I32])
    target_operand_offsets = attr_def(DenseArrayBase[I32])
    targets = var_successor_def()

    irdl_options = SEGMENTS
    traits = traits_def(IsTerminator())
    assembly_format = "$selector `:` type($selector) custom<Cases>() attr-dict"

    def _check_cases(self, *kinds: type[Attribute]) -> None:
        counts = self.target_operand_offsets.get_values()
        check(self.targets, "must have at least one successor")
        check(len(self.case_tags) == len(self.targets), "number of cases and targets don't match")
        check(
            len(counts) == len(self.targets) and sum(counts) == len(self.targetArgs),
            "incorrect number of successor operand groups",
        )
        check(
            all(isinstance(tag, (UnitAttr, *kinds)) for tag in self.case_tags),
            "invalid case alternative",
        )
        check(
            sum(map(_comparands, self.case_tags)) == len(self.compareArgs),
            "incorrect number of compare operand groups",
        )


@op_definition
class SelectOp(_SelectOp):
    """Branches on an integer that equals a constant."""

    name = "fir.select"

    def verify_(self) -> None:
        check(AnyInteger.verifies(self.selector.type), "must be an integer")
        self._check_cases(IntegerAttr)


@op_definition
class SelectRankOp(_SelectOp):
    """Branches on a rank."""

    name = "fir.select_rank"

    def verify_(self) -> None:
        self._check_cases(IntegerAttr)


@op_definition
class SelectCaseOp(_SelectOp):
    """Branches on a value that lies in a range."""

    name = "fir.select_case"

    def verify_(self) -> None:
        self._check_cases(PointAttr, LowerAttr, UpperAttr, IntervalAttr)


@op_definition
class SelectTypeOp(_SelectOp):
    """Branches on the dynamic type of a polymorphic entity."""

    name = "fir.select_type"

    def verify_(self) -> None:
        check(is_box(self.selector.type), "must be a fir.class or fir.box type")
        self._check_cases(ExactTypeAttr, SubclassAttr)
