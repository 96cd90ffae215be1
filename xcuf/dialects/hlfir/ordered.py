"""WHERE, FORALL, and the assignments that they order."""

from typing import cast

from xdsl.dialects.builtin import StringAttr, UnitAttr
from xdsl.ir import BlockArgument, IsTerminator, Region
from xdsl.irdl import (
    IRDLOperation,
    lazy_traits_def,
    operand_def,
    opt_operand_def,
    opt_prop_def,
    prop_def,
    region_def,
    result_def,
    traits_def,
    var_operand_def,
)
from xdsl.traits import HasParent, Pure, RecursiveMemoryEffect

from xcuf.dialects.fir.constraints import AnyInteger, AnyVariable
from xcuf.dialects.fir.queries import shape_rank
from xcuf.dialects.fir.symbols import EndOp
from xcuf.dialects.fir.types import ShapeType
from xcuf.dialects.support.definition import SEGMENTS, op_definition
from xcuf.dialects.support.elements import Directive
from xcuf.dialects.support.reader import Reader
from xcuf.dialects.support.rules import check
from xcuf.dialects.support.writer import Writer


class EndedBody(Directive):
    """A region whose `fir.end` may be left out."""

    def starts(self, reader: Reader) -> bool:
        return reader.peek() == "{"

    def read(self, reader: Reader) -> None:
        reader.region(self.fields[0], EndOp)

    def write(self, writer: Writer) -> None:
        writer.region(self.fields[0], named=True, implied=EndOp)


class Arguments(Directive):
    """`(%a: t)`: the argument of the region at this position."""

    def read(self, reader: Reader) -> None:
        reader.parenthesized(reader.typed_argument)

    def write(self, writer: Writer) -> None:
        argument = cast(BlockArgument, writer.entry_arguments(self.fields[0])[int(self.words[0])])
        writer.space()
        writer.text("(")
        writer.call(lambda printer: printer.print_block_argument(argument))
        writer.text(")")


def _check_yields(region: Region, role: str) -> None:
    check(
        not region.blocks or isinstance(region.blocks[-1].last_op, YieldOp),
        f"{role} region must be terminated by an hlfir.yield",
    )


@op_definition
class RegionAssignOp(IRDLOperation):
    """An assignment whose sides are regions, so that they can be evaluated again or early."""

    name = "hlfir.region_assign"

    rhs_region = region_def("single_block")
    lhs_region = region_def("single_block")
    user_defined_assignment = region_def()

    assembly_format = """
        $rhs_region `to` $lhs_region (`user_defined_assign`
        custom<Arguments>($user_defined_assignment, 0) `to`
        custom<Arguments>($user_defined_assignment, 1)
        custom<EndedBody>($user_defined_assignment)^)?
    """

    def verify_(self) -> None:
        _check_yields(self.rhs_region, "right-hand side")
        check(
            isinstance(self.lhs_region.block.last_op, YieldOp | ElementalAddrOp),
            "left-hand side region must be terminated by an hlfir.yield or hlfir.elemental_addr",
        )
        for block in self.user_defined_assignment.blocks:
            check(len(block.args) == 2, "user defined assignment region must have two arguments")


@op_definition
class YieldOp(IRDLOperation):
    """Ends a region with a variable or value, and the code that cleans up after its use."""

    name = "hlfir.yield"

    entity = operand_def()
    cleanup = region_def()

    traits = traits_def(IsTerminator(), RecursiveMemoryEffect())
    assembly_format = """
        $entity attr-dict `:` type($entity) (`cleanup` custom<EndedBody>($cleanup)^)?
    """


@op_definition
class ElementalAddrOp(IRDLOperation):
    """The address of each element of a left-hand side with a vector subscript."""

    name = "hlfir.elemental_addr"

    shape = operand_def(ShapeType)
    mold = opt_operand_def()
    typeparams = var_operand_def(AnyInteger)
    unordered = opt_prop_def(UnitAttr)
    body = region_def("single_block")
    cleanup = region_def()

    irdl_options = SEGMENTS
    traits = traits_def(IsTerminator(), RecursiveMemoryEffect(), HasParent(RegionAssignOp))
    assembly_format = """
        $shape (`mold` $mold^)? (`typeparams` $typeparams^)? (`unordered` $unordered^)?
        attr-dict `:` type(operands) $body (`cleanup` custom<EndedBody>($cleanup)^)?
    """

    def verify_(self) -> None:
        _check_yields(self.body, "body")
        check(
            len(self.body.block.args) == shape_rank(self.shape),
            "body number of indices must match shape rank",
        )


@op_definition
class ForallOp(IRDLOperation):
    """One index of a FORALL."""

    name = "hlfir.forall"

    lb_region = region_def()
    ub_region = region_def()
    step_region = region_def()
    body = region_def("single_block")

    assembly_format = """
        attr-dict `lb` $lb_region `ub` $ub_region (`step` $step_region^)?
        custom<Arguments>($body, 0) custom<EndedBody>($body)
    """

    def verify_(self) -> None:
        for region in (self.lb_region, self.ub_region, self.step_region):
            _check_yields(region, "bound")
        check(len(self.body.block.args) == 1, "body region must have the index as its one argument")


@op_definition
class ForallIndexOp(IRDLOperation):
    """The index of a FORALL as a variable."""

    name = "hlfir.forall_index"

    index = operand_def(AnyInteger)
    index_name = prop_def(StringAttr, prop_name="name")
    result = result_def(AnyVariable)

    traits = traits_def(Pure())
    assembly_format = "$index_name $index attr-dict `:` functional-type(operands, results)"


@op_definition
class ForallMaskOp(IRDLOperation):
    """The scalar mask of a FORALL."""

    name = "hlfir.forall_mask"

    mask_region = region_def("single_block")
    body = region_def("single_block")

    assembly_format = "$mask_region attr-dict `do` custom<EndedBody>($body)"

    def verify_(self) -> None:
        _check_yields(self.mask_region, "mask")


@op_definition
class AssignmentMaskOp(IRDLOperation):
    """WHERE."""

    name = "hlfir.where"

    mask_region = region_def("single_block")
    body = region_def("single_block")

    assembly_format = "$mask_region attr-dict `do` custom<EndedBody>($body)"

    def verify_(self) -> None:
        _check_yields(self.mask_region, "mask")


@op_definition
class ElseWhereOp(IRDLOperation):
    """ELSEWHERE, which ends the body of the branch before it."""

    name = "hlfir.elsewhere"

    mask_region = region_def()
    body = region_def("single_block")

    traits = lazy_traits_def(lambda: (IsTerminator(), HasParent(AssignmentMaskOp, ElseWhereOp)))
    assembly_format = "(`mask` $mask_region^)? attr-dict `do` custom<EndedBody>($body)"

    def verify_(self) -> None:
        _check_yields(self.mask_region, "mask")


@op_definition
class ExactlyOnceOp(IRDLOperation):
    """A part of a masked expression that is evaluated once, whatever the mask."""

    name = "hlfir.exactly_once"

    result = result_def()
    body = region_def("single_block")

    traits = traits_def(RecursiveMemoryEffect())
    assembly_format = "attr-dict `:` type($result) $body"
