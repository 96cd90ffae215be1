! CUDA Fortran kernels of ice, flow, reactor, weather and plasma codes, in single precision.
! The peers get the same results in the way that is natural with host OpenMP.
#ifdef _CUDA
#define ON_DEVICE attributes(device)
#else
#define ON_DEVICE
#endif
module routines
  !@cuf use cudafor
  use timing
  implicit none
  integer, parameter :: threads = 128, side = 16, order = 16, line = 256, lags = 32
  integer, parameter :: mesh = 64, reach = 12, storms = 64

contains

  ! Glen's law, from the thickness and the surface at the four corners of a cell.
  ON_DEVICE pure real(sp) function creep(h, sw, se, nw, ne)
    real(sp), value :: h, sw, se, nw, ne
    creep = 1e-3 * h**5 * ((se + ne - sw - nw)**2 + (nw + ne - sw - se)**2) / 4
  end function

  ! The share of the sky that a point sees, from its horizon in eight directions.
  ON_DEVICE pure real(sp) function open_sky(n, height, i, j)
    integer, value :: n, i, j
    real(sp), intent(in) :: height(n, n)
    integer :: di, dj, s, a, b
    real(sp) :: steepest
    open_sky = 0
    do dj = -1, 1
      do di = -1, 1
        if (di == 0 .and. dj == 0) cycle
        steepest = 0
        do s = 1, reach
          a = i + s * di
          b = j + s * dj
          if (a < 1 .or. a > n .or. b < 1 .or. b > n) exit
          steepest = max(steepest, (height(a, b) - height(i, j)) / s)
        end do
        open_sky = open_sky + 0.125 / (1 + steepest**2 / (di**2 + dj**2))
      end do
    end do
  end function

#ifdef _CUDA
  ! A step of an ice sheet's thickness. A tile shares its surface, then its diffusivities.
  attributes(global) subroutine shallow_ice(n, bed, h, next)
    integer, value :: n
    real(sp) :: bed(0:n + 1, 0:n + 1), h(0:n + 1, 0:n + 1), next(n, n)
    real(sp), shared :: s(0:side + 1, 0:side + 1), ice(0:side + 1, 0:side + 1), d(0:side, 0:side)
    integer :: i, j, left, low
    left = (blockIdx%x - 1) * side
    low = (blockIdx%y - 1) * side
    do j = threadIdx%y - 1, side + 1, side
      do i = threadIdx%x - 1, side + 1, side
        ice(i, j) = h(left + i, low + j)
        s(i, j) = bed(left + i, low + j) + ice(i, j)
      end do
    end do
    call syncthreads()
    do j = threadIdx%y - 1, side, side
      do i = threadIdx%x - 1, side, side
        d(i, j) = creep((ice(i, j) + ice(i + 1, j) + ice(i, j + 1) + ice(i + 1, j + 1)) / 4, &
                        s(i, j), s(i + 1, j), s(i, j + 1), s(i + 1, j + 1))
      end do
    end do
    call syncthreads()
    i = threadIdx%x
    j = threadIdx%y
    next(left + i, low + j) = max(0.0, ice(i, j) &
      + (d(i, j) + d(i, j - 1)) * (s(i + 1, j) - s(i, j)) &
      + (d(i - 1, j) + d(i - 1, j - 1)) * (s(i - 1, j) - s(i, j)) &
      + (d(i, j) + d(i - 1, j)) * (s(i, j + 1) - s(i, j)) &
      + (d(i, j - 1) + d(i - 1, j - 1)) * (s(i, j - 1) - s(i, j)))
  end subroutine

  ! Gauss-Jordan inversion of a preconditioner's dominant blocks, a thread to an element.
  attributes(global) subroutine block_inverse(n, blocks, inverses)
    integer, value :: n
    real(sp) :: blocks(order, order, n), inverses(order, order, n), factor, above
    real(sp), shared :: a(order, order)
    integer :: i, j, k
    i = threadIdx%x
    j = threadIdx%y
    a(i, j) = blocks(i, j, blockIdx%x) + merge(order, 0, i == j)
    do k = 1, order
      call syncthreads()
      factor = a(i, k)
      above = merge(1.0, a(k, j), j == k) / a(k, k)
      call syncthreads()
      if (i == k) then
        a(i, j) = above
      else
        a(i, j) = merge(0.0, a(i, j), j == k) - factor * above
      end if
    end do
    inverses(i, j, blockIdx%x) = a(i, j)
  end subroutine

  ! The second and fourth moments of differences in velocity, a block to a periodic line.
  attributes(global) subroutine structure_function(n, u, moments)
    integer, value :: n
    real(sp) :: u(line, n), moments(lags, 2), second, fourth, squared, old
    real(sp), shared :: own(line), part(lags, threads / lags, 2)
    integer :: i, lag, row
    lag = threadIdx%x
    row = threadIdx%y
    do i = lag + (row - 1) * lags, line, threads
      own(i) = u(i, blockIdx%x)
    end do
    call syncthreads()
    second = 0
    fourth = 0
    do i = row, line, blockDim%y
      squared = (own(mod(i + lag - 1, line) + 1) - own(i))**2
      second = second + squared
      fourth = fourth + squared**2
    end do
    part(lag, row, 1) = second
    part(lag, row, 2) = fourth
    call syncthreads()
    if (row <= 2) old = atomicAdd(moments(lag, row), sum(part(lag, :, row)))
  end subroutine

  ! Each neutron's flight adds its length in every cell that it crosses to that cell's flux.
  attributes(global) subroutine track_tally(n, neutron, flux)
    integer, value :: n
    real(sp) :: neutron(n, 4), flux(mesh, mesh), u, v, to_x, to_y, flown, length, next, old
    integer :: p, i, j
    p = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    if (p > n) return
    call take_off(n, neutron, p, i, j, u, v, to_x, to_y, length)
    flown = 0
    do while (flown < length .and. min(i, j) >= 1 .and. max(i, j) <= mesh)
      next = min(to_x, to_y, length)
      old = atomicAdd(flux(i, j), next - flown)
      flown = next
      call cross_face(i, j, u, v, to_x, to_y)
    end do
  end subroutine

  ! The area, the rainfall and the strongest echo of each labelled storm.
  attributes(global) subroutine storm_cells(n, label, echo, totals)
    integer, value :: n
    integer :: label(n, n), i, j, s
    real(sp) :: echo(n, n), totals(3, storms), dbz, old
    i = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    j = (blockIdx%y - 1) * blockDim%y + threadIdx%y
    if (i > n .or. j > n) return
    s = label(i, j)
    dbz = 60 * echo(i, j)
    if (s == 0 .or. dbz < 20) return
    old = atomicAdd(totals(1, s), 1.0)
    old = atomicAdd(totals(2, s), (10**(dbz / 10) / 200)**0.625)
    old = atomicMax(totals(3, s), dbz)
  end subroutine

  attributes(global) subroutine sky_view(n, height, view)
    integer, value :: n
    real(sp) :: height(n, n), view(n, n)
    integer :: i, j
    i = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    j = (blockIdx%y - 1) * blockDim%y + threadIdx%y
    if (i <= n .and. j <= n) view(i, j) = open_sky(n, height, i, j)
  end subroutine

  ! Spitzer's flux of heat along the magnetic field, saturated where it nears free streaming.
  attributes(global) subroutine aligned_conduction(n, t, b, q)
    integer, value :: n
    real(sp) :: t(0:n + 1, 0:n + 1, 0:n + 1), b(n, n, n, 3), q(n, n, n, 3), squared, along, flux
    integer :: i, j, k
    i = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    j = (blockIdx%y - 1) * blockDim%y + threadIdx%y
    k = (blockIdx%z - 1) * blockDim%z + threadIdx%z
    if (i > n .or. j > n .or. k > n) return
    squared = b(i, j, k, 1)**2 + b(i, j, k, 2)**2 + b(i, j, k, 3)**2 + 1e-6
    along = (b(i, j, k, 1) * (t(i + 1, j, k) - t(i - 1, j, k)) &
      + b(i, j, k, 2) * (t(i, j + 1, k) - t(i, j - 1, k)) &
      + b(i, j, k, 3) * (t(i, j, k + 1) - t(i, j, k - 1))) / (2 * sqrt(squared))
    flux = -t(i, j, k)**2 * sqrt(t(i, j, k) / squared) * along / (1 + 4 * t(i, j, k) * abs(along))
    q(i, j, k, :) = flux * b(i, j, k, :)
  end subroutine
#else
  subroutine shallow_ice(n, bed, h, next)
    integer :: n, i, j
    real(sp) :: bed(0:n + 1, 0:n + 1), h(0:n + 1, 0:n + 1), next(n, n)
    real(sp), allocatable, save :: s(:, :), d(:, :)
    if (.not. allocated(s)) allocate (s(0:n + 1, 0:n + 1), d(0:n, 0:n))
    !$omp parallel
    !$omp do
    do j = 0, n + 1
      s(:, j) = bed(:, j) + h(:, j)
    end do
    !$omp do
    do j = 0, n
      !$omp simd
      do i = 0, n
        d(i, j) = creep((h(i, j) + h(i + 1, j) + h(i, j + 1) + h(i + 1, j + 1)) / 4, &
                        s(i, j), s(i + 1, j), s(i, j + 1), s(i + 1, j + 1))
      end do
    end do
    !$omp do
    do j = 1, n
      !$omp simd
      do i = 1, n
        next(i, j) = max(0.0, h(i, j) &
          + (d(i, j) + d(i, j - 1)) * (s(i + 1, j) - s(i, j)) &
          + (d(i - 1, j) + d(i - 1, j - 1)) * (s(i - 1, j) - s(i, j)) &
          + (d(i, j) + d(i - 1, j)) * (s(i, j + 1) - s(i, j)) &
          + (d(i, j - 1) + d(i - 1, j - 1)) * (s(i, j - 1) - s(i, j)))
      end do
    end do
    !$omp end parallel
  end subroutine

  subroutine block_inverse(n, blocks, inverses)
    integer :: n, m, j, k
    real(sp) :: blocks(order, order, n), inverses(order, order, n)
    real(sp) :: a(order, order), factor(order), above(order)
    !$omp parallel do private(a, factor, above)
    do m = 1, n
      a = blocks(:, :, m)
      do k = 1, order
        a(k, k) = a(k, k) + order
      end do
      do k = 1, order
        factor = a(:, k)
        a(:, k) = 0
        a(k, k) = 1
        above = a(k, :) / factor(k)
        do j = 1, order
          a(:, j) = a(:, j) - factor * above(j)
        end do
        a(k, :) = above
      end do
      inverses(:, :, m) = a
    end do
  end subroutine

  subroutine structure_function(n, u, moments)
    integer :: n, i, j, lag
    real(sp) :: u(line, n), moments(lags, 2), own(line + lags), second, fourth, squared
    !$omp parallel do private(own, second, fourth, squared) reduction(+: moments)
    do j = 1, n
      own(:line) = u(:, j)
      own(line + 1:) = u(:lags, j)
      do lag = 1, lags
        second = 0
        fourth = 0
        !$omp simd private(squared) reduction(+: second, fourth)
        do i = 1, line
          squared = (own(i + lag) - own(i))**2
          second = second + squared
          fourth = fourth + squared**2
        end do
        moments(lag, 1) = moments(lag, 1) + second
        moments(lag, 2) = moments(lag, 2) + fourth
      end do
    end do
  end subroutine

  subroutine track_tally(n, neutron, flux)
    integer :: n, p, i, j
    real(sp) :: neutron(n, 4), flux(mesh, mesh), u, v, to_x, to_y, flown, length, next
    !$omp parallel do private(i, j, u, v, to_x, to_y, flown, length, next) reduction(+: flux)
    do p = 1, n
      call take_off(n, neutron, p, i, j, u, v, to_x, to_y, length)
      flown = 0
      do while (flown < length .and. min(i, j) >= 1 .and. max(i, j) <= mesh)
        next = min(to_x, to_y, length)
        flux(i, j) = flux(i, j) + (next - flown)
        flown = next
        call cross_face(i, j, u, v, to_x, to_y)
      end do
    end do
  end subroutine

  subroutine storm_cells(n, label, echo, totals)
    integer :: n, label(n, n), i, j, s
    real(sp) :: echo(n, n), totals(3, storms), area(storms), rain(storms), peak(storms), dbz
    area = 0
    rain = 0
    peak = 0
    !$omp parallel do private(s, dbz) reduction(+: area, rain) reduction(max: peak)
    do j = 1, n
      do i = 1, n
        s = label(i, j)
        dbz = 60 * echo(i, j)
        if (s == 0 .or. dbz < 20) cycle
        area(s) = area(s) + 1
        rain(s) = rain(s) + (10**(dbz / 10) / 200)**0.625
        peak(s) = max(peak(s), dbz)
      end do
    end do
    totals(1, :) = area
    totals(2, :) = rain
    totals(3, :) = peak
  end subroutine

  subroutine sky_view(n, height, view)
    integer :: n, i, j
    real(sp) :: height(n, n), view(n, n)
    !$omp parallel do
    do j = 1, n
      do i = 1, n
        view(i, j) = open_sky(n, height, i, j)
      end do
    end do
  end subroutine

  subroutine aligned_conduction(n, t, b, q)
    integer :: n, i, j, k
    real(sp) :: t(0:n + 1, 0:n + 1, 0:n + 1), b(n, n, n, 3), q(n, n, n, 3), squared, along, flux
    !$omp parallel do
    do k = 1, n
      do j = 1, n
        !$omp simd private(squared, along, flux)
        do i = 1, n
          squared = b(i, j, k, 1)**2 + b(i, j, k, 2)**2 + b(i, j, k, 3)**2 + 1e-6
          along = (b(i, j, k, 1) * (t(i + 1, j, k) - t(i - 1, j, k)) &
            + b(i, j, k, 2) * (t(i, j + 1, k) - t(i, j - 1, k)) &
            + b(i, j, k, 3) * (t(i, j, k + 1) - t(i, j, k - 1))) / (2 * sqrt(squared))
          flux = -t(i, j, k)**2 * sqrt(t(i, j, k) / squared) * along &
            / (1 + 4 * t(i, j, k) * abs(along))
          q(i, j, k, 1) = flux * b(i, j, k, 1)
          q(i, j, k, 2) = flux * b(i, j, k, 2)
          q(i, j, k, 3) = flux * b(i, j, k, 3)
        end do
      end do
    end do
  end subroutine
#endif

  ! A neutron's first cell, its direction, and how far off the next faces and its collision are.
  ON_DEVICE pure subroutine take_off(n, neutron, p, i, j, u, v, to_x, to_y, length)
    integer, value :: n, p
    real(sp), intent(in) :: neutron(n, 4)
    integer, intent(out) :: i, j
    real(sp), intent(out) :: u, v, to_x, to_y, length
    i = 1 + int(mesh * neutron(p, 1))
    j = 1 + int(mesh * neutron(p, 2))
    u = cos(6.2831853 * neutron(p, 3) + 5e-4)
    v = sin(6.2831853 * neutron(p, 3) + 5e-4)
    to_x = (merge(i, i - 1, u > 0) - mesh * neutron(p, 1)) / u
    to_y = (merge(j, j - 1, v > 0) - mesh * neutron(p, 2)) / v
    length = -8 * log(1 - neutron(p, 4))
  end subroutine

  ON_DEVICE pure subroutine cross_face(i, j, u, v, to_x, to_y)
    integer, intent(inout) :: i, j
    real(sp), value :: u, v
    real(sp), intent(inout) :: to_x, to_y
    if (to_x < to_y) then
      i = i + merge(1, -1, u > 0)
      to_x = to_x + 1 / abs(u)
    else
      j = j + merge(1, -1, v > 0)
      to_y = to_y + 1 / abs(v)
    end if
  end subroutine
end module

#ifdef _CUDA
#define BY_TILES <<<dim3(n / side, n / side, 1), dim3(side, side, 1)>>>
#define BY_BRICKS <<<dim3((n + 31) / 32, (n + 3) / 4, (n + 1) / 2), dim3(32, 4, 2)>>>
#define BY_BLOCKS(count, width, height) <<<count, dim3(width, height, 1)>>>
#else
#define BY_TILES
#define BY_BRICKS
#define BY_BLOCKS(count, width, height)
#endif
program launches_of_blocks
  use routines
  implicit none
  integer :: n, i, j
  integer, allocatable :: label(:), host_label(:)
  real(sp), allocatable :: x(:), w(:), y(:), host_y(:)
  !@cuf attributes(device) :: label, x, w, y

  n = problem_size()
  select case (kernel_name())
  case ('shallow_ice'); call prepare((n + 2)**2, (n + 2)**2, n * n)
  case ('block_inverse'); call prepare(order**2 * n, 1, order**2 * n)
  case ('structure_function'); call prepare(line * n, 1, 2 * lags)
  case ('track_tally'); call prepare(4 * n, 1, mesh**2)
  case ('sky_view'); call prepare(n * n, 1, n * n)
  case ('aligned_conduction'); call prepare(3 * n**3, (n + 2)**3, 3 * n**3)
  case ('storm_cells')
    call prepare(n * n, 1, 3 * storms)
    ! Round storms, in eight rows of eight.
    host_label = [((merge(1 + 8 * i / n + 8 * (8 * j / n), 0, (mod(8 * i, n) - n / 2)**2 &
      + (mod(8 * j, n) - n / 2)**2 < n * n / 5), i = 0, n - 1), j = 0, n - 1)]
    allocate (label(n * n))
    label = host_label
  end select
  do while (another_step())
    select case (kernel_name())
    case ('shallow_ice'); call shallow_ice BY_TILES (n, x, w, y)
    case ('block_inverse'); call block_inverse BY_BLOCKS(n, order, order) (n, x, y)
    case ('sky_view'); call sky_view BY_TILES (n, x, y)
    case ('aligned_conduction'); call aligned_conduction BY_BRICKS (n, w, x, y)
    case ('structure_function')
      y = 0
      call structure_function BY_BLOCKS(n, lags, threads / lags) (n, x, y)
    case ('track_tally')
      y = 0
      call track_tally BY_BLOCKS((n + threads - 1) / threads, threads, 1) (n, x, y)
    case ('storm_cells')
      y = 0
      call storm_cells BY_TILES (n, label, x, y)
    end select
  end do
  host_y = y
  call report(real(abs(host_y), dp))

contains

  ! Gives `x` values from 0 to 1 and `w` values from 1 to 2, and makes room for the results.
  subroutine prepare(in_x, in_w, in_y)
    integer, intent(in) :: in_x, in_w, in_y
    allocate (x(in_x), w(in_w), y(in_y))
    x = real(pattern(in_x, 1), sp)
    w = real(1 + pattern(in_w, 2), sp)
  end subroutine
end program
