! A section of constant shape is more than its first element, by which flang names it.
program kernels_sections
  implicit none
  integer, parameter :: n = 3000
  integer :: a(10, n), c(10, 4, n), x(n), j

  a = 0
  c = 0
  x = 0
  !$acc kernels
  do j = 2, n
    a(1:10, j) = a(2, j - 1) + 1
  end do
  do j = 2, n
    c(:, 1:2, j) = c(1, 2, j - 1) + 2
  end do
  do j = 1, n - 3
    x(j:j + 3) = x(j:j + 3) + 1
  end do
  !$acc end kernels
  if (any(a(7, :) /= [(j, j = 0, n - 1)])) error stop 'columns'
  if (any(c(7, 1, :) /= 2 * a(7, :))) error stop 'planes'
  if (any(x(4:n - 3) /= 4)) error stop 'windows'
  print *, 'PASS'
end program
