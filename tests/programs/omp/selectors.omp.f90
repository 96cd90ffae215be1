! A region assigns through the name that SELECT TYPE gives, and a polymorphic record is mapped.
module fields
  implicit none
  type, abstract :: base
  end type
  type, extends(base) :: field
    integer, pointer :: viewed(:) => null()
    integer, allocatable :: owned(:)
  end type
contains
  subroutine fill(any)
    class(base) :: any
    integer :: i
    select type (any)
    type is (field)
      !$omp target teams distribute parallel do
      do i = 1, 300
        any%viewed(i) = i
      end do
    end select
  end subroutine

  subroutine double(this)
    class(field) :: this
    integer :: i
    !$omp target enter data map(to: this)
    !$omp target teams distribute parallel do
    do i = 1, 300
      this%owned(i) = 2 * this%owned(i)
    end do
    !$omp target exit data map(from: this)
  end subroutine
end module

program selectors
  use fields
  implicit none
  type(field) :: f
  integer, target :: a(300) = 0
  integer :: i

  f%viewed => a
  call fill(f)
  if (any(a /= [(i, i = 1, 300)])) error stop 'fill'
  f%owned = a
  call double(f)
  if (any(f%owned /= 2 * a)) error stop 'double'
  print *, 'PASS'
end program
