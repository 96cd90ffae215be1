! Automatic and private arrays do not overlap, whether or not they fit a thread's own memory.
module columns
contains
  integer function weigh(n, seed)
    !$acc routine seq
    integer, value :: n, seed
    integer :: up(n), k
    real(8) :: down(3 * n)
    up = [(seed + k, k = 1, n)]
    down = seed
    weigh = sum(up(n:1:-1) * [(k, k = 1, n)]) + nint(sum(down))
  end function
end module

program automatic_arrays
  use columns
  implicit none
  integer, parameter :: count = 300
  integer :: found(count), i, k, n

  !$acc parallel loop copyout(found) num_gangs(2) vector_length(32) private(n)
  do i = 1, count
    n = 1 + mod(i * i, 23) * i / 8
    block
      integer :: growing(n)
      growing = i
      found(i) = weigh(n, i)
      found(i) = found(i) + sum(growing)
    end block
  end do
  do i = 1, count
    n = 1 + mod(i * i, 23) * i / 8
    if (found(i) /= sum([((i + n + 1 - k) * k, k = 1, n)]) + 4 * n * i) error stop
  end do
  print *, 'PASS'
end program
