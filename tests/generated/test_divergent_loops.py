"""
Compares random divergent loops, in each model, with the same loop run in order.
`XCUF_TEST_SEEDS=FIRST:END` picks other loops, for a longer run.
"""

import os

import component_loops
import grid_kernels
import pytest
import strided_loops
import tile_kernels
from divergent_loops import Loop, program
from harness import DEVICES, build_text, execute

FIRST, END = map(int, os.environ.get("XCUF_TEST_SEEDS", "0:40").split(":"))
PER_PROGRAM = 10
MODELS = {"acc": ["-fopenacc"], "cuf": ["-cuda"], "omp": ["-fopenmp"]}


def check(executable, loops):
    runs = [(device, "") for device in DEVICES] + [("cpu", "avx2"), ("cpu", "baseline")]
    for device, vectors in runs:
        done = execute(executable, device, XCUF_VECTORS=vectors)
        assert done.returncode == 0, f"{done.returncode} on {device} {vectors}: {done.stderr}"
        assert done.stdout.splitlines() == [f"{loop.name} 0" for loop in loops], (device, vectors)


@pytest.mark.parametrize("first", range(FIRST, END, PER_PROGRAM))
def test_lanes_agree_with_a_plain_loop(first, tmp_path):
    model = [*MODELS][first // PER_PROGRAM % len(MODELS)]
    loops = [Loop(seed, model) for seed in range(first, min(first + PER_PROGRAM, END))]
    check(build_text(tmp_path, "loops.F90", program(loops), ["-O1", *MODELS[model]]), loops)


@pytest.mark.parametrize("first", range(FIRST, END, PER_PROGRAM))
@pytest.mark.parametrize(
    "kind", [strided_loops, grid_kernels, tile_kernels], ids=["striding", "grids", "tiles"]
)
def test_threads_agree_with_one_after_another(kind, first, tmp_path):
    kernels = [kind.Kernel(seed) for seed in range(first, min(first + PER_PROGRAM, END))]
    check(build_text(tmp_path, "threads.cuf", program(kernels, head=""), ["-O1"]), kernels)


@pytest.mark.parametrize("first", range(FIRST, END, PER_PROGRAM))
def test_components_agree_with_a_plain_nest(first, tmp_path):
    nests = [component_loops.Kernel(seed) for seed in range(first, min(first + PER_PROGRAM, END))]
    flags = ["-O1", "-fopenacc", "-fopenmp"]
    check(build_text(tmp_path, "nests.F90", program(nests, head=""), flags), nests)
