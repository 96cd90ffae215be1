! Steps of fluid, climate, seismic, solid and quantum codes, in OpenACC and, for the peers, host
! OpenMP.
module materials
  use timing
  implicit none
  real(dp), parameter :: shear = 80, bulk = 170, first_yield = 0.25_dp, last_yield = 0.4_dp

contains

  ! Voce's law: the yield stress and its slope, after some plastic strain.
  pure subroutine harden(strain, strength, slope)
    !$acc routine seq
    real(dp), intent(in) :: strain
    real(dp), intent(out) :: strength, slope
    real(dp) :: left
    left = (last_yield - first_yield) * exp(-40 * strain)
    strength = last_yield - left
    slope = 40 * left
  end subroutine
end module

program fields
  use materials
  implicit none

  select case (kernel_name())
  case ('eddy_viscosity'); call eddy_viscosity(problem_size())
  case ('sea_ice_stress'); call sea_ice_stress(problem_size())
  case ('semblance'); call semblance(problem_size(), 24, 32)
  case ('legendre_synthesis'); call legendre_synthesis(problem_size(), 160)
  case ('tree_walk'); call tree_walk(problem_size())
  case ('plastic_return'); call plastic_return(problem_size())
  case ('electron_repulsion'); call electron_repulsion(problem_size())
  end select

contains

  ! The WALE model of a large-eddy simulation, on a grid that is stretched towards a wall.
  subroutine eddy_viscosity(n)
    integer :: n, i, j, k, a, b
    real(dp), allocatable :: u(:, :, :, :), dz(:), nu(:, :, :)
    real(dp) :: g(3, 3), square(3, 3), dx, trace, ss, dd
    allocate (u(0:n + 1, 0:n + 1, 0:n + 1, 3), nu(n, n, n))
    call fill(u, 1, 0)
    dx = 1.0_dp / n
    dz = [(dx * (0.2_dp + 1.6_dp * k / n), k = 1, n)]
    !$acc data copyin(u, dz) copyout(nu)
    do while (another_step())
      !$acc parallel loop gang vector collapse(3) private(g, square, trace, ss, dd)
      !$omp parallel do private(g, square, trace, ss, dd)
      do k = 1, n
        do j = 1, n
          do i = 1, n
            do a = 1, 3
              g(a, 1) = (u(i + 1, j, k, a) - u(i - 1, j, k, a)) / (2 * dx)
              g(a, 2) = (u(i, j + 1, k, a) - u(i, j - 1, k, a)) / (2 * dx)
              g(a, 3) = (u(i, j, k + 1, a) - u(i, j, k - 1, a)) / (2 * dz(k))
            end do
            do b = 1, 3
              do a = 1, 3
                square(a, b) = g(a, 1) * g(1, b) + g(a, 2) * g(2, b) + g(a, 3) * g(3, b)
              end do
            end do
            trace = square(1, 1) + square(2, 2) + square(3, 3)
            ss = 0
            dd = 0
            do b = 1, 3
              square(b, b) = square(b, b) - trace / 3
              do a = 1, 3
                ss = ss + (g(a, b) + g(b, a))**2 / 4
                dd = dd + (square(a, b) + square(b, a))**2 / 4
              end do
            end do
            nu(i, j, k) = 0.25_dp * (dx * dx * dz(k))**(2.0_dp / 3) * dd * sqrt(dd) &
                          / (ss**2 * sqrt(ss) + dd * sqrt(sqrt(dd)) + 1e-20_dp)
          end do
        end do
      end do
    end do
    !$acc end data
    call report(nu)
  end subroutine

  ! A subcycle of the elastic-viscous-plastic rheology. Open water carries no stress.
  subroutine sea_ice_stress(n)
    real(dp), parameter :: relax = 0.01_dp, dx = 1e4_dp
    integer :: n, i, j
    real(dp), allocatable :: u(:, :), v(:, :), cover(:, :), thick(:, :), old(:, :, :), new(:, :, :)
    real(dp) :: divergence, tension, shearing, delta, zeta
    allocate (u(0:n, 0:n), v(0:n, 0:n), cover(n, n), thick(n, n), old(n, n, 3), new(n, n, 3))
    call fill(u, 1, 0)
    call fill(v, 2, 0)
    call fill(cover, 3, 0)
    call fill(thick, 4, 1)
    call fill(old, 5, -2)
    do j = 1, n
      do i = 1, n
        cover(i, j) = min(1.0_dp, cover(i, j) / 10 + 2 - 3.5_dp * norm2([i, j] - n / 2.0_dp) / n)
      end do
    end do
    !$acc data copyin(u, v, cover, thick, old) copyout(new)
    do while (another_step())
      !$acc parallel loop collapse(2) private(divergence, tension, shearing, delta, zeta)
      !$omp parallel do private(divergence, tension, shearing, delta, zeta)
      do j = 1, n
        do i = 1, n
          if (cover(i, j) > 0.15_dp) then
            associate (ne => u(i, j), nw => u(i - 1, j), se => u(i, j - 1), sw => u(i - 1, j - 1))
              divergence = (ne + se - nw - sw) / (2 * dx)
              shearing = (ne + nw - se - sw) / (2 * dx)
            end associate
            associate (ne => v(i, j), nw => v(i - 1, j), se => v(i, j - 1), sw => v(i - 1, j - 1))
              tension = divergence - (ne + nw - se - sw) / (2 * dx)
              divergence = divergence + (ne + nw - se - sw) / (2 * dx)
              shearing = shearing + (ne + se - nw - sw) / (2 * dx)
            end associate
            delta = sqrt(divergence**2 + (tension**2 + shearing**2) / 4)
            zeta = 27500 * thick(i, j) * exp(-20 * (1 - cover(i, j))) / max(delta, 2e-9_dp)
            new(i, j, 1) = (old(i, j, 1) + relax * zeta * (divergence - delta)) / (1 + relax)
            new(i, j, 2) = (old(i, j, 2) + relax * zeta * tension / 4) / (1 + relax)
            new(i, j, 3) = (old(i, j, 3) + relax * zeta * shearing / 8) / (1 + relax)
          else
            new(i, j, :) = 0
          end if
        end do
      end do
    end do
    !$acc end data
    call report(new)
  end subroutine

  ! Velocity analysis: how well the traces of a gather agree along each hyperbola.
  subroutine semblance(n, traces, speeds)
    integer :: n, traces, speeds, s, t, r, early
    real(sp), allocatable :: gather(:, :), offset(:), slowness(:), panel(:, :)
    real(sp) :: time, amplitude, stack, power
    allocate (panel(n, speeds))
    gather = reshape(real(pattern((n + 1) * traces, 1), sp) - 0.25, [n + 1, traces])
    offset = [(100.0 * r, r = 1, traces)]
    slowness = [(250 / (1400.0 + 100 * s), s = 1, speeds)]
    !$acc data copyin(gather, offset, slowness) copyout(panel)
    do while (another_step())
      !$acc parallel loop gang
      !$omp parallel do
      do s = 1, speeds
        !$acc loop vector private(time, early, amplitude, stack, power)
        !$omp simd private(time, early, amplitude, stack, power)
        do t = 1, n
          stack = 0
          power = 0
          !$acc loop seq
          do r = 1, traces
            time = min(sqrt(real(t)**2 + (offset(r) * slowness(s))**2), real(n))
            early = int(time)
            amplitude = gather(early, r) &
                        + (time - early) * (gather(early + 1, r) - gather(early, r))
            stack = stack + amplitude
            power = power + amplitude**2
          end do
          panel(t, s) = stack**2 / (traces * power + 1e-6)
        end do
      end do
    end do
    !$acc end data
    call report(real(panel, dp))
  end subroutine

  ! From a triangle of spherical harmonics to the zonal waves of each latitude. The polynomials
  ! come from their recurrence.
  subroutine legendre_synthesis(n, latitudes)
    integer :: n, latitudes, j, l, m
    real(dp), allocatable :: mu(:), sectoral(:, :), a(:, :), b(:, :)
    complex(dp), allocatable :: spectrum(:, :), wave(:, :)
    real(dp) :: p, below, above
    complex(dp) :: total
    allocate (sectoral(latitudes, 0:n), a(0:n, 0:n), b(0:n, 0:n), spectrum(0:n, 0:n))
    allocate (wave(latitudes, 0:n))
    call fill(a, 1, 0)
    call fill(b, 2, 0)
    spectrum = cmplx(a, b, dp)
    mu = [(cos(acos(-1.0_dp) * (j - 0.5_dp) / latitudes), j = 1, latitudes)]
    sectoral(:, 0) = 1
    do m = 0, n
      if (m > 0) sectoral(:, m) = sectoral(:, m - 1) * sqrt((1 + 0.5_dp / m) * (1 - mu**2))
      do l = m + 1, n
        a(l, m) = sqrt((4.0_dp * l**2 - 1) / (l**2 - m**2))
        b(l, m) = a(l, m) * sqrt(((l - 1)**2 - m**2) / abs(4.0_dp * (l - 1)**2 - 1))
      end do
    end do
    !$acc data copyin(mu, sectoral, a, b, spectrum) copyout(wave)
    do while (another_step())
      !$acc parallel loop gang
      !$omp parallel do schedule(static, 1)
      do m = 0, n
        !$acc loop vector private(p, below, above, total)
        !$omp simd private(p, below, above, total)
        do j = 1, latitudes
          below = 0
          p = sectoral(j, m)
          total = p * spectrum(m, m)
          !$acc loop seq
          do l = m + 1, n
            above = a(l, m) * mu(j) * p - b(l, m) * below
            below = p
            p = above
            total = total + p * spectrum(l, m)
          end do
          wave(j, m) = total
        end do
      end do
    end do
    !$acc end data
    call report(abs(wave))
  end subroutine

  ! The pull of a disc on each star, by Barnes and Hut's walk of a full quadtree.
  subroutine tree_walk(n)
    integer, parameter :: depth = 6, cells = (4**(depth + 1) - 1) / 3, inner = cells - 4**depth
    integer :: n, s, c, k, top, stack(3 * depth + 1)
    real(dp), allocatable :: star(:, :), centre(:, :), mass(:), width(:), pull(:, :)
    real(dp) :: d(2), force(2), r2
    allocate (star(2, n), centre(2, cells), mass(cells), width(cells), pull(2, n))
    call fill(star, 1, 0)
    call fill(mass, 2, 0)
    centre(:, 1) = 0.5_dp
    width(1) = 1
    do c = 1, inner
      do k = 0, 3
        width(4 * c - 2 + k) = width(c) / 2
        centre(:, 4 * c - 2 + k) = centre(:, c) + width(c) * ([mod(k, 2), k / 2] - 0.5_dp) / 2
      end do
    end do
    do c = inner, 1, -1
      mass(c) = sum(mass(4 * c - 2:4 * c + 1))
      centre(:, c) = matmul(centre(:, 4 * c - 2:4 * c + 1), mass(4 * c - 2:4 * c + 1)) / mass(c)
    end do
    !$acc data copyin(star, centre, mass, width) copyout(pull)
    do while (another_step())
      !$acc parallel loop gang vector private(stack, top, c, d, force, r2)
      !$omp parallel do private(stack, top, c, d, force, r2)
      do s = 1, n
        force = 0
        top = 1
        stack(1) = 1
        do while (top > 0)
          c = stack(top)
          top = top - 1
          d = centre(:, c) - star(:, s)
          r2 = d(1)**2 + d(2)**2 + 1e-4_dp
          if (c > inner .or. width(c)**2 < 0.36_dp * r2) then
            force = force + mass(c) / (r2 * sqrt(r2)) * d
          else
            do k = 1, 4
              stack(top + k) = 4 * c - 3 + k
            end do
            top = top + 4
          end if
        end do
        pull(:, s) = force
      end do
    end do
    !$acc end data
    call report(abs(pull))
  end subroutine

  ! Von Mises plasticity at each Gauss point: a trial stress, returned to the yield surface.
  subroutine plastic_return(n)
    integer :: n, p, iteration
    real(dp), allocatable :: strain(:, :), history(:), stress(:, :)
    real(dp) :: trial(6), volume, mises, flow, strength, slope, excess
    allocate (strain(6, n), history(n), stress(6, n))
    call fill(strain, 1, 0)
    call fill(history, 2, 0)
    strain = 0.004_dp * (strain - 0.4_dp)
    history = 0.02_dp * history
    !$acc data copyin(strain, history) copyout(stress)
    do while (another_step())
      !$acc parallel loop gang vector private(trial, volume, mises, flow, strength, slope, excess)
      !$omp parallel do private(trial, volume, mises, flow, strength, slope, excess)
      do p = 1, n
        volume = sum(strain(1:3, p))
        trial(1:3) = 2 * shear * (strain(1:3, p) - volume / 3)
        trial(4:6) = shear * strain(4:6, p)
        mises = sqrt(1.5_dp * sum(trial(1:3)**2) + 3 * sum(trial(4:6)**2))
        flow = 0
        !$acc loop seq
        do iteration = 1, 20
          call harden(history(p) + flow, strength, slope)
          excess = mises - 3 * shear * flow - strength
          if (excess < 1e-12_dp) exit
          flow = flow + excess / (3 * shear + slope)
        end do
        if (flow > 0) trial = trial * (1 - 3 * shear * flow / mises)
        stress(1:3, p) = trial(1:3) + bulk * volume
        stress(4:6, p) = trial(4:6)
      end do
    end do
    !$acc end data
    call report(stress)
  end subroutine

  ! The Coulomb matrix of a basis of s Gaussians, without the integrals that are negligible.
  subroutine electron_repulsion(n)
    real(dp), parameter :: pi = acos(-1.0_dp)
    type :: pair
      real(dp) :: centre(3), exponent, overlap, bound
    end type
    integer :: n, pairs, i, j, bra, ket
    type(pair), allocatable :: basis(:)
    real(dp), allocatable :: at(:, :), alpha(:), density(:), coulomb(:)
    real(dp) :: p, q, t, boys, total
    pairs = n * (n + 1) / 2
    allocate (at(3, n), alpha(n), basis(pairs), density(pairs), coulomb(pairs))
    call fill(at, 1, 0)
    call fill(alpha, 2, 0)
    call fill(density, 3, 0)
    at = 7 * at
    alpha = 0.2_dp + 2 * alpha
    do j = 1, n
      do i = 1, j
        p = alpha(i) + alpha(j)
        q = exp(-alpha(i) * alpha(j) / p * sum((at(:, i) - at(:, j))**2)) / p
        basis(i + j * (j - 1) / 2) = pair((alpha(i) * at(:, i) + alpha(j) * at(:, j)) / p, p, q, &
                                          q * sqrt(2 * pi**2.5_dp / sqrt(2 * p)))
      end do
    end do
    !$acc data copyin(basis, density) copyout(coulomb)
    do while (another_step())
      !$acc parallel loop gang private(total)
      !$omp parallel do private(total, p, q, t, boys) schedule(dynamic, 8)
      do bra = 1, pairs
        total = 0
        !$acc loop vector reduction(+: total) private(p, q, t, boys)
        do ket = 1, pairs
          if (basis(bra)%bound * basis(ket)%bound * density(ket) < 1e-10_dp) cycle
          p = basis(bra)%exponent
          q = basis(ket)%exponent
          t = p * q / (p + q) * sum((basis(bra)%centre - basis(ket)%centre)**2)
          if (t < 1e-8_dp) then
            boys = 1 - t / 3
          else
            boys = sqrt(pi / t) * erf(sqrt(t)) / 2
          end if
          total = total + density(ket) * basis(ket)%overlap * boys / sqrt(p + q)
        end do
        coulomb(bra) = 2 * pi**2.5_dp * basis(bra)%overlap * total
      end do
    end do
    !$acc end data
    call report(coulomb)
  end subroutine
end program
