"""
`acc declare` on allocatables and module data. The runtime gives each declared global its device
copy when it is registered, so flang's constructors and helper functions for them are not needed.
"""

from xdsl.dialects import func
from xdsl.dialects.builtin import ModuleOp, NoneAttr
from xdsl.ir import Operation, SSAValue
from xdsl.pattern_rewriter import PatternRewriter, RewritePattern, op_type_rewrite_pattern

from xcuf.analysis.types import is_box_reference
from xcuf.analysis.variables import derivation
from xcuf.diagnostics import unsupported
from xcuf.dialects import acc, offload
from xcuf.dialects.offload import MapFlag
from xcuf.runtime.abi import QUEUE_SYNC, Device
from xcuf.transforms.regions.maps import Clause
from xcuf.transforms.support.emitter import Emitter
from xcuf.transforms.support.rewriting import erase


def _allocatable_of(op: Operation) -> SSAValue:
    for operand in reversed(op.operands) if op.name == "fir.store" else op.operands:
        for value in derivation(operand):
            if is_box_reference(value.type) and "none" not in str(value.type):
                return value
    raise unsupported(op, "this allocation of a variable in a declare directive")


def lower_declare_actions(module: ModuleOp) -> None:
    """The device copy of a declared allocatable comes and goes with the host's."""
    for op in list(module.ops):
        is_helper = isinstance(op, func.FuncOp) and "_acc_declare_" in op.sym_name.data
        if is_helper or isinstance(op, acc.GlobalConstructorOp | acc.GlobalDestructorOp):
            erase(op)
    for op in list(module.walk()):
        action = op.attributes.pop("acc.declare_action", None)
        if not isinstance(action, acc.DeclareActionAttr):
            continue
        if not isinstance(action.post_alloc, NoneAttr):
            e = Emitter.after(op)
            maps = [Clause(_allocatable_of(op), frozenset()).to_map(e, op)]
            e.insert(offload.EnterOp(e.const(Device.DEFAULT), e.const(QUEUE_SYNC), maps))
        if not isinstance(action.pre_dealloc, NoneAttr):
            e = Emitter.before(op)
            maps = [Clause(_allocatable_of(op), frozenset({MapFlag.DELETE})).to_map(e, op)]
            e.insert(offload.ExitOp(e.const(Device.DEFAULT), e.const(QUEUE_SYNC), maps))


class RecipeRemoval(RewritePattern):
    """
    Private copies and reductions are built from the variable's type and the operator. flang's
    recipes cannot serve: the one for `max` starts a real from minus the smallest number.
    """

    @op_type_rewrite_pattern
    def match_and_rewrite(
        self,
        op: acc.PrivateRecipeOp | acc.FirstprivateRecipeOp | acc.ReductionRecipeOp | acc.RoutineOp,
        rewriter: PatternRewriter,
    ) -> None:
        rewriter.erase(op)


PATTERNS: list[RewritePattern] = [RecipeRemoval()]
