! Kernels of chemistry, plasma, reactor and flow codes, in OpenMP target and, for the peers, host
! OpenMP.
#ifdef HOST
#define SHARED_LOOP parallel do
#define OUTER_LOOP parallel do
#else
#define SHARED_LOOP target teams distribute parallel do
#define OUTER_LOOP target teams distribute
#endif
program targets
  use timing
  implicit none

  select case (kernel_name())
  case ('pair_energies'); call pair_energies(problem_size(), 12)
  case ('shake_water'); call shake_water(problem_size())
  case ('gyro_average'); call gyro_average(problem_size(), 64, 256)
  case ('depletion_chain'); call depletion_chain(problem_size())
  case ('cell_gradients'); call cell_gradients(problem_size())
  case ('kubo_greenwood'); call kubo_greenwood(problem_size(), 32)
  end select

contains

  ! The second-order correlation energy of each pair of occupied orbitals.
  subroutine pair_energies(n, occupied)
    integer :: n, occupied, i, j, a, b
    real(dp), allocatable :: v(:, :, :, :), low(:), high(:), energy(:, :)
    real(dp) :: total
    allocate (v(n, n, occupied, occupied), low(occupied), high(n), energy(occupied, occupied))
    call fill(v, 1, 0)
    call fill(low, 2, -2)
    call fill(high, 3, 0)
    !$omp target data map(to: v, low, high) map(from: energy)
    do while (another_step())
      !$omp OUTER_LOOP collapse(2) private(total)
      do j = 1, occupied
        do i = 1, occupied
          total = 0
#ifndef HOST
          !$omp parallel do collapse(2) reduction(+: total)
#endif
          do b = 1, n
#ifdef HOST
            !$omp simd reduction(+: total)
#endif
            do a = 1, n
              total = total + v(a, b, i, j) * (2 * v(a, b, i, j) - v(b, a, i, j)) &
                / (low(i) + low(j) - high(a) - high(b))
            end do
          end do
          energy(i, j) = total
        end do
      end do
    end do
    !$omp end target data
    call report(energy)
  end subroutine

  ! Restores the three distances in each molecule of water, one after another until all hold.
  subroutine shake_water(n)
    real(dp), parameter :: rigid(3, 3) = reshape([0, 0, 0, 8, 6, 0, -8, 6, 0], [3, 3]) / 10.0_dp
    real(dp), parameter :: squared(3) = [1.0_dp, 2.56_dp, 1.0_dp]
    real(dp), parameter :: lightness(3) = [0.0625_dp, 1.0_dp, 1.0_dp]
    integer :: n, m, sweep, a, b
    real(dp), allocatable, dimension(:, :, :) :: old, moved, new
    real(dp) :: r(3, 3), bond(3), before(3), excess, g
    logical :: done
    allocate (old(3, 3, n), moved(3, 3, n), new(3, 3, n))
    call fill(moved, 1, 0)
    do m = 1, n
      old(:, :, m) = rigid + mod(m, 7)
    end do
    moved = old + moved / 20
    !$omp target data map(to: old, moved) map(from: new)
    do while (another_step())
      !$omp SHARED_LOOP private(r, bond, before, excess, g, done, b)
      do m = 1, n
        r = moved(:, :, m)
        do sweep = 1, 100
          done = .true.
          do a = 1, 3
            b = mod(a, 3) + 1
            bond = r(:, a) - r(:, b)
            excess = sum(bond**2) - squared(a)
            if (abs(excess) < 1e-8_dp * squared(a)) cycle
            done = .false.
            before = old(:, a, m) - old(:, b, m)
            g = excess / (2 * (lightness(a) + lightness(b)) * dot_product(bond, before))
            r(:, a) = r(:, a) - g * lightness(a) * before
            r(:, b) = r(:, b) + g * lightness(b) * before
          end do
          if (done) exit
        end do
        new(:, :, m) = r
      end do
    end do
    !$omp end target data
    call report(new)
  end subroutine

  ! The field on a polar grid, averaged over four points of each ion's orbit.
  subroutine gyro_average(n, rings, angles)
    real(sp), parameter :: pi = acos(-1.0), dx(4) = [1, 0, -1, 0], dy(4) = [0, 1, 0, -1]
    integer :: n, rings, angles, p, point, i, j, next
    real(sp), allocatable :: field(:, :, :), x(:), y(:), moment(:), felt(:, :)
    real(sp) :: larmor, px, py, r, theta, total(2)
    allocate (felt(2, n))
    field = reshape(real(pattern(2 * angles * rings, 1), sp), [2, angles, rings])
    x = real(1.2_dp * pattern(n, 2) - 0.6_dp, sp)
    y = real(1.2_dp * pattern(n, 3) - 0.6_dp, sp)
    moment = real(pattern(n, 4), sp)
    !$omp target data map(to: field, x, y, moment) map(from: felt)
    do while (another_step())
      !$omp SHARED_LOOP private(larmor, px, py, r, theta, total, i, j, next)
      do p = 1, n
        larmor = 0.03 * sqrt(moment(p) * (1 + 0.3 * x(p)))
        total = 0
        do point = 1, 4
          px = x(p) + larmor * dx(point)
          py = y(p) + larmor * dy(point)
          r = (rings - 1) * sqrt(px**2 + py**2)
          theta = angles * (atan2(py, px) + pi) / (2 * pi)
          i = min(int(theta), angles - 1) + 1
          j = min(int(r), rings - 2) + 1
          next = mod(i, angles) + 1
          theta = theta - (i - 1)
          r = r - (j - 1)
          total = total + (1 - r) * ((1 - theta) * field(:, i, j) + theta * field(:, next, j)) &
            + r * ((1 - theta) * field(:, i, j + 1) + theta * field(:, next, j + 1))
        end do
        felt(:, p) = total / 4
      end do
    end do
    !$omp end target data
    call report(real(felt, dp))
  end subroutine

  ! Decay and capture in each zone of fuel, by the Taylor series of a sparse matrix's exponential.
  subroutine depletion_chain(n)
    integer, parameter :: nuclides = 24, reactions = 60
    integer :: n, zone, order, r
    integer :: parent(reactions), daughter(reactions)
    real(dp) :: decay(reactions), capture(reactions), term(nuclides), change(nuclides), moved
    real(dp), allocatable :: flux(:), fresh(:, :), burnt(:, :)
    allocate (flux(n), fresh(nuclides, n), burnt(nuclides, n))
    call fill(flux, 1, 0)
    call fill(fresh, 2, 0)
    decay = pattern(reactions, 3) / 10
    capture = pattern(reactions, 4) / 5
    parent = [(1 + (r - 1) * (nuclides - 1) / reactions, r = 1, reactions)]
    daughter = min(nuclides, parent + 1 + int(4 * pattern(reactions, 5)))
    !$omp target data map(to: flux, fresh, decay, capture, parent, daughter) map(from: burnt)
    do while (another_step())
      !$omp SHARED_LOOP private(term, change, moved)
      do zone = 1, n
        term = fresh(:, zone)
        burnt(:, zone) = term
        do order = 1, 10
          change = 0
          do r = 1, reactions
            moved = (decay(r) + capture(r) * flux(zone)) * term(parent(r))
            change(parent(r)) = change(parent(r)) - moved
            change(daughter(r)) = change(daughter(r)) + moved
          end do
          term = change / order
          burnt(:, zone) = burnt(:, zone) + term
        end do
      end do
    end do
    !$omp end target data
    call report(burnt)
  end subroutine

  ! Gradients by weighted least squares on a mesh of polygons, limited to make no new extremes.
  subroutine cell_gradients(n)
    integer, parameter :: variables = 4, most = 7
    integer :: n, c, f, other, v
    integer, allocatable :: faces(:), neighbour(:, :)
    real(dp), allocatable :: centre(:, :), q(:, :), gradient(:, :, :)
    real(dp) :: dx(most), dy(most), xx, xy, yy, weight, gx, gy, rise, limit
    real(dp), dimension(variables) :: dq, bx, by, above, below
    allocate (neighbour(most, n * n), centre(2, n * n), q(variables, n * n))
    allocate (gradient(2, variables, n * n))
    call fill(centre, 1, 0)
    call fill(q, 2, 1)
    faces = 4 + int(4 * pattern(n * n, 3))
    do c = 1, n * n
      centre(:, c) = centre(:, c) / 2 + [mod(c - 1, n), (c - 1) / n]
      neighbour(:, c) = 1 + modulo(c - 1 + [1, n, -1, -n, n + 1, -n - 1, n - 1], n * n)
    end do
    !$omp target data map(to: faces, neighbour, centre, q) map(from: gradient)
    do while (another_step())
      !$omp SHARED_LOOP private(other, dx, dy, xx, xy, yy, weight, gx, gy, rise, limit) &
      !$omp private(dq, bx, by, above, below)
      do c = 1, n * n
        xx = 0
        xy = 0
        yy = 0
        bx = 0
        by = 0
        above = 0
        below = 0
        do f = 1, faces(c)
          other = neighbour(f, c)
          dx(f) = centre(1, other) - centre(1, c)
          dy(f) = centre(2, other) - centre(2, c)
          weight = 1 / (dx(f)**2 + dy(f)**2)
          xx = xx + weight * dx(f)**2
          xy = xy + weight * dx(f) * dy(f)
          yy = yy + weight * dy(f)**2
          dq = q(:, other) - q(:, c)
          bx = bx + weight * dx(f) * dq
          by = by + weight * dy(f) * dq
          above = max(above, dq)
          below = min(below, dq)
        end do
        do v = 1, variables
          gx = (yy * bx(v) - xy * by(v)) / (xx * yy - xy**2)
          gy = (xx * by(v) - xy * bx(v)) / (xx * yy - xy**2)
          limit = 1
          do f = 1, faces(c)
            rise = (gx * dx(f) + gy * dy(f)) / 2
            if (rise > above(v)) then
              limit = min(limit, above(v) / rise)
            else if (rise < below(v)) then
              limit = min(limit, below(v) / rise)
            end if
          end do
          gradient(:, v, c) = limit * [gx, gy]
        end do
      end do
    end do
    !$omp end target data
    call report(abs(gradient))
  end subroutine

  ! Optical conductivity: each transition between bands adds a Lorentzian to the spectrum.
  subroutine kubo_greenwood(n, bands)
    integer, parameter :: frequencies = 64
    integer :: n, bands, k, i, j, w
    real(dp), allocatable :: energy(:, :), filled(:, :)
    complex(dp), allocatable :: momentum(:, :, :)
    real(dp) :: sigma(frequencies), gap, strength
    allocate (energy(bands, n))
    call fill(energy, 1, 0)
    energy = (energy + spread([(2 * i - bands, i = 1, bands)], 2, n)) / 10
    filled = 1 / (1 + exp(energy / 0.1_dp))
    momentum = reshape(cmplx(pattern(bands**2 * n, 2), pattern(bands**2 * n, 3), dp), &
                       [bands, bands, n])
    !$omp target data map(to: energy, filled, momentum)
    do while (another_step())
      sigma = 0
      !$omp SHARED_LOOP collapse(2) private(gap, strength) reduction(+: sigma)
      do k = 1, n
        do i = 1, bands
          do j = i + 1, bands
            if (filled(i, k) - filled(j, k) < 1e-4_dp) cycle
            gap = energy(j, k) - energy(i, k)
            strength = (filled(i, k) - filled(j, k)) / gap &
              * real(momentum(j, i, k) * conjg(momentum(j, i, k)), dp)
            do w = 1, frequencies
              sigma(w) = sigma(w) + strength * 0.05_dp / ((gap - 0.1_dp * w)**2 + 0.0025_dp)
            end do
          end do
        end do
      end do
    end do
    !$omp end target data
    call report(sigma)
  end subroutine
end program
