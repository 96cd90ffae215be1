"""Builds the runtime's sources on first use."""

from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from shutil import copy, which

from xcuf.driver.cache import PACKAGE, cached, digest, stamp
from xcuf.driver.tools import c_compiler, require_flang, run

C_SOURCES = PACKAGE / "runtime" / "c"
FORTRAN_SOURCES = PACKAGE / "runtime" / "fortran"
C_FLAGS = ("-std=c11", "-O2", "-fPIC", "-fopenmp")


def _key(folder: Path, *tools: str) -> str:
    return digest([*(path.read_bytes() for path in sorted(folder.iterdir())), *tools])


def _archive(folder: Path, name: str) -> None:
    objects = sorted(folder.glob("*.o"))
    run(["ar", "rcs", folder / name, *objects])
    for path in objects:
        path.unlink()


@cache
def c_library() -> Path:
    def build(folder: Path) -> None:
        commands = [[*c_compiler(), *C_FLAGS, "-c", source] for source in C_SOURCES.glob("*.c")]
        with ThreadPoolExecutor() as pool:
            list(pool.map(run, commands, [folder] * len(commands)))
        _archive(folder, "libxcuf.a")

    key = _key(C_SOURCES, *c_compiler(), stamp(which(c_compiler()[0]) or ""))
    return cached("runtime", key, build) / "libxcuf.a"


@cache
def fortran_modules() -> Path:
    """The folder with `cudafor.mod`, `openacc.mod`, and their code in `libxcuf_fortran.a`."""
    flang = require_flang()

    def build(folder: Path) -> None:
        for source in sorted(FORTRAN_SOURCES.glob("*.f90")):
            language = ["-x", "cuda"] if source.stem.startswith("cuda") else []
            code = ["-O2", "-mrelocation-model", "pic", "-pic-level", "2", "-emit-obj"]
            run([flang, "-fc1", *code, *language, source, "-o", f"{source.stem}.o"], folder)
        for header in FORTRAN_SOURCES.glob("*.h"):
            copy(header, folder)
        _archive(folder, "libxcuf_fortran.a")

    return cached("modules", _key(FORTRAN_SOURCES, stamp(flang)), build)


def front_end() -> Path:
    """The flang that reads source files."""
    return Path(require_flang())
