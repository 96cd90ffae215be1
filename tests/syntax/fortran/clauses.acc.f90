! The clauses of OpenACC that depend on the device type, and regions of several blocks.
subroutine clauses(a, b, p, n)
  implicit none
  integer :: n, i, j
  real :: a(n, n), b(:), s
  real, pointer :: p(:)
  !$acc routine(helper) gang(dim:2) bind(other) nohost
  !$acc routine(second) device_type(nvidia) vector bind("second_name")
  !$acc routine(third) device_type(nvidia) gang
  external helper, second, third, other
  !$acc data copy(a) create(zero: b) attach(p) async(1) wait(devnum: 0: queues: 1, 2) if(n > 0)
  if (n > 5) stop
  !$acc parallel num_gangs(2, 3) firstprivate(b) async device_type(nvidia) num_workers(4) wait async(2)
  !$acc loop gang(static: 2, dim: 1) reduction(max: s) device_type(nvidia) worker
  do j = 1, n
    !$acc loop vector tile(2) device_type(host) tile(4)
    do i = 1, n
      !$acc cache(readonly: b(1:4))
      if (a(i, j) > 0) cycle
      if (b(i) > 0) stop
      s = max(s, a(i, j))
    end do
  end do
  !$acc end parallel
  !$acc kernels loop gang(num: 4) worker(2) vector(32) collapse(2) self(n > 1) wait
  do j = 1, n
    do i = 1, n
      a(i, j) = 0
    end do
  end do
  !$acc end data
  !$acc update self(a(1:2, :)) if_present wait(1) device_type(host) async
  !$acc enter data copyin(b) wait async
  !$acc exit data delete(b) detach(p) finalize wait(devnum: 1: 2)
  !$acc serial no_create(a)
  if (n > 0) stop
  !$acc end serial
end subroutine
