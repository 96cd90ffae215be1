! Steps of weather, ocean, seismic, flame, molecular and stellar codes, in OpenACC and, for the
! peers, host OpenMP.
module formulas
  use timing
  implicit none

contains

  ! The density of sea water less 1000, by a polynomial in temperature, salinity and depth.
  pure real(dp) function density(t, s, z)
    !$acc routine seq
    real(dp), intent(in) :: t, s, z
    density = 26 - 0.165_dp * (1 + 0.03_dp * (t - 10) + 1.5e-4_dp * z) * (t - 10) &
      + 0.766_dp * (1 - 3.8e-4_dp * (s - 35) - 1.1e-5_dp * z) * (s - 35) &
      - 2.4e-3_dp * (t - 10) * (s - 35)
  end function

  pure function cross(a, b)
    !$acc routine seq
    real(dp), intent(in) :: a(3), b(3)
    real(dp) :: cross(3)
    cross = [a(2) * b(3) - a(3) * b(2), a(3) * b(1) - a(1) * b(3), a(1) * b(2) - a(2) * b(1)]
  end function

  ! Humlicek's rational approximations, for a damping `y` of at least 1.
  pure real(sp) function voigt(x, y)
    !$acc routine seq
    real(sp), intent(in) :: x, y
    complex(sp) :: t, w
    t = cmplx(y, -x)
    if (abs(x) + y >= 15) then
      w = 0.5641896 * t / (0.5 + t * t)
    else if (abs(x) + y >= 5.5) then
      w = t * (1.410474 + 0.5641896 * t * t) / (0.75 + t * t * (3 + t * t))
    else
      w = (16.4955 + t * (20.20933 + t * (11.96482 + t * (3.778987 + t * 0.5642236)))) &
        / (16.4955 + t * (38.82363 + t * (39.27121 + t * (21.69274 + t * (6.699398 + t)))))
    end if
    voigt = real(w)
  end function
end module

program regions
  use formulas
  implicit none

  select case (kernel_name())
  case ('limited_diffusion'); call limited_diffusion(problem_size(), 30)
  case ('isoneutral_slopes'); call isoneutral_slopes(problem_size(), 24)
  case ('mountain_drag'); call mountain_drag(problem_size(), 50)
  case ('dihedral_forces'); call dihedral_forces(problem_size())
  case ('conditional_means'); call conditional_means(problem_size())
  case ('layered_response'); call layered_response(problem_size(), 128, 10)
  case ('voigt_opacity'); call voigt_opacity(problem_size(), 100)
  end select

contains

  ! Fourth-order horizontal diffusion, less the fluxes that would go up the gradient.
  subroutine limited_diffusion(n, levels)
    integer :: n, levels, i, j, k
    real(dp), allocatable, dimension(:, :, :) :: q, lap, east, north, next
    real(dp), allocatable :: metric(:)
    real(dp) :: flux
    allocate (q(-1:n + 2, -1:n + 2, levels), lap(0:n + 1, 0:n + 1, levels), metric(0:n + 1))
    allocate (east(0:n, 0:n, levels), north(0:n, 0:n, levels), next(n, n, levels))
    call fill(q, 1, 0)
    call fill(metric, 2, 1)
    !$acc data copyin(q, metric) create(lap, east, north) copyout(next)
    do while (another_step())
      !$acc kernels
      !$omp parallel do private(flux)
      do k = 1, levels
        do j = 0, n + 1
          do i = 0, n + 1
            lap(i, j, k) = q(i + 1, j, k) + q(i - 1, j, k) - 2 * q(i, j, k) &
              + metric(j) * (q(i, j + 1, k) + q(i, j - 1, k) - 2 * q(i, j, k))
          end do
        end do
        do j = 0, n
          do i = 0, n
            flux = lap(i + 1, j, k) - lap(i, j, k)
            east(i, j, k) = merge(0.0_dp, flux, flux * (q(i + 1, j, k) - q(i, j, k)) > 0)
            flux = metric(j) * (lap(i, j + 1, k) - lap(i, j, k))
            north(i, j, k) = merge(0.0_dp, flux, flux * (q(i, j + 1, k) - q(i, j, k)) > 0)
          end do
        end do
        do j = 1, n
          do i = 1, n
            next(i, j, k) = q(i, j, k) - 0.01_dp * (east(i, j, k) - east(i - 1, j, k) &
              + north(i, j, k) - north(i, j - 1, k))
          end do
        end do
      end do
      !$acc end kernels
    end do
    !$acc end data
    call report(next)
  end subroutine

  ! The tapered slopes of neutral surfaces above the sea floor, as an eddy stream function.
  subroutine isoneutral_slopes(n, levels)
    integer :: n, levels, i, j, k
    real(dp), allocatable :: t(:, :, :), s(:, :, :), z(:), psi(:, :, :, :)
    integer, allocatable :: bottom(:, :)
    real(dp) :: here, down, sx, sy, taper
    allocate (t(n + 1, n + 1, levels + 1), s(n + 1, n + 1, levels + 1), psi(n, n, levels, 2))
    call fill(t, 1, 0)
    call fill(s, 2, 0)
    s = 35 + s / 10
    do k = 1, levels + 1
      t(:, :, k) = t(:, :, k) + 25 - 0.9_dp * k
    end do
    z = [(8.0_dp * k**2, k = 1, levels + 1)]
    bottom = reshape(int(levels * (0.6_dp + pattern(n * n, 3) / 2)), [n, n])
    !$acc data copyin(t, s, z, bottom) copyout(psi)
    do while (another_step())
      !$acc parallel loop collapse(3) private(here, down, sx, sy, taper)
      !$omp parallel do collapse(2) private(here, down, sx, sy, taper)
      do k = 1, levels
        do j = 1, n
          do i = 1, n
            if (k < bottom(i, j)) then
              here = density(t(i, j, k), s(i, j, k), z(k))
              down = (density(t(i, j, k + 1), s(i, j, k + 1), z(k)) - here) / (z(k + 1) - z(k))
              down = 2.5e4_dp * max(down, 1e-8_dp)
              sx = (density(t(i + 1, j, k), s(i + 1, j, k), z(k)) - here) / down
              sy = (density(t(i, j + 1, k), s(i, j + 1, k), z(k)) - here) / down
              taper = min(1.0_dp, 1.6e-5_dp / (sx**2 + sy**2 + 1e-20_dp))
              psi(i, j, k, 1) = 800 * taper * sx
              psi(i, j, k, 2) = 800 * taper * sy
            else
              psi(i, j, k, :) = 0
            end if
          end do
        end do
      end do
    end do
    !$acc end data
    call report(abs(psi))
  end subroutine

  ! The stress of gravity waves rises through a column until they break or the wind turns.
  subroutine mountain_drag(n, levels)
    integer :: n, levels, i, k
    real(dp), allocatable, dimension(:, :) :: u, v, theta, rho, du, dv
    real(dp), allocatable :: relief(:)
    real(dp) :: ex, ey, wind, buoyancy, richardson, stress, lost, froude
    allocate (u(n, levels), v(n, levels), theta(n, levels), rho(n, levels), relief(n))
    allocate (du(n, levels), dv(n, levels))
    call fill(u, 1, 0)
    call fill(v, 2, 0)
    call fill(theta, 3, 285)
    call fill(relief, 4, 0)
    do k = 1, levels
      u(:, k) = 4 * u(:, k) + 12 - 0.4_dp * k * relief
      theta(:, k) = theta(:, k) + 2 * k
      rho(:, k) = 1.2_dp * exp(-0.05_dp * k)
    end do
    !$acc data copyin(u, v, theta, rho, relief) copyout(du, dv)
    do while (another_step())
      !$acc parallel loop private(ex, ey, wind, buoyancy, richardson, stress, lost, froude)
      !$omp parallel do private(ex, ey, wind, buoyancy, richardson, stress, lost, froude)
      do i = 1, n
        du(i, :) = 0
        dv(i, :) = 0
        wind = sqrt(u(i, 1)**2 + v(i, 1)**2)
        ex = u(i, 1) / wind
        ey = v(i, 1) / wind
        stress = 1e-7_dp * rho(i, 1) * wind * (600 * relief(i))**2
        !$acc loop seq
        do k = 2, levels
          wind = ex * u(i, k) + ey * v(i, k)
          lost = stress
          if (wind > 0) then
            buoyancy = sqrt(9.81_dp * (theta(i, k) - theta(i, k - 1)) / (400 * theta(i, k)))
            richardson = (400 * buoyancy)**2 &
              / max((u(i, k) - u(i, k - 1))**2 + (v(i, k) - v(i, k - 1))**2, 1e-4_dp)
            froude = max(0.0_dp, 1 - 0.25_dp / richardson)
            lost = max(0.0_dp, stress - 1e-5_dp * rho(i, k) * wind**3 * froude**2 / buoyancy)
          end if
          du(i, k) = -ex * lost / (400 * rho(i, k))
          dv(i, k) = -ey * lost / (400 * rho(i, k))
          stress = stress - lost
          if (stress <= 0) exit
        end do
      end do
    end do
    !$acc end data
    call report(du + dv)
  end subroutine

  ! The forces and the energy of the torsions along a polymer.
  subroutine dihedral_forces(n)
    integer :: n, d, a, c
    integer, allocatable :: atom(:, :), fold(:)
    real(dp), allocatable :: r(:, :), f(:, :), barrier(:)
    real(dp) :: b1(3), b2(3), b3(3), m(3), p(3), g(3, 4), length, phi, torque, energy
    allocate (r(3, n + 3), f(3, n + 3), barrier(n))
    call fill(r, 1, 0)
    call fill(barrier, 2, 1)
    atom = reshape([((d + a, a = 0, 3), d = 1, n)], [4, n])
    fold = 1 + int(3 * pattern(n, 3))
    !$acc data copyin(r, atom, fold, barrier) copyout(f)
    do while (another_step())
      energy = 0
      !$acc kernels
      f = 0
      !$acc end kernels
      !$acc parallel loop private(b1, b2, b3, m, p, g, length, phi, torque) reduction(+: energy)
      !$omp parallel do private(b1, b2, b3, m, p, g, length, phi, torque) reduction(+: energy, f)
      do d = 1, n
        b1 = r(:, atom(2, d)) - r(:, atom(1, d))
        b2 = r(:, atom(3, d)) - r(:, atom(2, d))
        b3 = r(:, atom(4, d)) - r(:, atom(3, d))
        m = cross(b1, b2)
        p = cross(b2, b3)
        length = sqrt(dot_product(b2, b2))
        phi = fold(d) * atan2(length * dot_product(b1, p), dot_product(m, p))
        energy = energy + barrier(d) * (1 + cos(phi))
        torque = barrier(d) * fold(d) * sin(phi)
        g(:, 1) = -torque * length / dot_product(m, m) * m
        g(:, 4) = torque * length / dot_product(p, p) * p
        g(:, 2) = (dot_product(b3, b2) * g(:, 4) - dot_product(b1, b2) * g(:, 1)) / length**2 &
          - g(:, 1)
        g(:, 3) = -g(:, 1) - g(:, 2) - g(:, 4)
        !$acc loop seq
        do a = 1, 4
          do c = 1, 3
            !$acc atomic update
            f(c, atom(a, d)) = f(c, atom(a, d)) + g(c, a)
          end do
        end do
      end do
    end do
    !$acc end data
    call report(abs(f) + energy / n)
  end subroutine

  ! The mass, scalar dissipation and composition of a flame, for each class of mixture fraction.
  subroutine conditional_means(n)
    integer, parameter :: species = 6, classes = 32
    integer :: n, i, j, k, s, bin
    real(dp), allocatable :: z(:, :, :), rho(:, :, :), y(:, :, :, :)
    real(dp) :: sums(-1:species, classes), chi
    allocate (z(0:n + 1, 0:n + 1, 0:n + 1), rho(n, n, n), y(n, n, n, species))
    call fill(z, 1, 0)
    call fill(rho, 2, 1)
    call fill(y, 3, 0)
    !$acc data copyin(z, rho, y)
    do while (another_step())
      sums = 0
      !$acc parallel loop collapse(3) private(bin, chi) reduction(+: sums)
      !$omp parallel do private(bin, chi) reduction(+: sums)
      do k = 1, n
        do j = 1, n
          do i = 1, n
            bin = min(classes, 1 + int(classes * z(i, j, k)))
            chi = (z(i + 1, j, k) - z(i - 1, j, k))**2 + (z(i, j + 1, k) - z(i, j - 1, k))**2 &
              + (z(i, j, k + 1) - z(i, j, k - 1))**2
            sums(-1, bin) = sums(-1, bin) + rho(i, j, k)
            sums(0, bin) = sums(0, bin) + rho(i, j, k) * chi / 2
            do s = 1, species
              sums(s, bin) = sums(s, bin) + rho(i, j, k) * y(i, j, k, s)
            end do
          end do
        end do
      end do
    end do
    !$acc end data
    call report(sums)
  end subroutine

  ! How much damped layers of soil amplify a shear wave, at each site and frequency.
  subroutine layered_response(n, frequencies, layers)
    integer :: n, frequencies, layers, site, f, l
    real(dp), allocatable, dimension(:, :) :: thickness, rho, speed, gain
    complex(dp), allocatable :: c(:, :)
    complex(dp) :: up, down, shift, contrast, a, b
    allocate (thickness(layers, n), rho(layers + 1, n), speed(layers + 1, n), gain(frequencies, n))
    call fill(thickness, 1, 4)
    call fill(rho, 2, 2)
    call fill(speed, 3, 1)
    c = 200 * speed * (1.0_dp, 0.03_dp)
    !$acc data copyin(thickness, rho, c) copyout(gain)
    do while (another_step())
      !$acc parallel loop gang
      !$omp parallel do private(up, down, shift, contrast, a, b)
      do site = 1, n
        !$acc loop vector private(up, down, shift, contrast, a, b)
        do f = 1, frequencies
          up = 1
          down = 1
          do l = 1, layers
            shift = exp((0.0_dp, 0.6_dp) * f * thickness(l, site) / c(l, site))
            contrast = rho(l, site) * c(l, site) / (rho(l + 1, site) * c(l + 1, site))
            a = up * shift
            b = down / shift
            up = ((1 + contrast) * a + (1 - contrast) * b) / 2
            down = ((1 - contrast) * a + (1 + contrast) * b) / 2
          end do
          gain(f, site) = 1 / abs(up)
        end do
      end do
    end do
    !$acc end data
    call report(gain)
  end subroutine

  ! The opacity of a stellar atmosphere, line by line.
  subroutine voigt_opacity(n, lines)
    integer :: n, lines, i, l
    real(sp), allocatable, dimension(:) :: centre, width, damping, strength, opacity
    real(sp) :: total, x
    allocate (opacity(n))
    centre = real(n * pattern(lines, 1), sp)
    width = real(n * (1 + pattern(lines, 2)) / 128, sp)
    damping = real(1 + pattern(lines, 3), sp)
    strength = real(pattern(lines, 4), sp)
    !$acc data copyin(centre, width, damping, strength) copyout(opacity)
    do while (another_step())
      !$acc parallel loop private(total, x)
      !$omp parallel do private(total, x)
      do i = 1, n
        total = 0
        !$acc loop seq
        do l = 1, lines
          x = (i - centre(l)) / width(l)
          if (abs(x) < 40) total = total + strength(l) * voigt(x, damping(l)) / width(l)
        end do
        opacity(i) = total
      end do
    end do
    !$acc end data
    call report(real(opacity, dp))
  end subroutine
end program
