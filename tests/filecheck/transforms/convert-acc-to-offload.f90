! REQUIRES: flang
! RUN: xdsl-opt %s -f 'f90{openacc=true}' -p convert-acc-to-offload | filecheck %s

! A data clause brackets its construct. An array that is only read is not copied back.
! CHECK-LABEL: func.func @_QPimplicit
! CHECK-DAG:   offload.map "a" <from,structured>
! CHECK-DAG:   offload.map "b" <to,implicit,structured>
! CHECK:       offload.compute
! CHECK:       offload.leave
subroutine implicit(a, b)
  real :: a(9), b(9)
  !$acc serial copyout(a)
  a = b
  !$acc end serial
end

! Each loop keeps the level that it names.
! CHECK-LABEL: func.func @_QPlevels
! CHECK:       offload.loop <gang>
! CHECK:         offload.loop <vector>
subroutine levels(a)
  real :: a(9, 9)
  !$acc parallel loop gang
  do j = 1, 9
    !$acc loop vector
    do i = 1, 9
      a(i, j) = 0
    end do
  end do
end

! In `kernels`, a loop is parallel only if its iterations are proved independent.
! CHECK-LABEL: func.func @_QPdependences
! CHECK:       offload.loop <gang
! CHECK:       offload.compute
! CHECK-NOT:   offload.loop <gang
subroutine dependences(a, k)
  real :: a(100)
  integer :: k(100)
  !$acc kernels
  do i = 1, 100
    a(i) = 2 * a(i)
  end do
  do i = 1, 100
    a(k(i)) = i
  end do
  !$acc end kernels
end
