program declared_scalars
  use settings
  implicit none
  integer :: a(300), i

  gain = 1
  step = 1
  high = 10
  plain = 0
  !$acc update device(gain, step, high)
  !$acc enter data copyin(plain)
  plain = 100
  step = 0
  !$acc serial
  gain = gain + step
  high = high + plain
  plain = -1
  !$acc end serial
  !$acc parallel loop
  do i = 1, 300
    a(i) = gain * i + high + plain
  end do
  if (any(a /= [(2 * i + 210, i = 1, 300)])) error stop 'read'
  !$acc update self(gain, high)
  if (gain /= 2 .or. high /= 110 .or. plain /= 100) error stop 'written'
  print *, 'PASS'
end program
