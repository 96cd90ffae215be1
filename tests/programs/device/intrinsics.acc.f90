! The intrinsics and temporaries that flang leaves to its runtime. The host's results are the model.
module samples
  implicit none
  integer, parameter :: checks = 40
contains
  subroutine evaluate(seed, s, out)
    !$acc routine seq
    integer, value :: seed
    real(8) :: s(-1:), out(checks)
    integer :: v(6), m(2, 3), k, j, t
    real(8), pointer :: p(:, :)
    real(8) :: automatic(seed)
    character(8) :: text
    v = [(mod(seed*k*k + k, 5), k=1, 6)]
    m = reshape([v(4:6), v(1:3)], [2, 3])
    out = 0
    out(1) = findloc(v, 2, 1)
    out(2:3) = findloc(m, v(2), back=.true.)
    out(4:6) = findloc(m, real(v(4)), dim=1, mask=m > 0)
    out(7) = iall(v + 8, mask=v > 2) + 16*iany(v) + 256*iparity(m)
    out(8) = merge(1, 0, parity(v > 1))
    out(9) = sum(spread(v(1:3), 1, 2)*m) + sum(spread(seed, 1, seed))
    out(10:15) = pack(m, m > 1, -v)
    out(16) = sum(pack(v, v /= 1)) + 100*size(pack(v, v /= 1))
    out(17:22) = unpack(v, v > 1, -1)
    out(23) = transfer(1.5*seed, k)
    out(24) = sum(real(transfer(s(-1:1:2), v), 8)) + sum(transfer(v, v, 2))
    out(25:26) = norm2(real(m, 8), 2)
    out(27) = sum([(v(1:k), k=1, mod(seed, 4))])
    k = 1 + seed/100
    out(28) = size(s, k) + 10*lbound(s, k) + 100*ubound(s, k)
    text = 'ab'//achar(96 + mod(seed, 4))//'cab'
    out(29) = index(text, 'ab') + 10*index(text, 'bc', back=.true.) + 100*index(text, '')
    out(30) = scan(text, 'cx') + 10*verify(text, 'ab ', back=.true.) + 100*len(trim(text)//'x')
    out(31) = erfc_scaled(seed*0.9d0 - 3)
    out(32) = erfc_scaled(0.25*seed)
    out(33) = (nearest(real(seed, 8), -1d0) - seed)*1d16
    allocate(p(0:seed, 2))
    p = seed
    out(34) = sum(p) + lbound(p, 1)
    deallocate(p)
    automatic = [(k, k=1, seed)]
    forall (k=1:seed) automatic(k) = automatic(seed + 1 - k)
    out(35) = automatic(1) + maxval(abs(s))
    t = 5
    do concurrent (k=1:2, j=3:1:-1) local_init(t)
      t = t + k*j
      m(k, j) = t
    end do
    out(36:38) = m(2, :) + t
    out(39) = merge(1, 0, associated(p))
  end subroutine
end module

program intrinsics
  use samples
  implicit none
  integer, parameter :: n = 40
  real(8) :: s(5), got(checks, n), expected(checks, n)
  integer :: i
  s = [1.5d0, -7.25d0, 3d0, 0.1d0, 2d0]
  !$acc parallel loop copyin(s) copyout(got)
  do i = 1, n
    call evaluate(i, s, got(:, i))
  end do
  do i = 1, n
    call evaluate(i, s, expected(:, i))
  end do
  if (.not. all(abs(got - expected) <= 1d-6*abs(expected))) then
    print *, 'first wrong', findloc(abs(got - expected) <= 1d-6*abs(expected), .false.)
    error stop
  end if
  print '(a)', 'PASS'
end program
