! `enter data` on an assumed-shape array, which flang maps without its descriptor.
program dummy_enter
  implicit none
  integer :: a(40, 9), i, j

  a = -1
  call create(a(:, 3:8))
  !$omp target teams distribute parallel do collapse(2) map(present, alloc: a(:, 3:8))
  do j = 3, 8
    do i = 1, 40
      a(i, j) = i * j
    end do
  end do
  call fetch(a(:, 3:8))
  if (any(a(:, 8) /= [(8 * i, i = 1, 40)]) .or. any(a(:, [2, 9]) /= -1)) error stop
  print *, 'PASS'

contains

  subroutine create(x)
    integer :: x(:, :)
    !$omp target enter data map(alloc: x)
  end subroutine

  subroutine fetch(x)
    integer :: x(:, :)
    !$omp target exit data map(from: x)
  end subroutine
end program
