"""
Random nests that end in loops over a few components, with reductions on scalars and on arrays. The
same nest also runs without directives, and a program prints whether the two agree.
"""

import random

STATEMENTS = [
    "y(k, j, i) = y(k, j, i) + x(k, i) * x(j, i)",
    "y(k, j, i) = nint(exp(real(mod(int(x(k, i)), 3))))",
    "if (x(k, i) > j) y(k, j, i) = k",
    "sums(k, j) = sums(k, j) + x(k, i) * x(j, i)",
    "sums(j, k) = x(k, i) + sums(j, k)",
    "sums(2, 1) = sums(2, 1) + x(k, i)",
    "sums(k, 1) = sums(k, 1) - x(j, i)",
    "sums(2 * k, j) = sums(2 * k, j) + nint(exp(real(mod(i, 3))))",
    "sums(41 - k, j) = sums(41 - k, j) + x(k, i) * 8 / 4",
    "if (x(k, i) > 4) sums(k, j) = sums(k, j) + 1",
    "sums(1 + mod(i, 5), k) = sums(1 + mod(i, 5), k) + j",
    "least(k) = min(least(k), x(k, i) - mod(i, 29))",
    "least(3) = min(x(j, i) - k, least(3))",
    "total = total + x(k, i) - j",
    "most = max(most, x(k, i) + mod(i * j, 31))",
]
CLAUSES = "reduction(+: sums, total) reduction(min: least) reduction(max: most)"
DIRECTIVES = [
    f"!$acc parallel loop copy(y) {CLAUSES}",
    f"!$acc parallel loop collapse(2) copy(y) {CLAUSES}",
    f"!$acc parallel loop gang vector collapse(3) copy(y) {CLAUSES}",
    f"!$omp target teams distribute parallel do collapse(3) {CLAUSES}",
    f"!$omp target teams distribute parallel do simd collapse(3) {CLAUSES}",
]

SOURCE = """
module {name}
implicit none
contains
subroutine run()
  integer, parameter :: counts(*) = [0, 1, 15, 33, 130]
  integer :: n, i, j, k, way, count, wrong
  {type} :: x(20, 130), y({rows}, {columns}, 130), sums(40, 20), least(20), total, most
  real(8) :: checks(5, 2)
  do i = 1, 130
    x(:, i) = [(mod(i + 7 * k, 9), k = 1, 20)]
  end do
  wrong = 0
  do count = 1, size(counts)
    n = counts(count)
    do way = 1, 2
      y = 1; sums = 2; least = 3; total = 4; most = 5
      if (way == 1) then
{directive}
{nest}
      else
{nest}
      end if
      checks(:3, way) = [checksum(y, size(y)), checksum(sums, size(sums)), checksum(least, 20)]
      checks(4:, way) = [total, most]
    end do
    if (any(checks(:, 1) /= checks(:, 2))) wrong = wrong + 1
  end do
  print '(a, 1x, i0)', '{name}', wrong
end subroutine
real(8) function checksum(a, count)
  integer :: count, t
  {type} :: a(count)
  checksum = 0
  do t = 1, count
    checksum = checksum + t * real(a(t), 8)
  end do
end function
end module
"""


class Kernel:
    def __init__(self, seed):
        self.name, self.random = f"components{seed}", random.Random(seed)

    def source(self):
        choose = self.random.choice
        rows, columns = choose([1, 2, 3, 3, 4, 5, 8, 9, 20]), choose([1, 2, 3, 8, 9])
        body = self.random.sample(STATEMENTS, self.random.randint(1, 3))
        heads = ["do i = 1, n", f"do j = 1, {columns}", f"do k = 1, {rows}"]
        return SOURCE.format(
            name=self.name,
            type=choose(["integer", "real(4)", "real(8)"]),
            rows=rows,
            columns=columns,
            directive=choose(DIRECTIVES),
            nest="\n".join([*heads, *body, *["end do"] * 3]),
        )
