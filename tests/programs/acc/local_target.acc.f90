! WHERE and FORALL read through a pointer before they assign to its target on the stack.
program local_target
  implicit none
  call check(10)
  print *, 'PASS'
contains
  subroutine check(n)
    integer :: n, i
    integer, target :: a(n)
    integer, pointer :: backwards(:)
    a = [(i, i = 1, n)]
    backwards => a(n:1:-1)
    forall (i = 1:n) a(i) = backwards(i)
    if (any(a /= [(i, i = n, 1, -1)])) error stop 'on the host'
    !$acc kernels copy(a)
    where (backwards < 8) a = 0
    !$acc end kernels
    if (any(a /= [0, 0, 0, 0, 0, 0, 0, 3, 2, 1])) error stop 'on the device'
  end subroutine
end program
