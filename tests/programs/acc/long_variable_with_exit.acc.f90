! A loop that flang writes as branches, whose first value is of no use to its count of iterations.
program long_variable_with_exit
  implicit none
  integer(8) :: i
  integer :: m, a(3)
  a = 0
  !$acc parallel loop private(m)
  do i = 2, 2
    do m = 1, 9
      if (m > 2 * i) exit
      a(i) = a(i) + 1
    end do
  end do
  if (any(a /= [0, 4, 0])) error stop 'the one iteration'
  print '(a)', 'PASS'
end program
