! REQUIRES: flang, x86_64
! RUN: rm -rf %t && mkdir %t && cd %t
! RUN: xcuf -O2 -acc -cpp -DCASE=1 --save-temps %s -o one
! RUN: cat one.*-offload-schedule-cpu.mlir | filecheck %s --check-prefix=ONE
! RUN: xcuf -O2 -acc -cpp -DCASE=2 --save-temps %s -o along
! RUN: cat along.*-offload-schedule-cpu.mlir | filecheck %s --check-prefix=ALONG
! RUN: xcuf -O2 -acc -cpp -DCASE=3 --save-temps %s -o inner
! RUN: cat inner.*-offload-schedule-cpu.mlir | filecheck %s --check-prefix=INNER
! RUN: xcuf -O2 -acc -cpp -DCASE=4 --save-temps %s -o across
! RUN: cat across.*-offload-schedule-cpu.mlir | filecheck %s --check-prefix=ACROSS

program sums
  real :: x(100, 100), s(64), t
  call random_number(x)
  s = 0
  t = 0
#if CASE == 1
  ! Lanes that add to one place sum their amounts first.
  ! ONE: "llvm.fadd"{{.*}} -> vector<2xf32>
  !$acc parallel loop
  do i = 1, 100
    !$acc atomic
    s(1) = s(1) + exp(x(i, 1))
  end do
#elif CASE == 2
  ! Lanes that run along a reduction's array update it together.
  ! ALONG: %[[AMOUNTS:.*]] = "llvm.fdiv"{{.*}} -> vector<
  ! ALONG: "llvm.fadd"(%{{.*}}, %[[AMOUNTS]])
  !$acc parallel loop reduction(+: s)
  do i = 1, 100
    do k = 1, 64
      s(k) = s(k) + 1 / (k + x(i, 1))
    end do
  end do
#elif CASE == 3
  ! An inner loop that does so is left to LLVM.
  ! INNER-NOT: "llvm.fdiv"{{.*}} -> vector<
  !$acc parallel loop gang vector reduction(+: s)
  do i = 1, 100
    t = x(i, 1)
    !$acc loop seq
    do k = 1, 64
      s(k) = s(k) + 1 / (k + t)
    end do
  end do
#else
  ! LLVM would not gather a row, though the division makes up for that.
  ! ACROSS: "llvm.fdiv"{{.*}} -> vector<16xf32>
  !$acc parallel loop reduction(+: t)
  do i = 1, 100
    t = t + x(1, i) / (1 + x(i, 1))
  end do
#endif
  print *, s, t
end program
