! Two host threads launch at once. One kernel holds its additions back, and the other reads them.
program sums_of_two_launches
  use omp_lib
  implicit none
  integer, parameter :: n = 4096, rounds = 100
  integer :: counts(n), seen(n), i, round
  counts = 0
  !$omp target data map(counts) map(alloc: seen)
  !$omp parallel sections num_threads(2) private(round, i)
  do round = 1, rounds
    !$omp target teams distribute parallel do map(counts)
    do i = 1, n
      !$omp atomic
      counts(i) = counts(i) + 1
    end do
  end do
  !$omp section
  do round = 1, rounds
    !$omp target teams distribute parallel do map(counts, seen)
    do i = 1, n
      !$omp atomic capture
      counts(i) = counts(i) + 2
      seen(i) = counts(i)
      !$omp end atomic
    end do
  end do
  !$omp end parallel sections
  !$omp end target data
  if (any(counts /= 3 * rounds)) error stop 'an addition was lost'
  print '(a)', 'PASS'
end program
