! A region in another file uses the device's copy of a declared scalar, and the host's value of any
! other.
! needs: discrete
module settings
  implicit none
  integer, bind(c, name='the_gain') :: gain
  integer :: step, plain, low, high
  common /limits/ low, high
  !$acc declare create(gain, step, /limits/)
end module
