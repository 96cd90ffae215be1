! A matrix product through 16 x 16 tiles in shared memory.
#ifndef PEER
module tiled_product_kernel
contains
  attributes(global) subroutine multiply(n, a, b, c)
    integer, value :: n
    real :: a(n, n), b(n, n), c(n, n)
    real, shared :: left(16, 16), right(16, 16)
    integer :: x, y, i, j, k, tile
    real :: total
    x = threadIdx%x
    y = threadIdx%y
    i = (blockIdx%x - 1) * 16 + x
    j = (blockIdx%y - 1) * 16 + y
    total = 0
    do tile = 0, n - 1, 16
      left(x, y) = a(i, tile + y)
      right(x, y) = b(tile + x, j)
      call syncthreads()
      do k = 1, 16
        total = total + left(x, k) * right(k, y)
      end do
      call syncthreads()
    end do
    c(i, j) = total
  end subroutine
end module
#endif

program tiled_product
#ifdef PEER
  use peer
#else
  use cudafor
  use tiled_product_kernel
#endif
  use timing
  implicit none
  integer :: n
  real, allocatable :: a(:, :), b(:, :), c(:, :), results(:, :)
  !@cuf attributes(device) :: a, b, c

  n = problem_size()
  allocate (a(n, n), b(n, n), c(n, n))
  a = reshape(real(pattern(n * n, 1)), [n, n])
  b = reshape(real(pattern(n * n, 2)), [n, n])
  do while (another_step())
#ifdef PEER
    call launch('tiled_product', [n, n], [16, 16], [scalar(n), array(a), array(b), array(c)])
#else
    call multiply<<<dim3(n / 16, n / 16, 1), dim3(16, 16, 1)>>>(n, a, b, c)
#endif
  end do
  results = c
  call report(real(reshape(results, [n * n]), 8))
end program
