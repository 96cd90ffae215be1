! Loops in `kernels` that hold EXIT, CYCLE, DO WHILE, SELECT CASE or GO TO.
program kernels_branches
  implicit none
  integer, parameter :: n = 300, m = 37
  integer :: a(n, m), b(n), c(n, m), total, found, step, i, j, k, v
  integer(8) :: sums(4, 2)

  a = reshape([(mod(i * 7919, 101), i = 1, n * m)], [n, m])
  do step = 1, 2
    c = 0
    total = 5
    !$acc kernels
    do i = 1, n
      do j = 1, m
        if (a(i, j) > 90) exit
      end do
      b(i) = j
    end do

    found = 0
    do while (a(found + 1, 1) < 95)
      found = found + 1
    end do

    do j = m, 1, -step
      do i = 2, n, step
        v = a(i, j) + found
        k = 0
        do while (v > 1)
          v = merge(v / 2, 3 * v + 1, mod(v, 2) == 0)
          k = k + 1
        end do
        select case (mod(k, 4))
        case (0)
          cycle
        case (1:2)
          c(i, j) = k
        case default
          c(i, j) = -k
        end select
        total = total + k
      end do
    end do
    found = found + 1000 * j

    search: do j = 1, m
      do i = 1, n
        if (c(i, j) > 100) exit search
      end do
    end do search
    b(1) = i + n * j

    do 20 i = 2, n
      if (b(i) < 3) go to 10
      b(i) = b(i) + b(1)
      go to 20
10    b(i) = -i
20  continue

    !$acc loop independent
    rows: do i = 1, n
      do j = 1, m
        if (c(i, j) < -20) cycle rows
        c(i, j) = c(i, j) + b(i)
      end do
      c(i, 1) = 0
    end do rows

    do i = 2, n
      select case (a(i, 2))
      case (:50)
        b(i) = b(i) + b(i - 1)
      end select
    end do

    do i = 5, 4
      select case (b(i))
      case default
        b(i) = 0
      end select
    end do
    total = total + i
    !$acc end kernels
    sums(:, step) = [checksum(b), checksum([c]), int(total, 8), int(found, 8)]
  end do
  ! From the same program without OpenACC.
  if (any([sums] /= [4488667, 24043952, 339501, 26, 4488667, 79268464, 90238, -974])) stop 1
  print *, 'PASS'

contains

  integer(8) function checksum(values)
    integer :: values(:), place
    checksum = sum([(values(place) * int(mod(place, 97) + 1, 8), place = 1, size(values))])
  end function
end program
