! With collapse(force:), code may stand between the loops, and each iteration still runs once.
program forced_collapse
  implicit none
  integer :: a(50, 4), b(4), i, j, offset
  integer(8) :: wide

  a = 1
  !$acc parallel loop collapse(force: 2)
  do j = 1, 4
    offset = 100 * j
    do i = 1, 50
      a(i, j) = a(i, j) + offset + i
    end do
    b(j) = j
  end do
  ! The variable of a loop may be wider than its bounds.
  !$acc parallel loop
  do wide = 1, 4
    b(wide) = 2 * b(wide)
  end do
  if (any(a /= reshape([((1 + 100 * j + i, i = 1, 50), j = 1, 4)], shape(a)))) error stop "nest"
  if (any(b /= [2, 4, 6, 8])) error stop "between"
  print *, "PASS"
end program
