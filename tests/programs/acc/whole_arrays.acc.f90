! Assignments to whole allocatables, with and without a need for a temporary.
program whole_arrays
  implicit none
  type :: fields
    real(8), allocatable :: u(:), v(:)
  end type
  integer, parameter :: n = 300
  real(8), allocatable, target :: a(:, :), b(:, :), x(:)
  real(8), pointer :: backwards(:)
  real(8) :: a0(n, n), b0(n, n), x0(n), u0(n), v0(n)
  type(fields) :: f
  integer :: i, j, order(n)

  allocate (a(0:n - 1, -2:n - 3), b(n, n), x(5:n + 4), f%u(n), f%v(2:n + 1))
  a0 = reshape([((mod(7 * i + j, 31), i = 1, n), j = 1, n)], [n, n])
  x0 = [(mod(i * i, 17), i = 1, n)]
  order = [(5 + mod(7 * i, n), i = 1, n)]
  u0 = x0 + 1
  a(:, :) = a0
  x(:) = x0
  f%u(:) = u0
  backwards => x(n + 4:5:-1)

  !$acc data copy(a, x, f%u) copyout(b, f%v)
  !$acc kernels
  b = a + 1
  a = a * a - b
  a = transpose(a) + a
  b = b(n:1:-1, :) + b
  a = a - a(0, -2)
  x = x(order) + x
  x = x - sum(x)
  x = cshift(x, 1) + eoshift(x, -2)
  x = 2 * backwards + x
  x(6:) = x(:n + 3) + 1
  x = merge(x, -x, x > x(9))
  f%v = 2 * u0
  f%v = f%v - f%u + x
  f%u = f%u * f%v
  f%v = f%v(n + 1:2:-1) - 1
  !$acc end kernels
  !$acc end data

  b0 = a0 + 1
  a0 = a0 * a0 - b0
  a0 = transpose(a0) + a0
  b0 = b0(n:1:-1, :) + b0
  a0 = a0 - a0(1, 1)
  x0 = x0(order - 4) + x0
  x0 = x0 - sum(x0)
  x0 = cshift(x0, 1) + eoshift(x0, -2)
  x0 = 2 * x0(n:1:-1) + x0
  x0(2:) = x0(:n - 1) + 1
  x0 = merge(x0, -x0, x0 > x0(5))
  v0 = u0 + x0
  u0 = u0 * v0
  v0 = v0(n:1:-1) - 1

  if (any(a /= a0) .or. any(b /= b0)) error stop 'matrices'
  if (any(x /= x0)) error stop 'vector'
  if (any(f%u /= u0) .or. any(f%v /= v0)) error stop 'components'
  if (any(lbound(a) /= [0, -2]) .or. lbound(f%v, 1) /= 2) error stop 'bounds'
  print *, 'PASS'
end program
