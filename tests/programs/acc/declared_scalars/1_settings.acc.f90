! A region in another file uses the device's copy of a declared scalar, and the host's value of any
! other.
module settings
  implicit none
  integer :: gain, plain, low, high
  common /limits/ low, high
  !$acc declare create(gain, /limits/)
end module
