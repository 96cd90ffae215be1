! needs: discrete
! Maps that flang describes oddly: of the host's scalars, of single columns, and by default.
module implicit_m
  implicit none
  type vector
    integer :: length
    real, pointer :: values(:)
  end type
  !$omp declare mapper(vector :: v) map(v, v%values(1:v%length))
  integer :: counted, resident = 5
  !$omp declare target(resident)
contains
  subroutine fill(v)
    !$omp declare target
    type(vector) :: v
    v%values = 3
  end subroutine
end module

program implicit_maps
  use implicit_m
  implicit none
  type pair
    integer :: first, rest(4)
    integer, pointer :: link
  end type
  type(pair) :: p, q
  type(vector) :: v
  integer, target :: linked
  integer :: cube(6, 5, 4), i, flag, total
  cube = reshape([(i, i = 1, 120)], shape(cube))
  !$omp target map(tofrom: cube(2:5, 3, 2))
  cube(2:5, 3, 2) = -cube(2:5, 3, 2)
  !$omp end target
  if (any(cube(2:5, 3, 2) /= -[44, 45, 46, 47]) .or. count(cube < 0) /= 4) error stop 'column'

  p = pair(1, 1, linked)
  !$omp target defaultmap(to)
  p%first = 2
  p%rest = 2
  !$omp end target
  if (p%first /= 1 .or. any(p%rest /= 1)) error stop 'defaultmap'
  !$omp target map(to: p) map(from: q)
  q%link => p%link
  !$omp end target
  if (.not. associated(q%link, linked)) error stop 'pointer component'

  v%length = 7
  allocate (v%values(7), source=0.0)
  !$omp target
  call fill(v)
  !$omp end target
  if (any(v%values /= 3)) error stop 'mapper'

  call from_inside()
  if (flag /= 9 .or. total /= 5050 .or. counted /= 100) error stop 'host association'
  !$omp target update from(resident)
  if (resident /= 6) error stop 'declare target'
  print '(a)', 'PASS'
contains
  subroutine from_inside()
    flag = 0
    total = 0
    counted = 0
    !$omp target map(from: flag)
    flag = 9
    resident = resident + 1
    !$omp end target
    !$omp target teams distribute parallel do reduction(+: total, counted)
    do i = 1, 100
      total = total + i
      counted = counted + 1
    end do
  end subroutine
end program
