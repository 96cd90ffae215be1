! Allocatable records with no allocatable components, for which flang invents a mapper.
program record_arrays
  implicit none
  type point
    integer :: x(2)
  end type
  type particle
    type(point) :: at
    integer :: mass
  end type
  type(particle), allocatable :: p(:), push
  integer :: i

  allocate (p(0:299), push)
  p = [(particle(point([i, -i]), mod(i, 7)), i = 0, 299)]
  push = particle(point([2, 3]), 1)
  !$omp target data map(to: push) map(tofrom: p(10:199))
  !$omp target teams distribute parallel do
  do i = 10, 199
    p(i)%at%x = p(i)%at%x + p(i)%mass * push%at%x
  end do
  !$omp end target data
  do i = 0, 299
    if (any(p(i)%at%x /= [i, -i] + merge(mod(i, 7), 0, i >= 10 .and. i < 200) * [2, 3])) stop 1
  end do
  print *, 'PASS'
end program
