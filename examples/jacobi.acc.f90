! OpenACC: heat spreads from one edge of a plate, while the data stays on the device.
program main
  implicit none
  integer, parameter :: n = 64
  real(8) :: u(0:n + 1, 0:n + 1), next(n, n)
  integer :: i, j, step
  u = 0
  u(0, :) = 100
  !$acc data copy(u) create(next)
  do step = 1, 50
    !$acc parallel loop collapse(2)
    do j = 1, n
      do i = 1, n
        next(i, j) = (u(i - 1, j) + u(i + 1, j) + u(i, j - 1) + u(i, j + 1))/4
      end do
    end do
    !$acc kernels
    u(1:n, 1:n) = next
    !$acc end kernels
  end do
  !$acc end data
  print '(a, f0.3)', 'temperature next to the hot edge = ', u(1, n/2)
end program
