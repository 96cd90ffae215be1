! Internal procedures that use their host's variables: shared ones, the loop's index, and scalars
! that each iteration has for itself.
module smoothing
  implicit none
contains
  subroutine smooth(n, a, u, shift, unused, missing)
    integer :: n, a(n), u(0:), shift, unused(*), i, k, centre
    integer, optional :: missing
    integer, allocatable :: weights(:)
    character(4) :: mode

    allocate (weights(-1:1), source=[1, 2, 3])
    mode = 'wide'
    !$acc parallel loop gang
    do i = 1, n
      centre = 2 * u(i)
      a(i) = around()
      a(i) = a(i) + centre
      call finish()
    end do
    call on_host_only()
    call negate_again()

  contains

    integer function around()
      !$acc routine seq
      around = 0
      do k = -1, 1
        around = around + weights(k) * u(i + k)
      end do
      centre = centre + offset()
    end function

    integer function offset()
      !$acc routine seq
      offset = shift + n
      if (present(missing) .or. mode /= 'wide') offset = 0
    end function

    subroutine finish()
      !$acc routine seq
      a(i) = -a(i)
    end subroutine

    subroutine negate_again()
      !$acc parallel loop
      do i = 1, n
        call finish()
      end do
    end subroutine

    subroutine on_host_only()
      unused(1) = offset()
    end subroutine
  end subroutine
end module

program host_association
  use smoothing
  implicit none
  integer, parameter :: n = 500
  integer :: a(n), u(0:n + 1), other(1), i

  u = [(mod(i * i, 31), i = 0, n + 1)]
  call smooth(n, a, u, 7, other)
  if (any(a /= u(:n - 1) + 4 * u(1:n) + 3 * u(2:) + 7 + n) .or. other(1) /= 7 + n) error stop
  print *, 'PASS'
end program
