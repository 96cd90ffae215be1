program declared_scalars
  use settings
  implicit none
  integer :: a(300), i

  gain = 1
  mode = 'up'
  high = 10
  plain = 0
  !$omp target update to(gain, high, mode)
  !$omp target enter data map(to: plain)
  plain = 100
  mode = ''
  !$omp target
  if (mode == 'up') gain = gain + 1
  high = high + plain
  plain = -1
  !$omp end target
  !$omp target teams distribute parallel do
  do i = 1, 300
    a(i) = gain * i + high + plain
  end do
  if (any(a /= [(2 * i + 210, i = 1, 300)])) error stop 'read'
  !$omp target update from(gain, high)
  if (gain /= 2 .or. high /= 110 .or. plain /= 100) error stop 'written'

  bias = 5
  !$omp target firstprivate(bias)
  a(1) = bias
  !$omp end target
  if (a(1) /= 5) error stop 'firstprivate'
  print *, 'PASS'
end program
