! The device copy of a declared allocatable follows assignment and MOVE_ALLOC.
! needs: discrete
module tables
  implicit none
  integer, allocatable :: table(:), spare(:), scale
  !$acc declare create(table, spare, scale)
contains
  integer function entry(i)
    integer, value :: i
    !$acc routine seq
    entry = scale * table(lbound(table, 1) + mod(i, size(table)))
  end function
end module
