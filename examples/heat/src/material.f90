module material
  implicit none
  real(8) :: diffusivity = 0.2d0
  !$omp declare target(diffusivity)
contains
  real(8) function flux(left, centre, right)
    !$omp declare target
    real(8), intent(in) :: left, centre, right
    flux = diffusivity * (left - 2 * centre + right)
  end function
end module
