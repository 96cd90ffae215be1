! The faces of a grid go to the device and back, and nothing beside them moves.
! needs: discrete
program grid_faces
  implicit none
  integer, parameter :: n = 40
  integer :: a(n, n, n), host(n, n, n), device(n, n, n), i

  a = reshape([(i, i = 1, n**3)], shape(a))
  device = a
  !$acc data copy(a)
  a = -a
  !$acc update device(a(1:2, 2:n - 1, :)) async(1)
  !$acc update device(a(n:n, :, 3:)) async(2)
  device(1:2, 2:n - 1, :) = a(1:2, 2:n - 1, :)
  device(n, :, 3:) = a(n, :, 3:)
  host = a
  !$acc kernels wait(1, 2) async(1)
  a = 3 * a
  !$acc end kernels
  device = 3 * device
  !$acc update self(a(2:4, :, 2:n - 1)) async(1)
  !$acc wait
  host(2:4, :, 2:n - 1) = device(2:4, :, 2:n - 1)
  if (any(a /= host)) error stop 'on the host'
  !$acc end data
  if (any(a /= device)) error stop 'on the device'
  print *, 'PASS'
end program
