! A reduction on an element or a section touches nothing outside it.
program section_reductions
  implicit none
  integer :: counts(5), i, j
  real(8), allocatable :: sums(:, :)

  counts = 1
  !$omp target teams distribute parallel do reduction(+: counts(3))
  do i = 1, 1000
    counts(3) = counts(3) + i
  end do
  if (any(counts /= [1, 1, 500501, 1, 1])) error stop "element"

  allocate (sums(-1:1, 4), source=2d0)
  !$omp target teams distribute reduction(+: sums(:, 2:3))
  do j = 1, 10
    !$omp parallel do reduction(+: sums(:, 2:3))
    do i = 1, 300
      sums(mod(i, 3) - 1, 2 + mod(j, 2)) = sums(mod(i, 3) - 1, 2 + mod(j, 2)) + 1
    end do
  end do
  if (any(sums(:, 2:3) /= 502) .or. any(sums(:, 1:4:3) /= 2)) error stop "section"
  print *, "PASS"
end program
