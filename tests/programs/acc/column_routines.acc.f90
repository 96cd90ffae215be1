! Routines as weather models write them: data directives inside, nests under loop directives, and
! work arrays that Cray pointers cut from one buffer. Each is also called from the host.
module columns
  use accel_lib
  implicit none
contains
  subroutine clip(n, levels, q)
    integer :: n, levels, q(n, levels), i, k
    !$acc routine vector
    !$acc data present(q)
    !$acc loop vector
    do i = 1, n
      do k = 1, levels
        if (q(i, k) > 8) q(i, k) = 8
      end do
    end do
    !$acc end data
  end subroutine

  subroutine accumulate(n, levels, q, buffer)
    integer :: n, levels, q(n, levels), buffer(2 * n * levels), i, k
    integer :: down(n, levels), up(n, levels)
    pointer (to_down, down), (to_up, up)
    !$acc routine vector
    !$acc declare present(q)
    to_down = loc(buffer)
    to_up = to_down + 4 * n * levels
    !$acc loop vector
    do i = 1, n
      down(i, 1) = q(i, 1)
      up(i, levels) = q(i, levels)
      do k = 2, levels
        down(i, k) = down(i, k - 1) + q(i, k)
        up(i, levels + 1 - k) = up(i, levels + 2 - k) + q(i, levels + 1 - k)
      end do
      q(i, :) = down(i, :) - 2 * up(i, :)
    end do
  end subroutine
end module

program column_routines
  use columns
  implicit none
  integer, parameter :: n = 150, levels = 6, blocks = 5
  integer, dimension(n, levels, blocks) :: q, on_host, expected
  integer :: buffer(2 * n * levels, blocks), b, k

  q = reshape([(mod(k * 7, 13), k = 1, size(q))], shape(q))
  do k = 1, levels
    expected(:, k, :) = sum(min(q(:, :k, :), 8), 2) - 2 * sum(min(q(:, k:, :), 8), 2)
  end do
  on_host = q
  !$acc data create(on_host)
  do b = 1, blocks
    call clip(n, levels, on_host(:, :, b))
    call accumulate(n, levels, on_host(:, :, b), buffer(:, b))
  end do
  !$acc end data

  !$acc parallel loop gang copy(q) create(buffer)
  do b = 1, blocks
    call clip(n, levels, q(:, :, b))
    call accumulate(n, levels, q(:, :, b), buffer(:, b))
  end do
  if (any(on_host /= expected)) error stop 'host'
  if (any(q /= expected)) error stop 'device'
  print *, 'PASS'
end program
