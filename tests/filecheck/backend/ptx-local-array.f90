! REQUIRES: flang
! RUN: xdsl-opt %s -f 'f90{openacc=true}' -t ptx | filecheck %s

! Short loops over a private array are unrolled, so that it lives in registers.
subroutine reverse(a, n)
  real(8) :: a(n, 40), kept(40)
  !$acc parallel loop private(kept)
  do i = 1, n
    !$acc loop seq
    do k = 1, 40
      kept(k) = exp(a(i, k))
    end do
    !$acc loop seq
    do k = 1, 40
      a(i, k) = kept(41 - k)
    end do
  end do
end
! CHECK-LABEL: .entry {{.*}}reverse
! CHECK-NOT:   .local

! One of run-time size has room in the thread's own memory, and needs the heap only beyond that.
subroutine sized(a, n, m)
  real(8) :: a(n, m), kept(m)
  !$acc parallel loop gang vector private(kept)
  do i = 1, n
    kept = a(i, :)
    a(i, :) = kept(m:1:-1)
  end do
end
! CHECK-LABEL: .entry {{.*}}sized
! CHECK:       .local {{.*}}[2048]
! CHECK:       malloc
