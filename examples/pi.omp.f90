! OpenMP target: pi by the midpoint rule.
program main
  implicit none
  integer, parameter :: n = 100000
  real(8) :: area
  integer :: i
  area = 0
  !$omp target teams distribute parallel do reduction(+:area)
  do i = 1, n
    area = area + 4/(1 + ((i - 0.5d0)/n)**2)
  end do
  print '(a, f0.8)', 'pi = ', area/n
end program
