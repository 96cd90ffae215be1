! Constants that a careless reader or printer changes.
module constants
  implicit none
  real, parameter :: nan = transfer(int(z'7FC00123'), 1.0), inf = transfer(int(z'7F800000'), 1.0)
  real :: singles(6) = [16777216.0, nan, inf, -inf, 0.0, 1e-45]
  real :: zeros(2) = [0.0, -0.0]
  real(8) :: doubles(3) = [1d0/3, huge(1d0), -0d0]
  real(2) :: halves(2) = [0.1_2, 65504.0_2]
  complex :: pairs(2) = [(16777216.0, -0.0), (0.1, 1e30)]
  integer(16) :: long(2) = [huge(1_16), -1_16]
  integer(16) :: longest = huge(1_16)
  integer(1) :: bytes(3) = [-127_1, 0_1, 127_1]
  logical :: truths(2) = [.true., .false.]
  real :: many(200) = [spread(1.5, 1, 199), -0.0]
  character(2) :: words(5) = ['ab', 'ab', 'ab', 'é', 'cd']
  character(2) :: raw = char(255)//char(0)
  real :: quiet = nan
end module
