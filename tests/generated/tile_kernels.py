"""
Random CUDA kernels whose threads read and write a shared tile in turn, under conditions, and add to
totals. The host does each phase for all threads, and a program prints whether the two agree.
"""

import random

BLOCKS = [(8, 8), (4, 4), (5, 3), (16, 4), (8, 1), (32, 2), (24, 3), (2, 7), (17, 2), (64, 1)]
TESTS = [
    *("i <= k", "i == k", "i > k", "j == k", "i == 1", "i == w", "i /= j", "i + k > w", "k > 1"),
    *("mod(i + j + k, 3) == 0", "own > 6", "own < k", "i == 1 .and. own > 2", "i > w / 2"),
]
READS = [
    "own = own + s(i - 1, j) + s(i + 1, j)",
    "own = s(i, j + 1) + u(i, j)",
    "own = own + s(min(k, w), j) + u(w + 1 - i, j)",
    "own = own + nint(exp(real(mod(int(s(i, j)), 3))))",
    "do l = 1, mod(i, 3); own = own + s(i + l - 2, j - 1); end do",
    "do l = 1, k; own = own + u(i, 1 + mod(l, h)); end do",
    "own = mod(int(own), 5)",
    "ADD(totals(k), own)",
    "ADD(totals(4 + mod(j, 2)), own - own + 1)",
    "ADD(part(1 + mod(k, 2)), own)",
]
WRITES = [
    "s(i, j) = mod(int(own), 11)",
    "u(i, j) = mod(int(own + u(i, j)), 13)",
    "s(i, j) = mod(int(s(i, j)) + k, 7); u(i, j) = k",
    "ADD(u(i, j), own - own + k)",
    "do l = 1, mod(i + k, 3); u(i, j) = mod(int(u(i, j)) + l, 9); end do",
]

SOURCE = """
module {name}
use cudafor
implicit none
integer, parameter :: w = {w}, h = {h}, blocks = 3
contains
attributes(global) subroutine kernel(n, y, totals)
{declarations}
  value :: n
  attributes(shared) :: s, u, part
  b = blockIdx%x; i = threadIdx%x; j = threadIdx%y
{device}
end subroutine
subroutine plain(n, y, totals)
{declarations}
  {type} :: owns(w, h)
  owns = 0
  do b = 1, blocks
{host}
  end do
end subroutine
subroutine run()
  {type}, managed :: y(w, h, blocks), totals(7)
  {type} :: expected(w, h, blocks), sums(7)
  integer :: status
  totals = 0; sums = 0
  call kernel<<<blocks, dim3(w, h, 1)>>>(3, y, totals)
  status = cudaDeviceSynchronize()
  call plain(3, expected, sums)
  print '(a, 1x, i0)', '{name}', count(y /= expected) + count(totals /= sums)
end subroutine
end module
"""
DECLARATIONS = """
  integer :: n, b, i, j, k, l
  {type} :: y(w, h, blocks), totals(7), s(0:w + 1, 0:h + 1), u(w, h), part(2), own, old
"""
START = """
own = mod(3 * i + j + b, 7); u(i, j) = mod(i * j, 5)
do k = j - 1, h + 1, h; do l = i - 1, w + 1, w; s(l, k) = mod(l + 2 * k, 6); end do; end do
if (i <= 2 .and. j == 1) part(i) = 0"""
END = "y(i, j, b) = own + 3 * s(i, j) + 7 * u(i, j)\nif (i <= 2 .and. j == 1) then\n{}\nend if"


def spell(statement, form):
    if not statement.startswith("ADD("):
        return statement
    return form.format(*statement[4:-1].rsplit(", ", 1))


def on_device(phase):
    lines = [spell(line, "old = atomicAdd({}, {})") for line in phase.splitlines()]
    return "\n".join([*lines, "call syncthreads()"])


def on_host(phase):
    lines = [spell(line, "{0} = {0} + ({1})") for line in phase.splitlines()]
    start, end = "do j = 1, h; do i = 1, w; own = owns(i, j)", "owns(i, j) = own; end do; end do"
    return "\n".join([start, *lines, end])


class Kernel:
    def __init__(self, seed):
        self.name, self.random = f"tile{seed}", random.Random(seed)

    def statement(self, choices):
        first, second = self.random.sample(choices, 2)
        test = self.random.choice(TESTS)
        guarded = f"if ({test}) then\n{first}\n"
        return self.random.choice([first, f"{guarded}end if", f"{guarded}else\n{second}\nend if"])

    def phase(self, choices):
        return "\n".join(self.statement(choices) for _ in range(self.random.randint(1, 2)))

    def source(self):
        type = self.random.choice(["integer", "real(4)", "real(8)"])
        w, h = self.random.choice(BLOCKS)
        phases = self.phase(READS), self.phase(WRITES)
        end = END.format("ADD(totals(5 + i), part(i))")

        def code(form):
            return "\n".join([form(START), "do k = 1, n", *map(form, phases), "end do", form(end)])

        return SOURCE.format(
            name=self.name,
            type=type,
            w=w,
            h=h,
            declarations=DECLARATIONS.format(type=type),
            device=code(on_device),
            host=code(on_host),
        )
