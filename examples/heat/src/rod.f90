module rod
  use material
  implicit none
contains
  subroutine step(old, new)
    real(8), intent(in) :: old(:)
    real(8), intent(inout) :: new(:)
    integer :: i
    !$omp target teams distribute parallel do
    do i = 2, size(old) - 1
      new(i) = old(i) + flux(old(i - 1), old(i), old(i + 1))
    end do
  end subroutine
end module
