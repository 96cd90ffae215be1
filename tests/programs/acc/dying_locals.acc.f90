! needs: discrete
! A local array that is left present does not lend its stale copy to the next call; a directive
! whose condition is a false constant does nothing; a column of a cube is found by its true extents.
program dying_locals
  implicit none
  integer :: cube(6, 5, 4), i
  if (total(1) /= 100 .or. total(2) /= 200) error stop 'stale copy'
  cube = reshape([(i, i = 1, 120)], shape(cube))
  !$acc data copy(cube(2:5, 3:3, 2))
  !$acc serial present(cube(2:5, 3, 2))
  cube(2:5, 3, 2) = 0
  !$acc end serial
  !$acc update self(cube(2:5, 3, 2)) if(.false.)
  if (any(cube == 0)) error stop 'false condition'
  !$acc end data
  if (any(cube(2:5, 3, 2) /= 0) .or. count(cube == 0) /= 4) error stop 'column'
  print '(a)', 'PASS'
contains
  integer function total(value)
    integer, intent(in) :: value
    integer :: local(100), k, s
    local = value
    s = 0
    !$acc enter data copyin(local)
    !$acc parallel loop reduction(+: s)
    do k = 1, 100
      s = s + local(k)
    end do
    total = s
  end function
end program
