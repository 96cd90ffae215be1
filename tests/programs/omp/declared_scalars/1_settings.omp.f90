! A region in another file uses the device's copy of a declared scalar, and the host's value of any
! other.
! needs: discrete
module settings
  implicit none
  integer :: gain, bias, plain, low, high
  character(2) :: mode
  common /limits/ low, high
  !$omp declare target(gain, bias, mode, /limits/)
end module
