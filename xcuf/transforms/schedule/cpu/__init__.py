"""The CPU schedule: the runtime shares gangs among the cores, and lanes become SIMD loops."""

from dataclasses import dataclass

from xdsl.context import Context
from xdsl.dialects.builtin import ModuleOp, StringAttr, UnitAttr
from xdsl.passes import ModulePass

from xcuf.analysis.structure import ops_inside
from xcuf.dialects.offload import LaunchKind
from xcuf.transforms.fir_to_llvm.control_flow import flatten
from xcuf.transforms.schedule.common import functions_of, place_locals
from xcuf.transforms.schedule.cpu import environment
from xcuf.transforms.schedule.cpu.blocks import loop_over_threads
from xcuf.transforms.schedule.cpu.constructs import lower_constructs
from xcuf.transforms.schedule.cpu.entries import add_entry, estimate_cost
from xcuf.transforms.support import marks
from xcuf.transforms.support.emitter import Emitter
from xcuf.transforms.support.rewriting import apply_patterns, remove_dead_code
from xcuf.transforms.support.symbols import CPU_MODULE, Symbols, declare_callees, find_module


@dataclass(frozen=True)
class ScheduleCPUPass(ModulePass):
    """Works on a copy of the device module, which leaves the original to the GPU schedule."""

    name = "offload-schedule-cpu"

    def apply(self, ctx: Context, op: ModuleOp) -> None:
        device = find_module(op)
        if device is None or marks.SCHEDULED in device.attributes or find_module(op, CPU_MODULE):
            return
        module = Emitter.after(device).insert(device.clone())
        module.properties["sym_name"] = StringAttr(CPU_MODULE)
        symbols, functions = Symbols(module), functions_of(module)
        gangs = environment.pass_gang(functions)
        for function in functions:
            gang, kind = gangs[function], marks.kernel_kind(function)
            if kind is not None:
                marks.set_number(function, marks.COST, estimate_cost(function))
                lower_constructs(function, gang)
            if kind is LaunchKind.GRID:
                loop_over_threads(function, gang, symbols)
            place_locals(function)
            apply_patterns(ops_inside(function), environment.patterns(function, gang, symbols))
            flatten(function)
            remove_dead_code(function)
            if kind is not None:
                add_entry(function, symbols)
        environment.remove_variables(module)
        declare_callees(module)
        module.attributes[marks.SCHEDULED] = UnitAttr()
