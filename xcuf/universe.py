"""What `xdsl-opt` sees of xcuf. Every entry imports its module only when it is used."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from xdsl.universe import XDSL_UNIVERSE, Universe


def _lazy(entries: dict[str, str]) -> dict[str, Callable[[], Any]]:
    """Factories for entries written as `module:name`, relative to this package."""

    def factory(path: str) -> Callable[[], Any]:
        module, name = path.split(":")
        return lambda: getattr(import_module(f"xcuf.{module}"), name)

    return {key: factory(path) for key, path in entries.items()}


# xDSL refuses a plugin that registers a name it already has, yet plain `xdsl-opt` must read all
# that flang prints. So these entries of xDSL's own universe are replaced with supersets.
XDSL_UNIVERSE.all_dialects.update(
    _lazy(
        {
            "acc": "dialects.acc:ACC",
            "arith": "dialects.arith:ARITH",
            "complex": "dialects.complex:COMPLEX",
            "fir": "dialects.fir:FIR",
            "func": "dialects.func:FUNC",
            "gpu": "dialects.gpu:GPU",
            "hlfir": "dialects.hlfir:HLFIR",
            "llvm": "dialects.llvm:LLVM",
            "math": "dialects.math:MATH",
            "omp": "dialects.omp:OMP",
        }
    )
)
XDSL_UNIVERSE.all_frontends.update(_lazy({"mlir": "syntax.frontends:MLIRFrontend"}))
XDSL_UNIVERSE.all_targets.update(_lazy({"mlir": "syntax.frontends:MLIRTarget"}))

XCUF_UNIVERSE = Universe(
    all_dialects=_lazy(
        {
            "cuf": "dialects.cuf:CUF",
            "nvvm": "dialects.nvvm:NVVM",
            "offload": "dialects.offload:OFFLOAD",
        }
    ),
    all_passes=_lazy(
        {
            "xcuf-lower": "transforms.pipeline:LowerPass",
            "lower-hlfir-declare": "transforms.lower_hlfir_declare:LowerHLFIRDeclarePass",
            "offload-collect-device-code": "transforms.collect_device_code:CollectDeviceCodePass",
            "convert-cuf-to-offload": "transforms.cuf_to_offload:ConvertCufToOffloadPass",
            "convert-acc-to-offload": "transforms.acc_to_offload:ConvertAccToOffloadPass",
            "convert-omp-to-offload": "transforms.omp_to_offload:ConvertOmpToOffloadPass",
            "offload-report": "transforms.report:ReportPass",
            "offload-outline": "transforms.outline:OutlinePass",
            "convert-offload-to-llvm": "transforms.host.offload_to_llvm:ConvertOffloadToLLVMPass",
            "offload-lower-directives": "transforms.host.passes:LowerDirectivesPass",
            "offload-check-host": "transforms.check_lowered:CheckLoweredPass",
            "convert-device-to-llvm": "transforms.fir_to_llvm:ConvertDeviceToLLVMPass",
            "offload-link": "transforms.link:LinkPass",
            "offload-expand-gang-reductions": (
                "transforms.schedule.gang_reductions:ExpandGangReductionsPass"
            ),
            "offload-schedule-cpu": "transforms.schedule.cpu:ScheduleCPUPass",
            "offload-schedule-gpu": "transforms.schedule.gpu:ScheduleGPUPass",
            "convert-cuf-to-llvm": "transforms.host.passes:ConvertCufToLLVMPass",
            "convert-acc-to-llvm": "transforms.host.passes:ConvertAccToLLVMPass",
            "convert-omp-to-llvm": "transforms.host.passes:ConvertOmpToLLVMPass",
        }
    ),
    all_targets=_lazy(
        {
            "ptx": "backend.targets:PTXTarget",
            "cpu-llvm": "backend.targets:CPUTarget",
            "host-llvm": "driver.plugin:HostLLVMTarget",
        }
    ),
    all_frontends=_lazy(
        {
            "fir": "syntax.frontends:FIRFrontend",
            "f90": "driver.plugin:FortranFrontend",
            "F90": "driver.plugin:PreprocessedFortranFrontend",
            "cuf": "driver.plugin:CudaFortranFrontend",
            "CUF": "driver.plugin:PreprocessedCudaFortranFrontend",
        }
    ),
)
