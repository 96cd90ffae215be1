subroutine grow(value)
  use tables
  implicit none
  integer :: value
  table = [table, value]
end subroutine

program declared_growth
  use openacc
  use tables
  implicit none
  integer, allocatable :: plain(:)

  scale = 2
  table = [1, 2, 3]
  !$acc update device(scale, table)
  call expect(2 * 100 * 6)
  table = [7, 7, 7]
  call expect(2 * 100 * 6)

  call grow(9)
  !$acc update device(table)
  call expect(2 * 75 * 30)

  allocate (spare(0:4), source=4)
  !$acc update device(spare)
  spare = 0
  call move_alloc(spare, table)
  call expect(2 * 300 * 4)

  call move_alloc(table, plain)
  if (acc_is_present(plain)) error stop 'left behind'
  print *, 'PASS'

contains

  subroutine expect(sum)
    integer :: sum, total, i
    total = 0
    !$acc parallel loop reduction(+: total)
    do i = 1, 300
      total = total + entry(i)
    end do
    if (total /= sum) error stop 'sum'
  end subroutine
end program
