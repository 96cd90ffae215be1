! Steps of flame, quark, soil, plasma, wave, dose and gravity codes, in OpenACC and, for the peers,
! host OpenMP.
module soils
  use timing
  implicit none

  type soil
    real(dp) :: alpha, n, residual, porosity, saturated
  end type

contains

  ! Van Genuchten's water content and Mualem's conductivity, at a pressure head.
  pure subroutine retention(kind_of, head, content, conductivity)
    !$acc routine seq
    type(soil), intent(in) :: kind_of
    real(dp), intent(in) :: head
    real(dp), intent(out) :: content, conductivity
    real(dp) :: m, wet
    if (head >= 0) then
      content = kind_of%porosity
      conductivity = kind_of%saturated
    else
      m = 1 - 1 / kind_of%n
      wet = (1 + (kind_of%alpha * abs(head))**kind_of%n)**(-m)
      content = kind_of%residual + (kind_of%porosity - kind_of%residual) * wet
      conductivity = kind_of%saturated * sqrt(wet) * (1 - (1 - wet**(1 / m))**m)**2
    end if
  end subroutine
end module

program directives
  use soils
  implicit none

  select case (kernel_name())
  case ('mixture_viscosity'); call mixture_viscosity(problem_size())
  case ('staggered_dslash'); call staggered_dslash(problem_size())
  case ('soil_water'); call soil_water(problem_size(), 20)
  case ('constrained_transport'); call constrained_transport(problem_size())
  case ('whitecapping'); call whitecapping(problem_size(), 24, 30)
  case ('gamma_index'); call gamma_index(problem_size(), 2)
  case ('prism_gravity'); call prism_gravity(problem_size(), 48)
  end select

contains

  ! The viscosity of a mixture of gases, by Wilke's rule from a fit for each species.
  subroutine mixture_viscosity(n)
    integer, parameter :: species = 9
    integer :: n, i, j, k, l
    real(dp), allocatable :: t(:, :), y(:, :, :), mu(:, :)
    real(dp) :: weight(species), fit(4, species), ratio(species, species), scaled(species, species)
    real(dp) :: x(species), root(species), logt, phi, total
    allocate (t(n, n), y(n, n, species), mu(n, n))
    call fill(t, 1, 0)
    call fill(y, 2, 0)
    call fill(fit, 3, 0)
    t = 300 + 2000 * t
    fit = fit * spread([1.0_dp, 0.5_dp, -0.02_dp, 0.001_dp], 2, species)
    weight = [2, 32, 18, 1, 16, 17, 33, 34, 28]
    do l = 1, species
      ratio(:, l) = (weight / weight(l))**0.25_dp
      scaled(:, l) = 1 / sqrt(8 * (1 + weight(l) / weight))
    end do
    !$acc data copyin(t, y, weight, fit, ratio, scaled) copyout(mu)
    do while (another_step())
      !$acc parallel loop gang vector collapse(2) private(x, root, logt, phi, total)
      !$omp parallel do private(x, root, logt, phi, total)
      do j = 1, n
        do i = 1, n
          logt = log(t(i, j))
          !$acc loop seq
          do k = 1, species
            x(k) = y(i, j, k) / weight(k)
            root(k) = exp((fit(1, k) + logt * (fit(2, k) + logt * (fit(3, k) &
              + logt * fit(4, k)))) / 2)
          end do
          total = 0
          !$acc loop seq
          do k = 1, species
            phi = 0
            !$acc loop seq
            do l = 1, species
              phi = phi + x(l) * scaled(l, k) * (1 + root(k) / root(l) * ratio(l, k))**2
            end do
            total = total + x(k) * root(k)**2 / phi
          end do
          mu(i, j) = total
        end do
      end do
    end do
    !$acc end data
    call report(mu)
  end subroutine

  ! The staggered Dirac operator on a periodic lattice in four dimensions.
  subroutine staggered_dslash(n)
    integer :: n, sites, s, mu, a, b, up, down, x(4)
    integer, allocatable :: ahead(:, :), behind(:, :)
    real(dp), allocatable :: eta(:, :)
    complex(dp), allocatable :: u(:, :, :, :), psi(:, :), chi(:, :)
    complex(dp) :: total(3)
    sites = n**4
    allocate (ahead(sites, 4), behind(sites, 4), eta(sites, 4), chi(sites, 3))
    u = reshape(cmplx(pattern(36 * sites, 1), pattern(36 * sites, 2), dp), [sites, 3, 3, 4])
    psi = reshape(cmplx(pattern(3 * sites, 3), pattern(3 * sites, 4), dp), [sites, 3])
    do s = 1, sites
      do mu = 1, 4
        x(mu) = mod((s - 1) / n**(mu - 1), n)
        ahead(s, mu) = s + (modulo(x(mu) + 1, n) - x(mu)) * n**(mu - 1)
        behind(s, mu) = s + (modulo(x(mu) - 1, n) - x(mu)) * n**(mu - 1)
        eta(s, mu) = 0.5_dp - mod(sum(x(:mu - 1)), 2)
      end do
    end do
    !$acc data copyin(u, psi, ahead, behind, eta) copyout(chi)
    do while (another_step())
      !$acc parallel loop gang vector private(total, up, down)
      !$omp parallel do private(total, up, down)
      do s = 1, sites
        total = 0.05_dp * psi(s, :)
        !$acc loop seq
        do mu = 1, 4
          up = ahead(s, mu)
          down = behind(s, mu)
          do b = 1, 3
            do a = 1, 3
              total(a) = total(a) + eta(s, mu) * (u(s, a, b, mu) * psi(up, b) &
                - conjg(u(down, b, a, mu)) * psi(down, b))
            end do
          end do
        end do
        chi(s, :) = total
      end do
    end do
    !$acc end data
    call report(abs(chi + 1))
  end subroutine

  ! An explicit step of Richards' equation in columns of soil that drain freely at the bottom.
  subroutine soil_water(n, layers)
    integer :: n, layers, c, l
    type(soil) :: table(3)
    integer, allocatable :: texture(:, :)
    real(dp), allocatable, dimension(:, :) :: head, content, conductivity, next
    real(dp), allocatable :: rain(:)
    real(dp) :: inflow, outflow
    allocate (head(n, layers), content(n, layers), conductivity(n, layers), next(n, layers))
    table = [soil(14.5_dp, 2.68_dp, 0.045_dp, 0.43_dp, 0.297_dp), &
             soil(3.6_dp, 1.56_dp, 0.078_dp, 0.43_dp, 0.0104_dp), &
             soil(0.8_dp, 1.09_dp, 0.068_dp, 0.38_dp, 0.002_dp)]
    texture = reshape(1 + int(3 * pattern(n * layers, 1)), [n, layers])
    call fill(head, 2, 0)
    head = head + spread([(2.0_dp * l / layers - 2.5_dp, l = 1, layers)], 1, n)
    rain = pattern(n, 3) / 100
    !$acc data copyin(table, texture, head, rain) create(content, conductivity) copyout(next)
    do while (another_step())
      !$acc parallel loop collapse(2)
      !$omp parallel do collapse(2)
      do l = 1, layers
        do c = 1, n
          call retention(table(texture(c, l)), head(c, l), content(c, l), conductivity(c, l))
        end do
      end do
      !$acc parallel loop private(inflow, outflow)
      !$omp parallel do private(inflow, outflow)
      do c = 1, n
        inflow = min(rain(c), table(texture(c, 1))%saturated)
        !$acc loop seq
        do l = 1, layers
          if (l < layers) then
            outflow = sqrt(conductivity(c, l) * conductivity(c, l + 1)) &
              * (1 + (head(c, l) - head(c, l + 1)) / 0.1_dp)
          else
            outflow = conductivity(c, l)
          end if
          next(c, l) = content(c, l) + 0.05_dp * (inflow - outflow)
          inflow = outflow
        end do
      end do
    end do
    !$acc end data
    call report(next)
  end subroutine

  ! Advances a magnetic field on faces by the curl of the electric field on edges.
  subroutine constrained_transport(n)
    integer :: n, i, j, k
    real(dp), allocatable, dimension(:, :, :) :: u, v, w, bx, by, bz, ex, ey, ez
    real(dp), allocatable :: next(:, :, :, :)
    real(dp), parameter :: courant = 0.2_dp, resistivity = 0.01_dp
    allocate (u(0:n + 1, 0:n + 1, 0:n + 1), next(n, n, n, 3))
    allocate (v, w, bx, by, bz, ex, ey, ez, mold=u)
    call fill(u, 1, 0)
    call fill(v, 2, 0)
    call fill(w, 3, -1)
    call fill(bx, 4, 1)
    call fill(by, 5, 0)
    call fill(bz, 6, 0)
    !$acc data copyin(u, v, w, bx, by, bz) create(ex, ey, ez) copyout(next)
    do while (another_step())
      !$acc parallel loop collapse(3) default(present) async(1)
      !$omp parallel do collapse(2)
      do k = 1, n + 1
        do j = 1, n + 1
          do i = 1, n + 1
            ex(i, j, k) = ((w(i, j, k) + w(i, j - 1, k)) * (by(i, j, k) + by(i, j, k - 1)) &
              - (v(i, j, k) + v(i, j, k - 1)) * (bz(i, j, k) + bz(i, j - 1, k))) / 4 &
              + resistivity * (bz(i, j, k) - bz(i, j - 1, k) - by(i, j, k) + by(i, j, k - 1))
            ey(i, j, k) = ((u(i, j, k) + u(i, j, k - 1)) * (bz(i, j, k) + bz(i - 1, j, k)) &
              - (w(i, j, k) + w(i - 1, j, k)) * (bx(i, j, k) + bx(i, j, k - 1))) / 4 &
              + resistivity * (bx(i, j, k) - bx(i, j, k - 1) - bz(i, j, k) + bz(i - 1, j, k))
            ez(i, j, k) = ((v(i, j, k) + v(i - 1, j, k)) * (bx(i, j, k) + bx(i, j - 1, k)) &
              - (u(i, j, k) + u(i, j - 1, k)) * (by(i, j, k) + by(i - 1, j, k))) / 4 &
              + resistivity * (by(i, j, k) - by(i - 1, j, k) - bx(i, j, k) + bx(i, j - 1, k))
          end do
        end do
      end do
      !$acc parallel loop collapse(3) default(present) async(1)
      !$omp parallel do collapse(2)
      do k = 1, n
        do j = 1, n
          do i = 1, n
            next(i, j, k, 1) = bx(i, j, k) &
              - courant * (ez(i, j + 1, k) - ez(i, j, k) - ey(i, j, k + 1) + ey(i, j, k))
            next(i, j, k, 2) = by(i, j, k) &
              - courant * (ex(i, j, k + 1) - ex(i, j, k) - ez(i + 1, j, k) + ez(i, j, k))
            next(i, j, k, 3) = bz(i, j, k) &
              - courant * (ey(i + 1, j, k) - ey(i, j, k) - ex(i, j + 1, k) + ex(i, j, k))
          end do
        end do
      end do
      !$acc wait(1)
    end do
    !$acc end data
    call report(next)
  end subroutine

  ! Grows each spectrum of ocean waves by the wind, and damps it by its mean steepness.
  subroutine whitecapping(n, directions, frequencies)
    real(dp), parameter :: g = 9.81_dp, pi = acos(-1.0_dp)
    integer :: n, directions, frequencies, p, d, f
    real(dp), allocatable :: e(:, :, :), next(:, :, :)
    real(dp), allocatable, dimension(:) :: omega, east, north, wind_x, wind_y
    real(dp) :: energy, period, mean, steepness, growth, decay
    allocate (e(directions, frequencies, n), next(directions, frequencies, n))
    call fill(e, 1, 0)
    omega = [(0.25_dp * 1.1_dp**f, f = 1, frequencies)]
    east = [(cos(2 * pi * d / directions), d = 1, directions)]
    north = [(sin(2 * pi * d / directions), d = 1, directions)]
    wind_x = pattern(n, 2) - 0.5_dp
    wind_y = pattern(n, 3) - 0.5_dp
    !$acc data copyin(e, omega, east, north, wind_x, wind_y) copyout(next)
    do while (another_step())
      !$acc parallel loop gang private(energy, period, mean, steepness)
      !$omp parallel do private(energy, period, mean, steepness, growth, decay)
      do p = 1, n
        energy = 0
        period = 0
        !$acc loop vector collapse(2) reduction(+: energy, period)
        do f = 1, frequencies
          !$omp simd reduction(+: energy, period)
          do d = 1, directions
            energy = energy + 1e-3_dp * omega(f) * e(d, f, p)
            period = period + 1e-3_dp * e(d, f, p)
          end do
        end do
        mean = energy / period
        steepness = energy * mean**4 / g**2
        !$acc loop vector collapse(2) private(growth, decay)
        do f = 1, frequencies
          do d = 1, directions
            growth = 3e-4_dp * omega(f) * max(0.0_dp, &
              28 * omega(f) / g * (wind_x(p) * east(d) + wind_y(p) * north(d)) - 1)
            decay = 2.36e-5_dp * omega(f)**2 / mean * (steepness / 3.02e-3_dp)**2
            next(d, f, p) = e(d, f, p) * (1 + 60 * growth) / (1 + 60 * decay)
          end do
        end do
      end do
    end do
    !$acc end data
    call report(next)
  end subroutine

  ! How far each planned dose is from the nearest delivered one, in dose and distance together.
  subroutine gamma_index(n, reach)
    integer :: n, reach, i, j, k, a, b, c
    real(sp), allocatable, dimension(:, :, :) :: planned, delivered, agreement
    real(sp) :: least, distance
    allocate (planned(n, n, n), agreement(n, n, n))
    do concurrent (k = 1:n, j = 1:n, i = 1:n)
      planned(i, j, k) = 1 - real((i - n / 2)**2 + (j - n / 2)**2 + (k - n / 2)**2) / (n * n / 2)
    end do
    delivered = planned + reshape(real(pattern(n**3, 1), sp), [n, n, n]) / 8
    !$acc data copyin(planned, delivered) copyout(agreement)
    do while (another_step())
      !$acc parallel loop collapse(3) private(least, distance)
      !$omp parallel do collapse(2) private(least, distance)
      do k = 1, n
        do j = 1, n
          do i = 1, n
            agreement(i, j, k) = 0
            if (planned(i, j, k) < 0.1) cycle
            least = huge(least)
            !$acc loop seq
            do c = max(1, k - reach), min(n, k + reach)
              do b = max(1, j - reach), min(n, j + reach)
                do a = max(1, i - reach), min(n, i + reach)
                  distance = ((a - i)**2 + (b - j)**2 + 1.5625 * (c - k)**2) / 2.25
                  least = min(least, distance + ((delivered(a, b, c) - planned(i, j, k)) / 0.03)**2)
                end do
              end do
            end do
            agreement(i, j, k) = sqrt(least)
          end do
        end do
      end do
    end do
    !$acc end data
    call report(real(agreement, dp))
  end subroutine

  ! The vertical pull of buried rectangular blocks at each station of a survey.
  subroutine prism_gravity(n, prisms)
    integer :: n, prisms, s, p, i, j, k
    real(dp), allocatable :: station(:, :), edge(:, :, :), density(:), pull(:)
    real(dp) :: total, x, y, z, r
    allocate (station(3, n), edge(2, 3, prisms), density(prisms), pull(n))
    call fill(station, 1, 0)
    call fill(edge, 2, 0)
    call fill(density, 3, 2)
    edge(2, :, :) = edge(2, :, :) + 1
    edge(:, 3, :) = edge(:, 3, :) + 1.5_dp
    !$acc data copyin(station, edge, density) copyout(pull)
    do while (another_step())
      !$acc parallel loop gang private(total)
      !$omp parallel do private(total, x, y, z, r)
      do s = 1, n
        total = 0
        !$acc loop vector reduction(+: total) private(x, y, z, r)
        do p = 1, prisms
          do k = 1, 2
            z = edge(k, 3, p) - station(3, s)
            do j = 1, 2
              y = edge(j, 2, p) - station(2, s)
              do i = 1, 2
                x = edge(i, 1, p) - station(1, s)
                r = sqrt(x * x + y * y + z * z)
                total = total + (-1)**(i + j + k) * density(p) &
                  * (z * atan2(x * y, z * r) - x * log(r + y) - y * log(r + x))
              end do
            end do
          end do
        end do
        pull(s) = total
      end do
    end do
    !$acc end data
    call report(pull)
  end subroutine
end program
