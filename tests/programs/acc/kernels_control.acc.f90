! Sequential loops and IFs around the parallel loops of `kernels`, and DO CONCURRENT.
program kernels_control
  implicit none
  integer, parameter :: n = 200
  integer :: i, j

  call sweeps(n, 3, .true.)
  call sweeps(n, 2, .false.)
  call sweeps(n, 0, .true.)
  call triangle(40)
  call concurrent(n, 30)
  print *, 'PASS'

contains

  subroutine sweeps(n, rounds, doubles)
    integer :: n, rounds, u(n), v(n), expected(n), round, change, last, biggest, gain
    logical :: doubles
    u = [(mod(i * 37, 19), i = 1, n)]
    expected = u
    last = -1
    gain = 1
    do round = 1, rounds
      v = expected + cshift(expected, 1) + gain
      last = maxval(v - expected)
      if (doubles) then
        expected = 2 * v
      else if (round == 1) then
        expected(1) = 7
      else
        expected = v - round
      end if
      gain = gain + round
    end do

    biggest = -1
    gain = 1
    !$acc kernels
    do round = 1, rounds
      change = 0
      do i = 1, n
        v(i) = u(i) + u(mod(i, n) + 1) + gain
        change = max(change, v(i) - u(i))
      end do
      biggest = change
      if (doubles) then
        u = 2 * v
      else if (round == 1) then
        u(1) = 7
      else
        u = v - round
      end if
      gain = gain + round
    end do
    ! Only the device knows this condition.
    if (u(1) >= 0) u = u + 1
    !$acc end kernels
    if (any(u /= expected + 1) .or. biggest /= last) error stop 'sweeps'
  end subroutine

  subroutine triangle(n)
    integer :: n, p(0:n, 0:n), ends(2)
    p = 0
    p(0, :) = 1
    !$acc kernels
    do j = 1, n
      do i = 1, j
        p(i, j) = mod(p(i, j - 1) + p(i - 1, j - 1), 1000003)
      end do
    end do
    ends = [i, j]
    !$acc end kernels
    if (p(5, 40) /= 658008 .or. p(40, 40) /= 1 .or. any(ends /= 41)) error stop 'triangle'
  end subroutine

  subroutine concurrent(n, m)
    integer :: n, m, a(n, m), b(n, m), t, offset, row(3), total, counts(0:2), least
    a = reshape([(mod(i * 31, 17), i = 1, n * m)], [n, m])
    b = -1
    t = -5
    offset = 100
    total = 1
    counts = 0
    least = 99
    !$acc kernels
    do concurrent (i = 1:n, j = m:1:-1, a(i, j) > 8) local(t, row) local_init(offset)
      t = a(i, j)
      row = [t, i, j]
      offset = offset + sum(row)
      b(i, j) = offset
    end do
    !$acc end kernels
    do j = 1, m
      if (any(b(:, j) /= merge([(100 + a(i, j) + i + j, i = 1, n)], -1, a(:, j) > 8))) stop 1
    end do
    if (t /= -5 .or. offset /= 100) error stop 'local'

    !$acc parallel
    do concurrent (integer(8) :: k = 1:n, l = 1:m, a(k, l) /= 0) &
      reduce(+: total, counts) reduce(min: least)
      total = total + a(k, l)
      counts(mod(a(k, l), 3)) = counts(mod(a(k, l), 3)) + 1
      least = min(least, a(k, l))
    end do
    !$acc end parallel
    if (total /= 1 + sum(a) .or. least /= 1) error stop 'reduce'
    if (any(counts /= [(count(mod(a, 3) == i .and. a /= 0), i = 0, 2)])) error stop 'counts'
  end subroutine
end program
