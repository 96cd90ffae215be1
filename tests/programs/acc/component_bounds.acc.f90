! Components whose lower bounds are not 1, named in data clauses.
! needs: discrete
program component_bounds
  implicit none
  type :: halo
    integer :: a(0:3), b(-1:2, 5:6)
  end type
  type(halo), target :: f

  f%a = [1, 2, 3, 4]
  f%b = reshape([1, 2, 3, 4, 5, 6, 7, 8], [4, 2])
  !$acc serial copy(f%a, f%b)
  f%a(1) = f%a(2) + 10
  f%b(0:1, 6) = f%a(1:2)
  !$acc end serial
  if (any(f%a /= [1, 13, 3, 4]) .or. any(f%b(:, 6) /= [5, 13, 3, 8])) error stop 'whole'

  !$acc serial copy(f%a(1:2), f%b(:, 6:6))
  f%a(1:2) = f%b(1:2, 6)
  !$acc end serial
  if (any(f%a /= [1, 3, 8, 4])) error stop 'sections'

  !$acc enter data copyin(f)
  !$acc kernels present(f%b)
  f%b = 0
  !$acc end kernels
  !$acc update self(f%b(0:0, 5:6))
  !$acc exit data delete(f)
  if (any([f%b] /= [1, 0, 3, 4, 5, 0, 3, 8])) error stop 'update'
  print *, 'PASS'
end program
