! REQUIRES: flang
! RUN: xdsl-opt %s -f 'f90{openacc=true}' -t cpu-llvm | filecheck %s

! The inner loop is in vector instructions, a sum included.
! CHECK-DAG: load <{{\d+}} x float>
! CHECK-DAG: fadd {{.*}}<{{\d+}} x float>
subroutine total(a, n, s)
  real :: a(n)
  !$acc parallel loop reduction(+: s)
  do i = 1, n
    s = s + a(i)
  end do
end

! An inner loop that is the same for every iteration goes outside the vector loop.
! CHECK-DAG: @llvm.sqrt.v{{\d+}}f64
subroutine forces(x, f, n)
  real(8) :: x(n), f(n), pull
  !$acc parallel loop
  do i = 1, n
    pull = 0
    do j = 1, n
      pull = pull + sqrt(abs(x(j) - x(i)))
    end do
    f(i) = pull
  end do
end
