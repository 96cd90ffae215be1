"""Measures xcuf against its peers. docs/performance.md explains the tables."""

import argparse
import ctypes.util
import os
from dataclasses import replace

import building
import checking
import compiling
import libraries
import messages
from kernels import Comparison, Method, count_against, summary, time_against
from programs import BUILD, build
from suites import (
    APPLICATIONS,
    ASSORTED,
    BLOCKS,
    HOLDOUT,
    LOOPS,
    SEQUENCES,
    TWINS,
    UNSEEN,
    UNTUNED,
    WIDE,
)

_HOST_OPENMP = ("flang", "gfortran")
_CUDA_C = (
    Comparison("Loops and blocks", [*LOOPS, *BLOCKS], ["cuda"]),
    Comparison("Kernels with a twin", TWINS, ["twins"]),
    Comparison("Sequences", SEQUENCES, ["unfused"]),
)
_TABLES = {
    "loops": ("cpu", [Comparison("Directive loops", LOOPS, _HOST_OPENMP)]),
    "wide": ("cpu", [Comparison("The wide suite", WIDE, _HOST_OPENMP)]),
    "applications": ("cpu", [Comparison("Kernels of applications", APPLICATIONS, _HOST_OPENMP)]),
    "holdout": ("cpu", [Comparison("Further kernels of applications", HOLDOUT, _HOST_OPENMP)]),
    "untuned": ("cpu", [Comparison("A third set of kernels", UNTUNED, _HOST_OPENMP)]),
    "assorted": ("cpu", [Comparison("Further kernels", ASSORTED, _HOST_OPENMP)]),
    "unseen": ("cpu", [Comparison("Kernels that xcuf is not tuned for", UNSEEN, _HOST_OPENMP)]),
    "blocks": ("cpu", [Comparison("Kernels with barriers", BLOCKS, ["opencl"])]),
    "simulated": ("simulated", _CUDA_C),
    "gpu": ("gpu", _CUDA_C),
}
_OTHERS = ("libraries", "mpi", "checking", "compiling", "building")


def _possible_tables() -> list[str]:
    possible = {
        "simulated": "XCUF_TEST_LAUNCHER" in os.environ,
        "gpu": ctypes.util.find_library("cuda") and os.path.exists("/dev/nvidiactl"),
    }
    return [table for table in (*_TABLES, *_OTHERS) if possible.get(table, True)]


def _options() -> argparse.Namespace:
    names = sorted({k.name for _, table in _TABLES.values() for c in table for k in c.kernels})
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", action="extend", nargs="+", choices=[*_TABLES, *_OTHERS])
    parser.add_argument("--kernel", action="extend", nargs="+", choices=names, metavar="NAME")
    parser.add_argument("--build-only", action="store_true", help="for another machine to run")
    parser.add_argument("--prebuilt", action="store_true", help="run what build/benchmarks holds")
    parser.add_argument("--rounds", type=int, default=7, help="how often to run each program")
    parser.add_argument("--one-core", action="store_true", help="processor time, on one thread")
    parser.add_argument("--small", action="store_true", help="use the simulator's problem sizes")
    options = parser.parse_args()
    if options.rounds < 1:
        parser.error("--rounds must be at least 1")
    return options


def _measure(comparison: Comparison, device: str, options: argparse.Namespace) -> dict[str, float]:
    """Returns the speeds, if there are any."""
    chosen = [k for k in comparison.kernels if k.name in (options.kernel or [k.name])]
    for kernel in [] if options.prebuilt else chosen:
        for version in (*comparison.peers, *kernel.models):
            build(kernel, version)
    if options.build_only or not chosen:
        return {}
    comparison = replace(comparison, kernels=chosen)
    method = Method(device, options.rounds, options.one_core, options.small)
    if device != "simulated":
        return time_against(comparison, method)
    count_against(comparison, method)
    return {}


def main() -> None:
    options, against_host = _options(), list[dict[str, float]]()
    BUILD.mkdir(parents=True, exist_ok=True)
    tables = options.table or _possible_tables()
    if "simulated" in tables and "XCUF_TEST_LAUNCHER" not in os.environ:
        raise SystemExit("the table of counts needs XCUF_TEST_LAUNCHER to name the simulator")
    for device, comparisons in (_TABLES[table] for table in tables if table in _TABLES):
        for comparison in comparisons:
            speeds = _measure(comparison, device, options)
            if speeds and comparison.peers == _HOST_OPENMP:
                against_host.append(speeds)
    if len(against_host) > 1:
        speeds = {name: speed for table in against_host for name, speed in table.items()}
        print(f"\nOf all kernels against host OpenMP, {summary(speeds)}.")
    if "libraries" in tables and not options.kernel:
        libraries.measure(["cpu", *["gpu"] * ("gpu" in _possible_tables())], options)
    if "mpi" in tables and not options.kernel:
        messages.measure(["cpu", *["gpu"] * ("gpu" in _possible_tables())], options)
    if "checking" in tables:
        checking.measure(options)
    for table, measure in (("compiling", compiling.measure), ("building", building.measure)):
        if table in tables and not (options.kernel or options.build_only):
            measure()


if __name__ == "__main__":
    main()
