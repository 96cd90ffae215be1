"""The command line. What xcuf does not know is flang's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from xcuf.driver.errors import DriverError

USAGE = """\
usage: xcuf [flags] FILES [-o PROGRAM]
       xcuf [flags] --run FILES [-- ARGUMENTS]

Compiles CUDA Fortran, OpenACC and OpenMP target for NVIDIA GPUs and for the CPU.

files:
  .cuf .CUF             CUDA Fortran
  .f90 .F90 .f ...      Fortran
  .mlir .fir            textual IR
  .o .a .so             for the linker

flags:
  -cuda                 CUDA Fortran in other files than .cuf
  -fopenacc             OpenACC
  -fopenmp              OpenMP, with target regions
  -c                    compile to objects, without linking
  -o FILE               name of the output
  --run                 compile and run; exits with the program's status
  --emit=STAGE          stop at hlfir, fir, ptx or llvm (the host's LLVM IR)
  --offload-arch=sm_NN  PTX for this architecture; the default, sm_70, runs on all since Volta
  -O0 ... -O3           optimisation of host code; device code is always optimised
  --version, --help
All other flags go to flang.

environment of a compiled program:
  XCUF_DEVICE=gpu|cpu|host   where kernels run; by default the GPU if there is one, else cpu
  XCUF_TRACE=1               print each launch and transfer
"""

STAGES = ("hlfir", "fir", "ptx", "llvm")
CUDA_SUFFIXES = (".cuf", ".CUF")
FORTRAN_SUFFIXES = (
    *CUDA_SUFFIXES,
    *(
        suffix
        for s in ("f", "for", "fpp", "f77", "f90", "f95", "f03", "f08", "f18")
        for suffix in (f".{s}", f".{s.upper()}")
    ),
)
IR_SUFFIXES = (".mlir", ".fir")
_WITH_VALUE = (
    "-I", "-J", "-D", "-U", "-L", "-l", "-module-dir", "-Xflang", "-Xlinker", "-mllvm", "-mmlir",
    "-isysroot", "-target", "-fintrinsic-modules-path", "-rpath", "-u", "-z",
)  # fmt: skip
_FOR_LINKER = (
    "-L", "-l", "-Wl,", "-Xlinker", "-shared", "-static", "-rdynamic", "-pie", "-no-pie",
    "-rpath", "-fuse-ld", "-u", "-z",
)  # fmt: skip


@dataclass
class Options:
    sources: list[Path] = field(default_factory=list[Path])
    link_line: list[str | Path] = field(default_factory=list[str | Path])
    """Inputs and linker flags in their order. A `Path` is a source, and stands for its object."""
    flags: list[str] = field(default_factory=list[str])
    output: Path | None = None
    compile_only: bool = False
    emit: str | None = None
    run_arguments: list[str] | None = None
    """Not None if the program is to be run."""
    cuda: bool = False
    openacc: bool = False
    openmp: bool = False
    arch: str = "sm_70"

    def has_cuda(self, source: Path) -> bool:
        return self.cuda or source.suffix in CUDA_SUFFIXES

    @property
    def optimised(self) -> bool:
        levels = [flag for flag in self.flags if flag.startswith("-O")]
        return bool(levels) and levels[-1] != "-O0"


def _value(flag: str, rest: Iterator[str]) -> str:
    if (value := next(rest, None)) is None:
        raise DriverError(f"'{flag}' needs a value")
    return value


def _read_own_flag(options: Options, word: str, rest: Iterator[str]) -> bool:
    name, _, value = word.partition("=")
    if word == "-o":
        options.output = Path(_value(word, rest))
    elif word == "-c":
        options.compile_only = True
    elif word == "--run":
        options.run_arguments = []
    elif word == "--" and options.run_arguments is not None:
        options.run_arguments += rest
    elif name == "--emit":
        options.emit = value or _value(word, rest)
        if options.emit not in STAGES:
            raise DriverError(f"--emit is '{options.emit}', but must be one of {', '.join(STAGES)}")
    elif name == "--offload-arch":
        options.arch = value
    elif word in ("-cuda", "-fopenacc", "-fopenmp"):
        setattr(options, word.removeprefix("-f").removeprefix("-"), True)
    else:
        return False
    return True


def parse_options(words: Sequence[str]) -> Options:
    options, rest = Options(), iter(words)
    for word in rest:
        if _read_own_flag(options, word, rest):
            continue
        if word.startswith("-"):
            flag = [word, _value(word, rest)] if word in _WITH_VALUE else [word]
            (options.link_line if word.startswith(_FOR_LINKER) else options.flags).extend(flag)
        elif not Path(word).is_file():
            raise DriverError(f"no such file: '{word}'")
        elif Path(word).suffix in (*FORTRAN_SUFFIXES, *IR_SUFFIXES):
            options.sources.append(Path(word))
            options.link_line.append(Path(word))
        else:
            options.link_line.append(word)

    if not options.link_line:
        raise DriverError("no input files")
    if (options.compile_only or options.emit) and not options.sources:
        raise DriverError("no source file to compile")
    if len(options.sources) > 1 and (options.emit or (options.compile_only and options.output)):
        raise DriverError("one output cannot hold several source files")
    if options.output is not None and options.output.exists():
        inputs = [Path(word) for word in options.link_line if Path(word).is_file()]
        if any(options.output.samefile(path) for path in inputs):
            raise DriverError(f"the output '{options.output}' is also an input")
    return options
