"""
Random CUDA kernels with a thread for each cell of a grid, and tests for its edges. The same body
also runs on the host, one thread after another, and a program prints whether the two agree.
"""

import random

LAUNCHES = [
    ((16, 4, 1), (5, 3, 2)),
    ((8, 2, 2), (9, 6, 1)),
    ((16, 1, 1), (3, 12, 2)),
    ((5, 3, 1), (15, 4, 1)),
    ((1, 1, 2), (14, 5, 1)),
    ((16, 12, 1), (1, 1, 2)),
]
"""Blocks and grids. None is wider than 16, so a thread has its own cell under every formula."""
PLACES = [
    "(blockIdx%x - 1) * blockDim%x + threadIdx%x",
    "threadIdx%x + blockDim%x * blockIdx%x - blockDim%x + 1",
    "(blockIdx%x - 1) * 16 + threadIdx%x",
    "82 - (blockIdx%x - 1) * blockDim%x - threadIdx%x",
    "int(blockIdx%x - 1, 8) * blockDim%x + threadIdx%x - 1",
    "(threadIdx%x - 1) * gridDim%x + blockIdx%x",
    "(blockIdx%x - 1) * blockDim%x + threadIdx%x; i = i + 1",
]
TESTS = [
    *("i <= n", "i < n", "i > 1", "n >= i", "i >= m", "n - i > m", "i + 1 <= limit", "i == n"),
    *("j <= n / 6", "j > 1", "k < 2", "k <= m", "j == m", "i <= huge(i)", "i > -huge(i)"),
    *("i /= m", "i > j", "2 * i < n", "mod(i + j, 2) == 0", "n > 5", "x(i, j, k) > 3"),
    "(i < 9 .or. i > n)",
]
GUARDS = [
    "if ({}) then\n{body}\nend if",
    "if (.not. ({})) return\n{body}",
    "inside = {}\nif (inside) then\n{body}\nend if",
    "if ({}) then\n{body}\nelse\ny(i, j, k) = 7\nend if",
    "y(i, j, k) = y(i, j, k) + 1\nif (.not. ({})) return\n{body}",
]
STATEMENTS = [
    "own = own + x(i - 1, j, k) + x(i + 1, j + 1, k)",
    "y(i, j, k) = y(i, j, k) + own",
    "own = own + i + 3 * j",
    "do l = 1, 4; z(i, j, k, l) = own; own = own + x(i, j, k); end do",
    "do l = 1, m; z(i, j, k, l + 1) = z(i, j, k, l) + own; end do",
    "do l = 1, m; own = own + x(i, l, 1); end do",
    "do l = 1, mod(i, 3); own = own + l; end do",
    "do l = 1, m; kept(l) = own + l; z(i, j, k, l) = l; end do; own = kept(1 + mod(i, m))",
    "own = own + x(j, 1 + mod(i, 12), k)",
    "if (i > n / 2) own = 2 * own",
    "if (j > m) return",
]
TELLING = ["threadIdx%x", "blockIdx%x", "column()", "blockDim%x", "gridDim%x", "threadIdx%y"]

SOURCE = """
module {name}
use cudafor
implicit none
integer, constant :: limit
contains
attributes(device) integer function column()
  column = blockIdx%x
end function
attributes(global) subroutine kernel(n, m, x, y, z)
{declarations}
  value :: n, m
{body}
end subroutine
subroutine thread(threadIdx, blockIdx, blockDim, gridDim, limit, n, m, x, y, z)
  type(dim3) :: threadIdx, blockIdx, blockDim, gridDim
  integer :: limit
{declarations}
{host_body}
end subroutine
subroutine run()
{declarations}
  attributes(managed) :: x, y, z
  integer, parameter :: shapes(3, 2, {launches}) = reshape({shapes}, [3, 2, {launches}])
  integer, parameter :: bounds(*) = [0, 1, 17, 48, 61, 90]
  integer :: launch, bound, way, wrong, b(3), g(3), t
  real(8) :: sums(2)
  x = reshape([(mod(t * 7, 17), t = 1, size(x))], shape(x))
  wrong = 0
  do launch = 1, {launches}
    b = shapes(:, 1, launch); g = shapes(:, 2, launch)
    do bound = 1 + mod(launch, 2), size(bounds), 2
      n = bounds(bound); limit = n
      do way = 1, 2
        y = 1; z = 2
        if (way == 1) call kernel<<<triple(g), triple(b)>>>(n, 3, x, y, z)
        do t = 0, (way - 1) * product(b) * product(g) - 1
          call thread(nth(t, b), nth(t / product(b), g), triple(b), triple(g), n, n, 3, x, y, z)
        end do
        t = cudaDeviceSynchronize()
        sums(way) = checksum(y, size(y)) + checksum(z, size(z))
      end do
      if (sums(1) /= sums(2)) wrong = wrong + 1
    end do
  end do
  print '(a, 1x, i0)', '{name}', wrong
contains
  type(dim3) function triple(a)
    integer :: a(3)
    triple = dim3(a(1), a(2), a(3))
  end function
  type(dim3) function nth(t, a)
    integer :: t, a(3)
    nth = triple(1 + mod(t / [1, a(1), a(1) * a(2)], a))
  end function
  real(8) function checksum(a, count)
    integer :: count, t
    {type}, managed :: a(count)
    checksum = 0
    do t = 1, count
      checksum = checksum + t * real(a(t), 8)
    end do
  end function
end subroutine
end module
"""
DECLARATIONS = """
  integer :: n, m, i, j, k, l
  logical :: inside
  {type} :: x(-1:242, 13, 2), y(0:241, 12, 2), z(0:241, 12, 2, 4), own, kept(3)
"""


class Kernel:
    def __init__(self, seed):
        self.name, self.random = f"grid{seed}", random.Random(seed)

    def body(self):
        choose, sample = self.random.choice, self.random.sample
        extra = choose(TELLING) if self.random.random() < 0.3 else "1"
        statements = sample(STATEMENTS, self.random.randint(1, 3))
        body = "\n".join([f"own = {extra}", *statements, "y(i, j, k) = y(i, j, k) + own"])
        for _ in range(choose([0, 1, 1, 1, 2])):
            test = " .and. ".join(sample(TESTS, choose([1, 1, 2, 3])))
            body = choose(GUARDS).format(test, body=body)
        return f"""
i = {choose([*PLACES, *PLACES[:1] * 3])}
j = (blockIdx%y - 1) * blockDim%y + threadIdx%y
k = (blockIdx%z - 1) * blockDim%z + threadIdx%z
{body}"""

    def source(self):
        type, body = self.random.choice(["integer", "real(4)", "real(8)"]), self.body()
        return SOURCE.format(
            name=self.name,
            type=type,
            declarations=DECLARATIONS.format(type=type),
            body=body,
            host_body=body.replace("column()", "blockIdx%x"),
            launches=len(LAUNCHES),
            shapes=[size for launch in LAUNCHES for shape in launch for size in shape],
        )
