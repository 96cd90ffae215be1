! Each block sums its part of a vector by halving, with a barrier at each step.
#ifndef PEER
module tree_sum_kernel
contains
  attributes(global) subroutine add_up(n, a, sums)
    integer, value :: n
    real(8) :: a(n), sums(*)
    real(8), shared :: part(256)
    integer :: t, i, half
    t = threadIdx%x
    i = (blockIdx%x - 1) * blockDim%x + t
    part(t) = 0
    if (i <= n) part(t) = a(i)
    call syncthreads()
    half = blockDim%x / 2
    do while (half > 0)
      if (t <= half) part(t) = part(t) + part(t + half)
      call syncthreads()
      half = half / 2
    end do
    if (t == 1) sums(blockIdx%x) = part(1)
  end subroutine
end module
#endif

program tree_sum
#ifdef PEER
  use peer
#else
  use cudafor
  use tree_sum_kernel
#endif
  use timing
  implicit none
  integer :: n
  real(8), allocatable :: a(:), sums(:), results(:)
  !@cuf attributes(device) :: a, sums

  n = problem_size()
  allocate (a(n), sums((n + 255) / 256))
  a = pattern(n, 1)
  do while (another_step())
#ifdef PEER
    call launch('tree_sum', [n], [256], [scalar(n), array(a), array(sums)])
#else
    call add_up<<<size(sums), 256>>>(n, a, sums)
#endif
  end do
  results = sums
  call report(results)
end program
