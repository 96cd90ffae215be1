! A region in another file uses the device's copy of a declared scalar, and the host's value of any
! other.
module settings
  implicit none
  integer :: gain, bias, plain, low, high
  common /limits/ low, high
  !$omp declare target(gain, bias, /limits/)
end module
