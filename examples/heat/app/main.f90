! Spreads a spike of heat along a rod. Its variance grows by twice the diffusivity in each step.
program main
  use rod
  implicit none
  integer, parameter :: n = 1001, centre = 501
  real(8) :: a(n), b(n)
  integer :: i

  a = 0
  b = 0
  a(centre) = 1
  diffusivity = 0.25d0
  !$omp target update to(diffusivity)
  !$omp target data map(tofrom: a) map(to: b)
  do i = 1, 20
    call step(a, b)
    call step(b, a)
  end do
  !$omp end target data
  print '(a, f6.2)', "variance", sum(a * [((i - centre)**2, i = 1, n)])
end program
