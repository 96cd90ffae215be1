"""The benchmark's programs, and how each version of them is built."""

import shutil
import subprocess
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

HERE = Path(__file__).parent
BUILD = HERE.parent / "build" / "benchmarks"
PEERS = HERE / "peers"


@dataclass(frozen=True)
class Program:
    folder: str
    name: str
    sizes: dict[str, int] = field(hash=False)
    """By the device that runs it."""

    @property
    def models(self) -> tuple[str, ...]:
        return ("cuf", "acc", "omp") if self.folder == "loops" else ("cuf",)


def _program(folder: str, name: str, cpu: int, gpu: int, simulated: int) -> Program:
    return Program(folder, name, {"cpu": cpu, "gpu": gpu, "simulated": simulated})


PROGRAMS = (
    _program("loops", "triad", 1 << 23, 1 << 27, 1 << 19),
    _program("loops", "dot", 1 << 23, 1 << 27, 1 << 20),
    _program("loops", "stencil_2d", 2050, 8194, 770),
    _program("loops", "stencil_3d", 194, 514, 66),
    _program("loops", "spmv", 1 << 19, 1 << 23, 1 << 15),
    _program("loops", "nbody", 1 << 12, 1 << 17, 1 << 9),
    _program("loops", "columns", 1 << 14, 1 << 20, 1 << 11),
    _program("loops", "histogram", 1 << 20, 1 << 26, 1 << 19),
    _program("loops", "launches", 256, 256, 256),
    _program("blocks", "tiled_product", 768, 4096, 128),
    _program("blocks", "tiled_transpose", 2048, 8192, 256),
    _program("blocks", "tree_sum", 1 << 22, 1 << 27, 1 << 16),
)

_COMMANDS = {
    "cuf": ["xcuf", "-O2", "-cuda"],
    "acc": ["xcuf", "-O2", "-fopenacc"],
    "omp": ["xcuf", "-O2", "-fopenmp"],
    "flang": ["flang-22", "-O3", "-march=native", "-fopenmp", "-DHOST"],
    "gfortran": ["gfortran", "-O3", "-march=native", "-fopenmp", "-foffload=disable", "-DHOST"],
    "cuda": ["flang-22", "-O2", "-DPEER"],
    "opencl": ["flang-22", "-O2", "-DPEER"],
}


def call(*command: str | Path, cwd: Path = BUILD, env: dict[str, str] | None = None) -> str:
    """What a command prints, on both streams."""
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed:\n{done.stdout}{done.stderr}")
    return done.stdout + done.stderr


def _prefix_of(tool: str) -> Path:
    if (path := shutil.which(tool)) is None:
        raise SystemExit(f"this table needs {tool}, which is not on the path")
    return Path(path).resolve().parent.parent


@cache
def _support(version: str) -> list[str | Path]:
    """Builds what all programs of a version share, and returns it as linker arguments."""
    (folder := BUILD / version).mkdir(parents=True, exist_ok=True)
    sources, libraries = [HERE / "timing.F90"], list[str | Path]()
    if version in ("cuda", "opencl"):
        sources.insert(0, PEERS / "peer.f90")
        includes = ["-I", _prefix_of("flang-22") / "include" / "flang"]
        if version == "cuda":
            # A shared library finds the driver at run time, so the building machine needs none.
            shared = ["-shared", "-Xcompiler=-fPIC", "-cudart=none", "-o", "libpeer.so"]
            call("nvcc", "-O2", *includes, *shared, PEERS / "cuda.c", cwd=folder)
            call("nvcc", "-O3", "-arch=sm_80", "-ptx", PEERS / "kernels.cu", cwd=folder)
            libraries = ["-L.", "-lpeer", "-Wl,--allow-shlib-undefined,-rpath,$ORIGIN"]
        else:
            call("cc", "-O2", *includes, "-c", PEERS / "opencl.c", cwd=folder)
            shutil.copy(PEERS / "kernels.cl", folder)
            libraries = ["opencl.o", "-lOpenCL"]
    for source in sources:
        call(*_COMMANDS[version], "-c", source, cwd=folder)
    return [*(f"{source.stem}.o" for source in sources), *libraries]


@cache
def build(program: Program, version: str) -> None:
    support, source = _support(version), HERE / program.folder / f"{program.name}.F90"
    call(*_COMMANDS[version], source, *support, "-o", program.name, cwd=BUILD / version)
