! A banded sparse matrix in compressed rows, times a vector.
program spmv
  use timing
  implicit none
  integer :: n, row, k
  integer, allocatable :: starts(:), columns(:)
  real(8), allocatable :: values(:), x(:), y(:)
  !@cuf attributes(managed) :: starts, columns, values, x, y

  n = problem_size()
  allocate (starts(n + 1), x(n), y(n))
  starts(1) = 1
  do row = 1, n
    starts(row + 1) = starts(row) + 5 + mod(row * 7, 9)
  end do
  allocate (columns(starts(n + 1) - 1), values(starts(n + 1) - 1))
  do row = 1, n
    do k = starts(row), starts(row + 1) - 1
      columns(k) = 1 + modulo(row + 37 * (k - starts(row) - 4), n)
    end do
  end do
  values = pattern(size(values), 1)
  x = pattern(n, 2)
  y = 0
  !$acc enter data copyin(starts, columns, values, x, y)
  !$omp target enter data map(to: starts, columns, values, x, y)
  do while (another_step())
    call step(n, starts, columns, values, x, y)
  end do
  !$acc update self(y)
  !$omp target update from(y)
  call report(y)

contains

  subroutine step(n, starts, columns, values, x, y)
#ifdef PEER
    use peer
#endif
    integer :: n, starts(n + 1), columns(:)
    real(8) :: values(:), x(n), y(n)
    contiguous :: columns, values
    !@cuf attributes(device) :: starts, columns, values, x, y
#ifdef PEER
    call launch('spmv', [n], [128], &
                [scalar(n), array(starts), array(columns), array(values), array(x), array(y)])
#else
    integer :: i, k
    real(8) :: total
#ifdef HOST
    !$omp parallel do simd private(total)
#else
    !$omp target teams distribute parallel do private(total)
#endif
    !$acc parallel loop private(total) default(present)
    !$cuf kernel do <<<*, *>>>
    do i = 1, n
      total = 0
      !$acc loop seq
      do k = starts(i), starts(i + 1) - 1
        total = total + values(k) * x(columns(k))
      end do
      y(i) = total
    end do
#endif
  end subroutine
end program
