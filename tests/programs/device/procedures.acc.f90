! Function results, derived types and allocation in device code give what they give on the host.
module procedures_m
  implicit none
  type point
    real :: x = 4, pair(2) = [1, 2]
    integer :: k = 3
  contains
    procedure :: scaled
  end type
  type bag
    type(point) :: corner
    real, allocatable :: items(:)
  end type
contains
  pure function cross(a, b)
    !$acc routine seq
    real, intent(in) :: a(3), b(3)
    real :: cross(3)
    cross = cshift(a, 1)*cshift(b, 2) - cshift(a, 2)*cshift(b, 1)
  end function

  pure function ramp(n)
    !$acc routine seq
    integer, intent(in) :: n
    integer :: ramp(n), k
    ramp = [(k*k, k = 1, n)]
  end function

  function filled(n) result(a)
    !$acc routine seq
    integer, intent(in) :: n
    real, allocatable :: a(:), b(:)
    integer :: status
    allocate (b(n), source=2.0, stat=status)
    call move_alloc(b, a)
    a(1) = a(1) + status
  end function

  pure type(point) function moved(p, k)
    !$acc routine seq
    type(point), intent(in) :: p
    integer, intent(in) :: k
    moved = point(x=p%x + k, k=p%k*k)
  end function

  pure real function scaled(self, factor)
    !$acc routine seq
    class(point), intent(in) :: self
    real, intent(in) :: factor
    scaled = self%x*factor + self%pair(2) + self%k
  end function

  real function everything(i)
    !$acc routine seq
    integer, intent(in) :: i
    type(point) :: several(2)
    type(bag) :: b
    character(6) :: word
    several(1) = moved(several(2), i)
    allocate (b%items(i))
    b%items = filled(i)
    word = repeat(' ', mod(i, 3))//'ab'
    everything = sum(cross([1., 2., real(i)], [3., 1., 2.])) + sum(ramp(i)) + several(1)%scaled(0.5) + &
                 sum(b%items) + b%corner%k + 7*index(adjustl(word), 'b') + 11*index(adjustr(word), 'a')
  end function
end module

program procedures
  use procedures_m
  implicit none
  real :: got(150)
  integer :: i
  !$acc parallel loop copyout(got)
  do i = 1, 150
    got(i) = everything(i)
  end do
  if (any(got /= [(everything(i), i = 1, 150)])) error stop 'host and device differ'
  print '(a)', 'PASS'
end program
