"""Links a program: its objects, their joined device code, and the runtime."""

from collections.abc import Sequence
from pathlib import Path

from xcuf.driver.cache import cached, compiler_stamp, digest
from xcuf.driver.options import Options
from xcuf.driver.runtime import c_library, fortran_modules
from xcuf.driver.sections import read_records
from xcuf.driver.tools import c_compiler, find_flang, run

_TRIAL = (
    "-nostdlib",
    "-Wl,--unresolved-symbols=ignore-all",
    "-Wl,--entry=0",
    "-Wl,--no-gc-sections",
)


def _device_object(
    inputs: Sequence[str], options: Options, linker: Sequence[str], work: Path
) -> list[Path]:
    """Only the linker knows which members of which libraries a program uses, so it runs twice."""
    run([*linker, *inputs, *_TRIAL, "-o", work / "trial"])
    texts = read_records(work / "trial")
    if not texts:
        return []

    def build(folder: Path) -> None:
        from xcuf.driver.lowering import link_device_code

        (folder / "device.o").write_bytes(link_device_code(texts, options.arch))

    return [cached("device", digest([compiler_stamp(), options.arch, *texts]), build) / "device.o"]


def link(options: Options, inputs: Sequence[str], output: Path, work: Path) -> None:
    """One OpenMP library serves the runtime and the program: flang's, or else the C compiler's."""
    flang = find_flang()
    linker = c_compiler() if flang is None else [flang]
    libraries = (
        [c_library()] if flang is None else [fortran_modules() / "libxcuf_fortran.a", c_library()]
    )
    device = _device_object(inputs, options, linker, work)
    flags = [] if flang is None else options.flags
    run(
        [
            *linker,
            *flags,
            *inputs,
            *device,
            *libraries,
            "-Wl,--as-needed",
            "-fopenmp",
            "-ldl",
            "-lm",
            "-o",
            output,
        ]
    )
