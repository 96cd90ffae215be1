! A transpose through a padded tile in shared memory.
#ifndef PEER
module tiled_transpose_kernel
contains
  attributes(global) subroutine turn(n, a, b)
    integer, value :: n
    real :: a(n, n), b(n, n)
    real, shared :: tile(33, 32)
    integer :: x, y, i, j, k
    x = threadIdx%x
    y = threadIdx%y
    i = (blockIdx%x - 1) * 32
    j = (blockIdx%y - 1) * 32
    do k = 0, 24, 8
      tile(x, y + k) = a(i + x, j + y + k)
    end do
    call syncthreads()
    do k = 0, 24, 8
      b(j + x, i + y + k) = tile(y + k, x)
    end do
  end subroutine
end module
#endif

program tiled_transpose
#ifdef PEER
  use peer
#else
  use cudafor
  use tiled_transpose_kernel
#endif
  use timing
  implicit none
  integer :: n
  real, allocatable :: a(:, :), b(:, :), results(:, :)
  !@cuf attributes(device) :: a, b

  n = problem_size()
  allocate (a(n, n), b(n, n))
  a = reshape(real(pattern(n * n, 1)), [n, n])
  do while (another_step())
#ifdef PEER
    call launch('tiled_transpose', [n, n / 4], [32, 8], [scalar(n), array(a), array(b)])
#else
    call turn<<<dim3(n / 32, n / 32, 1), dim3(32, 8, 1)>>>(n, a, b)
#endif
  end do
  results = b
  call report(real(reshape(results, [n * n]), 8))
end program
