! Polymorphism, recursive types, the SELECT constructs and assumed rank.
module objects
  implicit none
  type, abstract :: shape
    integer :: tags(0:2) = [1, 2, 3]
  contains
    procedure(measure), deferred :: area
  end type
  abstract interface
    pure real function measure(self)
      import :: shape
      class(shape), intent(in) :: self
    end function
  end interface
  type, extends(shape) :: square
    real :: side = 1
  contains
    procedure :: area => square_area
    final :: forget
  end type
  type :: node
    type(edge), pointer :: first => null()
    procedure(measure), pointer, nopass :: weigh => null()
  end type
  type :: edge
    type(node), pointer :: ends(:) => null()
    type(edge), allocatable :: next
  end type
  interface assignment(=)
    module procedure from_real
  end interface
contains
  pure real function square_area(self)
    class(square), intent(in) :: self
    square_area = self%side**2
  end function

  elemental subroutine forget(self)
    type(square), intent(inout) :: self
    self%side = 0
  end subroutine

  elemental subroutine from_real(self, side)
    type(square), intent(inout) :: self
    real, intent(in) :: side
    self%side = side
  end subroutine

  subroutine classify(item, anything, word, k, squares)
    class(shape), intent(in) :: item
    class(*), intent(in) :: anything
    character(*), intent(in) :: word
    integer, intent(inout) :: k
    type(square) :: squares(4)
    class(shape), allocatable :: copies(:)
    where (squares%side > 1) squares = 2.0
    allocate(copies(2), source=item)
    copies = cshift(copies, 1)
    copies = merge(copies, copies, [.true., .false.])
    select type (item)
    type is (square)
      k = int(item%area()) + item%shape%tags(0)
    class is (shape)
      k = int(item%area())
    end select
    select type (anything)
    type is (integer)
      k = anything
    type is (character(*))
      k = len(anything)
    class default
      k = 0
    end select
    select case (k)
    case (:0)
      k = 1
    case (1, 3:5)
      k = 2
    case (9:)
      k = 3
    end select
    select case (word)
    case ('a':'m')
      k = 4
    case default
      go to (10, 20) k
    end select
10  k = k + 1
20  k = k + 2
  end subroutine

  subroutine follow(start, count)
    type(node), intent(in) :: start
    integer, intent(out) :: count
    count = size(start%first%next%ends(1)%first%ends)
  end subroutine

  recursive subroutine any_rank(x, n, spare)
    real :: x(..)
    integer :: n
    real, optional :: spare(:)
    n = rank(x) + size(x)
    if (is_contiguous(x) .and. present(spare)) call explicit(spare)
    select rank (x)
    rank (0)
      x = 1
    rank (2)
      call any_rank(x, n)
    rank (*)
      x(1) = 3
    rank default
      call any_rank(x, n)
    end select
  contains
    subroutine explicit(y)
      real :: y(*)
      procedure(), pointer :: again
      again => explicit
      y(1) = n
    end subroutine
  end subroutine
end module
