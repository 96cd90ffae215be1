! Array statements in kernels regions give what the host computes.
module arrays
  implicit none
contains
  elemental real(8) function square(x)
    !$acc routine seq
    real(8), intent(in) :: x
    square = x * x
  end function

  pure real(8) function pair(x)
    !$acc routine seq
    real(8), intent(in) :: x(2)
    pair = x(1) - x(2)
  end function

  ! flang accepts this, though the standard does not.
  pure integer function next(counter)
    !$acc routine seq
    integer, intent(inout) :: counter
    counter = counter + 1
    next = counter
  end function

  subroutine statements(a, b, w, r, k, on_device)
    real(8) :: a(:, :), b(:, :), w(200), r(12)
    integer :: k(4), i, j, n
    logical :: on_device
    n = size(a, 1)
    !$acc kernels if(on_device)
    where (a > 9) b = a - b
    where (b > 0)
      a = a + b
    elsewhere
      b = -a
    end where
    forall (i = 1:n, j = 1:n) b(i, j) = b(i, j) + a(j, i)
    forall (i = 2:n, a(i, 1) > 3) a(i, 2) = a(i - 1, 2) + 1
    forall (i = n:2:-3, j = 2:n, b(i, j) > 8) b(i, j) = b(j, i) - 2
    a(2:, 7) = a(2:, n - 1) + a(2:, 7)
    a(n:1:-1, 3) = a(:, 3) + 1
    do j = 2, n - 1
      b(2::2, j) = b(1::2, j + 1) + 1
    end do
    r(1) = maxval(abs(a - b))
    r(2) = minval(b)
    r(3) = minval(a, mask=b > 20)
    r(4) = maxval(a, mask=b > 1d9)
    r(5) = sum(a, mask=b > a)
    r(6) = maxval(a(:0, :))
    k(1) = count(a > b)
    k(2) = maxval(int(b), mask=a < 7)
    k(3) = minval(int(b), mask=a < -1d9)
    b = b + spread(w, 1, n)
    do j = 1, n
      b(:, j) = b(:, j) + a(:, j) * w(j)
    end do
    do j = 2, n
      a(:, j) = a(:, j - 1) - a(:, j)
    end do
    do j = 1, n
      a(j, :) = a(j, :) + a(:, j) * 0 + mod(a(1, j), 3d0)
    end do
    do j = 1, n
      w(j) = maxval(a(:, j), mask=b(:, j) > 5) / 8 + count(a(j, :) > 0)
    end do
    w = mod(w, 64d0) + minval(b, dim=2)
    b = square(mod(b, 8d0))
    do i = 2, n - 1
      w(i + 1) = mod(pair(w(i - 1)), 32d0)
    end do
    do i = 1, n - 1
      w(i) = pair(w(i))
    end do
    k(4) = maxloc(w, dim=1)
    r(7) = norm2(b(:4, 1)) * 0 + sum(b)
    !$acc end kernels
  end subroutine
end module

program kernels_arrays
  use arrays
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 200
  real(8) :: a(n, n, 2), b(n, n, 2), w(n, 2), r(12, 2), x(999), found(5)
  integer :: k(4, 2), i, j, m

  do m = 1, 2
    a(:, :, m) = reshape([((mod(7 * i + j * j, 31), i = 1, n), j = 1, n)], [n, n])
    b(:, :, m) = reshape([((mod(i * i + 5 * j, 23), i = 1, n), j = 1, n)], [n, n])
    w(:, m) = [(mod(i, 7), i = 1, n)]
    r(:, m) = 0
    call statements(a(:, :, m), b(:, :, m), w(:, m), r(:, m), k(:, m), m == 1)
  end do
  if (any(a(:, :, 1) /= a(:, :, 2)) .or. any(b(:, :, 1) /= b(:, :, 2))) error stop 'matrices'
  if (any(w(:, 1) /= w(:, 2))) error stop 'vector'
  if (any(r(:, 1) /= r(:, 2)) .or. any(k(:, 1) /= k(:, 2))) error stop 'reductions'
  if (r(4, 1) /= -huge(r) .or. r(6, 1) /= -huge(r) .or. k(3, 1) /= huge(k)) error stop 'empty'

  x = ieee_value(x, ieee_quiet_nan)
  x(700) = -5
  x(800) = ieee_value(x(1), ieee_positive_inf)
  !$acc kernels
  found(1) = maxval(x(:699))
  found(2) = maxval(x(:799))
  found(3) = minval(x, mask=x /= x)
  found(4) = minval(x, mask=x > 0)
  found(5) = minval(x)
  !$acc end kernels
  if (.not. all(ieee_is_nan(found([1, 3])))) error stop 'only NaNs'
  if (any(found([2, 5]) /= -5) .or. found(4) /= x(800)) error stop 'some NaNs'

  k = 0
  !$acc kernels
  do i = 1, size(x)
    x(i) = next(k(1, 1))
  end do
  !$acc end kernels
  if (k(1, 1) /= size(x) .or. any(x /= [(i, i = 1, size(x))])) error stop 'counter'
  print *, 'PASS'
end program
