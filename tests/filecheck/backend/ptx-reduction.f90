! REQUIRES: flang
! RUN: xdsl-opt %s -f 'f90{openmp=true}' -t ptx > %t
! RUN: filecheck %s < %t
! RUN: not grep -E '\.local|(atom|red)\..*f32|__kmpc' %t

! A sum goes through shuffles, then shared memory. The only atomic counts the blocks that have
! finished, and the last of them adds up their sums in a fixed order.
subroutine total(a, n, s)
  real :: a(n)
  !$omp target teams distribute parallel do reduction(+: s)
  do i = 1, n
    s = s + a(i)
  end do
end
! CHECK:     .entry
! CHECK-NOT: atom.
! CHECK:     shfl.sync
! CHECK-NOT: atom.
! CHECK:     st.shared
! CHECK:     atom.
! CHECK-NOT: atom.
! CHECK:     ret;
