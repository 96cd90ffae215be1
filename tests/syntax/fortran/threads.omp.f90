! The constructs of OpenMP that the offloading programs do not use.
module threads
  implicit none
  type :: pair
    integer :: n
    real, allocatable :: values(:)
  end type
  !$omp declare mapper(whole: pair :: p) map(p%n, p%values)
  integer, save :: mine
  !$omp threadprivate(mine)
contains
  subroutine sharing(a, n, s, p)
    integer :: n, i, j, k
    real :: a(n), s
    type(pair) :: p
    !$omp parallel num_threads(n) proc_bind(close) if(n > 1) copyin(mine) firstprivate(k)
    !$omp sections reduction(+:s) lastprivate(j)
    !$omp section
    s = s + 1
    !$omp section
    !$omp cancel sections if(n > 2)
    j = 2
    !$omp end sections
    !$omp single
    k = 1
    !$omp end single copyprivate(k)
    !$omp critical (lock) hint(2)
    s = s + 1
    !$omp end critical (lock)
    !$omp masked filter(1)
    !$omp flush(s)
    !$omp end masked
    !$omp master
    !$omp taskgroup task_reduction(+:s)
    !$omp task depend(inout: a) priority(2) untied final(n > 3) in_reduction(+:s)
    s = s + 1
    !$omp taskyield
    !$omp end task
    !$omp end taskgroup
    !$omp taskloop grainsize(4)
    do i = 1, n
      a(i) = 0
    end do
    !$omp end master
    !$omp barrier
    !$omp cancellation point parallel
    !$omp do schedule(nonmonotonic, simd: guided, 4) order(reproducible: concurrent)
    do i = 1, n
      a(i) = 1
    end do
    !$omp do ordered schedule(runtime)
    do i = 1, n
      !$omp ordered
      if (a(i) < 0) stop
      !$omp end ordered
    end do
    !$omp do reduction(inscan, +:s)
    do i = 1, n
      s = s + a(i)
      !$omp scan inclusive(s)
      a(i) = s
    end do
    !$omp workshare
    a = 2*a
    !$omp end workshare
    !$omp end parallel
    !$omp simd safelen(8) simdlen(4) linear(k:2) nontemporal(a)
    do i = 1, n
      a(i) = k
    end do
    !$omp atomic update hint(1) seq_cst
    s = s + 1
    !$omp target teams loop map(mapper(whole), tofrom: p) num_teams(2) thread_limit(n)
    do i = 1, n
      p%values(i) = 0
    end do
    !$omp target teams distribute dist_schedule(static) map(always, to: p%n)
    do i = 1, n
      a(i) = p%n
    end do
    !$omp tile sizes(2, 2)
    do i = 1, n
      do j = 1, n
        a(i) = j
      end do
    end do
    !$omp unroll
    do i = 1, n
      a(i) = 0
    end do
  end subroutine
end module
