"""Measures xcuf against its peers. docs/performance.md explains the tables."""

import argparse
import ctypes.util
import os
from collections.abc import Sequence

import compiling
import kernels
from programs import BUILD, PROGRAMS, Program, build

_PEERS = {
    "loops": ("flang", "gfortran"),
    "blocks": ("opencl",),
    "simulated": ("cuda",),
    "gpu": ("cuda",),
}


def _possible_tables() -> list[str]:
    has_card = ctypes.util.find_library("cuda") and os.path.exists("/dev/nvidiactl")
    simulated = ["simulated"] * ("XCUF_TEST_LAUNCHER" in os.environ)
    return ["loops", "blocks", *simulated, *["gpu"] * bool(has_card), "compiling"]


def _measure(table: str, programs: Sequence[Program], rounds: int) -> None:
    if table == "simulated":
        kernels.count_against_cuda(programs)
    else:
        kernels.time_against(programs, "gpu" if table == "gpu" else "cpu", _PEERS[table], rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", action="append", choices=[*_PEERS, "compiling"])
    parser.add_argument("--kernel", action="append", choices=[p.name for p in PROGRAMS])
    parser.add_argument("--build-only", action="store_true", help="for another machine to run")
    parser.add_argument("--prebuilt", action="store_true", help="run what build/benchmarks holds")
    parser.add_argument("--rounds", type=int, default=7, help="how often to run each program")
    options = parser.parse_args()
    BUILD.mkdir(parents=True, exist_ok=True)
    for table in options.table or _possible_tables():
        if table == "compiling":
            compiling.measure()
            continue
        programs = [
            program
            for program in PROGRAMS
            if program.name in (options.kernel or [program.name])
            and table in (program.folder, "simulated", "gpu")
        ]
        for program in [] if options.prebuilt else programs:
            for version in (*_PEERS[table], *program.models):
                build(program, version)
        if programs and not options.build_only:
            _measure(table, programs, options.rounds)


if __name__ == "__main__":
    main()
