"""A failure at run time names its cause and its line, and ends the program with a status."""

import os
import re
from pathlib import Path

import pytest
from harness import DEVICES, HAS_GPU, LAUNCHER, build_text, call, execute

from xcuf.driver.runtime import C_SOURCES
from xcuf.toolchain.tools import c_compiler

SEPARATE = [device for device in DEVICES if device != "host"]
KERNEL = "module m\ncontains\nattributes(global) subroutine k(a)\ninteger :: a(*)\n{}\nend\nend\n"
LAUNCH = "use m\nuse cudafor\ninteger, device :: a(64)\ncall k<<<1, {}>>>(a)\nend\n"
EMPTY = (
    "real, allocatable :: a(:), b(:)\na = [1.0]\nb = a\nn = command_argument_count()\n"
    "!$acc kernels\na = {}\n!$acc end kernels\nend\n"
)
FAILURES = {
    "unallocated.acc.f90": (
        "real, allocatable :: a(:)\nreal :: b(3)\nn = command_argument_count()\n"
        "!$acc serial\na = b(:n)\n!$acc end serial\nend",
        r":5:.*cannot reallocate 'a'",
        DEVICES,
    ),
    "grown_by_callee.acc.f90": (
        "real, allocatable :: a(:)\nallocate(a(2))\n!$acc serial\ncall grow(a)\n!$acc end serial\n"
        "contains\nsubroutine grow(w)\n!$acc routine seq\nreal, allocatable :: w(:)\n"
        "w = [1, 2, 3]\nend subroutine\nend",
        r":10:.*cannot reallocate 'w'",
        DEVICES,
    ),
    "emptied.acc.f90": (EMPTY.format("b(:n)"), r":6:.*cannot reallocate 'a'", DEVICES),
    "emptied_in_place.acc.f90": (EMPTY.format("b(:n) + 1"), r":6:.*cannot reallocate 'a'", DEVICES),
    "absent.acc.f90": (
        "real :: a(9)\n!$acc serial present(a)\na(1) = 1\n!$acc end serial\nend\n",
        r":2: error: .*'a.*not present",
        SEPARATE,
    ),
    "partly.acc.f90": (
        "real :: a(9)\n!$acc enter data copyin(a(1:5))\n!$acc enter data copyin(a(3:9))\nend\n",
        r":3: error: 'a\(3:9\)' .*partly present.*(0x.*){4}of 'a\(1:5\)', mapped at \S*partly.*:2$",
        SEPARATE,
    ),
    "memory.cuf": (
        "real, device, allocatable :: a(:)\nallocate (a(2_8**50))\nend\n",
        r":2: error: .*out of memory",
        DEVICES,
    ),
    "memory.omp.f90": (
        "call s([1.0], 2_8**50)\nend\nsubroutine s(a, n)\ninteger(8) :: n\nreal :: a(n)\n"
        "!$omp target enter data map(alloc: a)\nend\n",
        r":6: error: out of memory.*4503599627370496 bytes for .*a",
        SEPARATE,
    ),
    "fault.omp.f90": (
        "real :: a(9)\ninteger(8) :: far\nfar = 2_8**45\n!$omp target\na(far) = 1\n"
        "!$omp end target\nend\n",
        r":4: error: .*(faulted|ILLEGAL_ADDRESS)",
        DEVICES,
    ),
    "fused_fault.acc.f90": (
        "real :: a(9), b(9)\ninteger(8) :: far\nfar = 2_8**45\n!$acc parallel loop\n"
        "do i = 1, 9\na(i) = 1\nend do\n!$acc parallel loop\n"
        "do i = 1, 9\nb(far + i) = a(i)\nend do\nend\n",
        r"(?s):8: note: this is fused.*:4: error: .*(faulted|ILLEGAL_ADDRESS)",
        DEVICES,
    ),
    "fused_absent.acc.f90": (
        "real :: a(9), b(9)\n!$acc parallel loop\ndo i = 1, 9\na(i) = 1\nend do\n"
        "!$acc parallel loop present(b)\ndo i = 1, 9\nb(i) = a(i)\nend do\nend\n",
        r":6: error: 'b' is not present",
        SEPARATE,
    ),
    "unwaited_fault.acc.f90": (
        "real :: a(9)\ninteger(8) :: far\nfar = 2_8**45\n!$acc data copyout(a)\n"
        + "".join(f"!$acc serial\na({i}) = 1\n!$acc end serial\n" for i in ("1", "far", "2"))
        + "!$acc end data\nend\n",
        r":8: error: .*(faulted|ILLEGAL_ADDRESS)",
        DEVICES,
    ),
    "stop.cuf": (
        KERNEL.format("if (threadIdx%x == 9) error stop 'ninth'") + LAUNCH.format(32),
        r"(?s):5:.*ninth",
        DEVICES,
    ),
    "divergent.cuf": (
        KERNEL.format(
            "if (threadIdx%x > 9) then\ncall syncthreads()\na(1) = 1\n"
            "else\na(2) = 2\ncall syncthreads()\nend if"
        )
        + LAUNCH.format(32),
        r"divergent.cuf:(6|10).*barrier",
        ["cpu", "host"],
    ),
    "unasked.cuf": (
        KERNEL.format("a(1) = 1") + LAUNCH.format(2048),
        r":11: error: .*invalid configuration",
        DEVICES,
    ),
}
ANY_KERNEL = "!$acc serial\nk = 1\n!$acc end serial\nend\n"
ON_ALL_CORES = (
    "integer :: a(100000)\n!$acc kernels\na = 1\n!$acc end kernels\nprint *, sum(a)\n{}\nend\n"
)


@pytest.mark.parametrize("name", FAILURES)
def test_failure(name, tmp_path):
    text, message, devices = FAILURES[name]
    program = build_text(tmp_path, name, text)
    for device in devices:
        done = execute(program, device)
        assert re.search(message, done.stdout + done.stderr), f"on {device}: {done.stderr}"
        assert done.returncode == 1, device


def libomp_file(number):
    return Path(f"/dev/shm/__KMP_REGISTERED_LIB_{number}_{os.getuid()}")


def test_empty_file_of_a_killed_process(tmp_path):
    program = build_text(tmp_path, "a.acc.f90", ON_ALL_CORES.format(""))
    script = f': > "{libomp_file("$$")}"; exec "$0"'
    done = call(["sh", "-c", script, program], tmp_path, XCUF_DEVICE="cpu")
    assert (done.returncode, done.stdout.split()) == (0, ["100000"])


def test_failure_leaves_no_file(tmp_path):
    fails = "!$acc serial present(a)\na(1) = 1\n!$acc end serial"
    program = build_text(tmp_path, "a.acc.f90", ON_ALL_CORES.format(fails))
    done = call(["sh", "-c", 'echo $$; exec "$0"', program], tmp_path, XCUF_DEVICE="cpu")
    assert "not present" in done.stderr
    assert not libomp_file(done.stdout.split()[0]).exists()


def test_bad_device_name(tmp_path):
    done = execute(build_text(tmp_path, "a.acc.f90", ANY_KERNEL), "tpu")
    assert done.returncode == 1
    assert "XCUF_DEVICE is 'tpu', but must be gpu, cpu or host" in done.stderr


@pytest.mark.skipif(HAS_GPU and not LAUNCHER, reason="this machine has a GPU")
def test_missing_gpu_is_no_fallback(tmp_path):
    program = build_text(tmp_path, "a.acc.f90", ANY_KERNEL)
    done = call([program], tmp_path, XCUF_DEVICE="gpu", CUDA_VISIBLE_DEVICES="")
    assert done.returncode == 1
    assert "XCUF_DEVICE=gpu, but there is no GPU to use" in done.stderr


def test_driver_too_old_for_the_ptx(tmp_path):
    """The stand-in for the driver has one device, and refuses every module."""
    answers = {
        "cuDeviceGetCount": "(int *count) { return *count = 1, 0; }",
        "cuModuleLoadDataEx": "() { return 222; }",
    }
    headers = "".join(path.read_text() for path in C_SOURCES.rglob("*.h"))
    table = re.findall(r'F\(\w+, (cu\w+), "(\w*)"', headers)
    functions = [f"int {n}{v}{answers.get(n, '() { return 0; }')}\n" for n, v in table]
    (tmp_path / "driver.c").write_text("".join(functions))
    call([*c_compiler(), "-shared", "-fPIC", "driver.c", "-o", "libcuda.so.1"], tmp_path)
    program = build_text(tmp_path, "a.acc.f90", ANY_KERNEL)
    done = call([program], tmp_path, XCUF_DEVICE="", LD_LIBRARY_PATH=str(tmp_path))
    assert done.returncode == 1
    assert "a.acc.f90:1: note: the CUDA driver is too old" in done.stderr
    assert "a.acc.f90:1: error: cuModuleLoadDataEx failed" in done.stderr
