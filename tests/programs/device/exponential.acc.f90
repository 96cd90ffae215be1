! The exponential is within two units of the last place of the host's, over the whole range.
program exponential
  use ieee_arithmetic
  implicit none
  integer, parameter :: n = 20001
  real(8) :: x(n), y(n), edges(5)
  real(4) :: single_x(n), single_y(n)
  integer :: i

  x = [(-745 + i * (1454.7d0 / n), i = 1, n)]
  single_x = [(-103 + i * (191.7 / n), i = 1, n)]
  edges = [0d0, 710d0, -800d0, ieee_value(0d0, ieee_quiet_nan), ieee_value(0d0, ieee_negative_inf)]
  !$acc kernels
  y = exp(x)
  single_y = exp(single_x)
  edges = exp(edges)
  !$acc end kernels
  if (any(abs(y - exp(x)) > 2 * spacing(exp(x)))) error stop "double"
  if (any(abs(single_y - exp(single_x)) > 2 * spacing(exp(single_x)))) error stop "single"
  if (edges(1) /= 1 .or. edges(2) <= huge(0d0) .or. edges(3) /= 0) error stop "range"
  if (.not. ieee_is_nan(edges(4)) .or. edges(5) /= 0) error stop "special values"
  print *, "PASS"
end program
