"""The CPU schedule: the runtime shares gangs among the cores, and lanes become SIMD loops."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, UnitAttr
from xdsl.ir import Operation
from xdsl.passes import ModulePass

from xcuf.analysis.structure import has_loops, ops_inside
from xcuf.dialects import llvm
from xcuf.dialects.offload import LaunchKind, marks
from xcuf.runtime.abi import KernelFlag
from xcuf.transforms.builders.emitter import Emitter
from xcuf.transforms.builders.patterns import apply_patterns
from xcuf.transforms.builders.stages import device_to_schedule, too_late
from xcuf.transforms.builders.symbols import (
    CPU_MODULE,
    Record,
    Symbols,
    declare_callees,
    find_module,
)
from xcuf.transforms.link.inline import call_graph, inline_calls
from xcuf.transforms.link.offload_link import keep_reachable
from xcuf.transforms.schedule.common import add_common_flags, add_flags, functions_of, kernels_of
from xcuf.transforms.schedule.cpu import environment
from xcuf.transforms.schedule.cpu.atomics import join_updates, mark_atomics
from xcuf.transforms.schedule.cpu.constructs import lower_constructs
from xcuf.transforms.schedule.cpu.entries import add_entry, estimate_grain
from xcuf.transforms.schedule.cpu.finishing import finish
from xcuf.transforms.schedule.cpu.groups import lower_groups
from xcuf.transforms.schedule.cpu.guards import Guards
from xcuf.transforms.schedule.cpu.mathematics import MathematicsLowering
from xcuf.transforms.schedule.pointers import has_effect, sees_other_threads

_MOST_INLINED_OPS = 400


def _small_procedures(module: Operation) -> set[llvm.FuncOp]:
    """Those with loops, which can go outside the lanes only if the schedule sees them."""
    graph = call_graph(module)
    sizes = {function: sum(1 for _ in ops_inside(function)) for function in graph}
    return {
        function
        for function, callees in graph.items()
        if not any(callee in graph[callee] for callee in (function, *callees))
        and sum(sizes[f] for f in (function, *callees)) <= _MOST_INLINED_OPS
        and any(has_loops(list(f.body.blocks)) for f in (function, *callees))
    }


def _mark_unordered(module: Operation) -> set[llvm.FuncOp]:
    """
    Blocks can work together only through atomics, volatile data and what we cannot see into.
    Returns the kernels whose blocks may also be joined, since no callee can tell them apart.
    """
    graph = call_graph(module)
    known = {function.sym_name.data for function in graph if function.body.blocks}

    def may_signal(op: Operation) -> bool:
        is_fence = isinstance(op, llvm.CallIntrinsicOp) and ".membar." in op.intrin.data
        return is_fence or sees_other_threads(op) or has_effect(op, known)

    signalling = {function for function in graph if any(map(may_signal, ops_inside(function)))}
    asking = {f for f in graph if ("ctaid", 0) in map(environment.register_of, ops_inside(f))}
    joinable: set[llvm.FuncOp] = set()
    for kernel, callees in graph.items():
        if marks.kernel_kind(kernel) is LaunchKind.GRID and not signalling & {kernel, *callees}:
            add_flags(kernel, KernelFlag.UNORDERED)
            if marks.UNOPTIMISED not in kernel.attributes and asking.isdisjoint(callees):
                joinable.add(kernel)
    return joinable


def _schedule(function: llvm.FuncOp, gang: Record, symbols: Symbols, may_join: bool) -> None:
    if (kind := marks.kernel_kind(function)) is None:
        finish(function, gang, symbols)
        return
    mark_atomics(function, symbols)
    join_updates(function)
    marks.set_number(function, marks.GRAIN, estimate_grain(function))
    for lanes in lower_constructs(function, gang, symbols):
        finish(lanes.function, lanes.gang, symbols)
    if kind is LaunchKind.GRID:
        from xcuf.transforms.schedule.cpu.warps import loop_over_threads

        loop_over_threads(function, gang, symbols, may_join)
    finish(function, gang, symbols)
    add_entry(function, symbols)


@dataclass(frozen=True)
class OffloadScheduleCPUPass(ModulePass):
    """Works on a copy of the device module, which leaves the original to the GPU schedule."""

    name = "offload-schedule-cpu"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        if (device := device_to_schedule(op, self)) is None or find_module(op, CPU_MODULE):
            return
        if marks.SCHEDULED in device.attributes:
            raise too_late(device, self, "offload-schedule-gpu")
        module = Emitter.after(device).insert(device.clone())
        module.properties["sym_name"] = StringAttr(CPU_MODULE)
        inline_calls(module, _small_procedures(module))
        keep_reachable(module)
        (guards := Guards(module)).start()
        add_common_flags(module)
        joinable = _mark_unordered(module)
        apply_patterns(ops_inside(module), [MathematicsLowering()])
        symbols = Symbols(module)
        for kernel in kernels_of(module):
            lower_groups(kernel, symbols)
        for function, gang in environment.pass_gang(functions_of(module)).items():
            _schedule(function, gang, symbols, function in joinable)
        guards.finish(symbols)
        environment.remove_variables(module)
        declare_callees(module)
        module.attributes[marks.SCHEDULED] = UnitAttr()
