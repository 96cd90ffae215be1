! Reductions on arrays that have descriptors: allocatable, pointer and optional.
program descriptor_reductions
  implicit none
  integer, parameter :: n = 1000
  integer, allocatable :: owned(:)
  integer, pointer :: viewed(:)
  integer :: given(4), expected(4), i

  allocate (owned(-1:2), viewed(0:3))
  owned = 5
  viewed = 5
  given = 5
  expected = 5 + [125500, 124750, 125000, 125250]
  !$acc parallel loop reduction(+: owned, viewed)
  do i = 1, n
    owned(mod(i, 4) - 1) = owned(mod(i, 4) - 1) + i
    viewed(mod(i, 4)) = viewed(mod(i, 4)) + i
  end do
  call add(given)
  if (any(owned /= expected)) error stop 'allocatable'
  if (any(viewed /= expected)) error stop 'pointer'
  if (any(given /= expected)) error stop 'optional'
  print *, 'PASS'

contains

  subroutine add(sums)
    integer, optional :: sums(0:)
    integer :: i
    !$acc parallel loop reduction(+: sums)
    do i = 1, n
      sums(mod(i, 4)) = sums(mod(i, 4)) + i
    end do
  end subroutine
end program
