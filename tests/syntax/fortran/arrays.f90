! WHERE, FORALL, DO CONCURRENT, the array intrinsics, strings and directives on loops.
subroutine masked(a, b, v, n)
  implicit none
  integer :: n, v(n), i, j
  real :: a(n, n), b(n, n), t, s
  where (a > 0)
    b = log(a) + sum(a)
  elsewhere (a < -1)
    b = abs(a)
  elsewhere
    b = 0
  end where
  forall (i=1:n:2, j=1:n, a(i, j) > 0) a(i, j) = b(j, i)
  a(v, 1) = b(:, 2)
  do concurrent (i=1:n, j=1:n) local(t) reduce(+:s)
    t = a(i, j)
    s = s + t
  end do
  do concurrent (i=1:n) local_init(t)
    a(i, 1) = t
  end do
  !dir$ unroll 4
  do i = 1, n
    !dir$ prefetch b(i, 2)
    a(i, 1) = b(i, 1)
  end do
  !dir$ vector always
  do i = 1, n
    if (a(i, 1) > 0) exit
  end do
  read (*, *, iostat=j) (a(i, 1), i=1, n)
  a = matmul(transpose(a), b) + eoshift(a, 1, 0.0, 2) + reshape(b, [n, n], [0.0], [2, 1])
  v(1:2) = maxloc(a, mask=b > 0) + minloc(a, back=.true.)
  t = dot_product(a(:, 1), b(:, 1)) + product(a) + maxval(a) + minval(a(:, 1), 1) + count(a > 0)
  if (any(a > 0) .or. all(b > 0)) a(:, 1) = twice(b(:, 1))
contains
  function twice(x)
    real :: x(:), twice(size(x))
    twice = 2*(x)
  end function
end subroutine

subroutine strings(s, wide, k)
  character(*) :: s
  character(:, 4), allocatable :: wide
  character(3, 2) :: middle
  character(:), allocatable :: grown
  grown = trim(s)//'naïve "quoted" \ '//char(200)//max(s, 'b')
  wide = 4_'Ωmega'
  middle = 2_'abc'
  wide = s
  s(2:k) = adjustl(grown)
  if (s < grown) k = index(s, grown, .true.)
end subroutine

subroutine numbers(z, w, x, y, k, flag)
  use ieee_arithmetic
  complex :: z, w(3)
  real :: x
  real(8), volatile :: y
  integer :: k
  logical :: flag
  common /shared/ m, l
  z = -z*w(1)/(z - w(2)) + z**k + z**w(3) + sqrt(z) + exp(z) + conjg(z) + log(z) + sin(z) + tanh(z)
  w%im = abs(z)
  flag = z == w(1) .or. ieee_is_nan(x)
  x = erfc(x) + acosh(x) + asinh(x) + atanh(x) + gamma(x) + anint(x) + aint(x) + mod(x, 2.0)
  x = sinh(x) + cosh(x) + acos(x) + asin(x) + log10(x) + hypot(x, x) + scale(x, k) + nearest(x, x)
  y = y + nint(x) + floor(x) + ceiling(x) + sign(x, x) + ieee_rint(x) + ieee_fma(x, x, x)
  k = popcnt(k) + leadz(k) + trailz(k) + ishftc(k, 3) + abs(k) + k**m + modulo(k, l) + dshiftl(k, m, 2)
end subroutine
