! Times the step of a benchmark. Its arguments are the problem size and the seconds to spend.
module timing
  !@cuf use cudafor
#ifdef PEER
  use peer
#endif
  implicit none
  private
  public :: problem_size, another_step, pattern, report

  integer :: steps = 0
  integer(8) :: first_tick, last_tick
  real(8) :: best = huge(best)

contains

  real(8) function setting(number)
    integer, intent(in) :: number
    character(32) :: text
    call get_command_argument(number, text)
    read (text, *) setting
  end function

  integer function problem_size()
    problem_size = nint(setting(1))
  end function

  ! With no seconds to spend, the step runs once.
  logical function another_step()
    integer(8) :: now, rate
    !@cuf if (cudaDeviceSynchronize() /= 0) error stop 'a kernel failed'
#ifdef PEER
    call peer_wait()
#endif
    call system_clock(now, rate)
    if (steps > 0) best = min(best, real(now - last_tick, 8) / rate)
    if (steps <= 1) first_tick = now
    another_step = steps == 0 .or. real(now - first_tick, 8) / rate < setting(2)
    steps = steps + 1
#ifdef PEER
    if (.not. another_step) call peer_fetch()
#endif
    call system_clock(last_tick)
  end function

  ! Irregular values in [0, 1), the same with every compiler.
  function pattern(count, seed) result(values)
    integer, intent(in) :: count, seed
    real(8), allocatable :: values(:)
    integer(8) :: state
    integer :: i
    allocate (values(count))
    state = 12345 * seed
    do i = 1, count
      state = mod(state * 48271, 2147483647_8)
      values(i) = mod(state, 4096_8) / 4096d0
    end do
  end function

  ! Prints the best time, and a checksum that depends on where each result is.
  subroutine report(results)
    real(8), intent(in) :: results(:)
    print '(2es24.15)', best, sum(results * (1 + pattern(size(results), 99)))
  end subroutine
end module
