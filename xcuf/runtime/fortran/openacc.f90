! The OpenACC runtime interface. The header that older programs include declares all of it.
module openacc
  implicit none
  include "openacc_lib.h"
end module

! The name that nvfortran also has for it.
module accel_lib
  use openacc
end module
