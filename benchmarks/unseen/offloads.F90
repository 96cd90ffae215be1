! Kernels of tissue, genome, option, heart, star and grain codes, in OpenMP target and, for the
! peers, host OpenMP.
#ifdef HOST
#define SHARED_LOOP parallel do
#define OUTER_LOOP parallel do
#define INNER_LOOP simd
#else
#define SHARED_LOOP target teams distribute parallel do
#define OUTER_LOOP target teams distribute
#define INNER_LOOP parallel do
#endif
module closed_forms
  use timing
  implicit none

contains

  pure function cross(a, b)
    !$omp declare target
    real(dp), intent(in) :: a(3), b(3)
    real(dp) :: cross(3)
    cross(1) = a(2) * b(3) - a(3) * b(2)
    cross(2) = a(3) * b(1) - a(1) * b(3)
    cross(3) = a(1) * b(2) - a(2) * b(1)
  end function

  ! The characteristic function of the logarithm of the return in Heston's model.
  pure complex(dp) function characteristic(u, years, variance)
    !$omp declare target
    real(dp), intent(in) :: u, years, variance
    real(dp), parameter :: kappa = 1.5_dp, theta = 0.04_dp, xi = 0.5_dp, rho = -0.6_dp
    complex(dp) :: beta, d, g, fading
    beta = cmplx(kappa, -rho * xi * u, dp)
    d = sqrt(beta**2 + xi**2 * cmplx(u * u, u, dp))
    g = (beta - d) / (beta + d)
    fading = exp(-d * years)
    characteristic = exp((variance * (beta - d) * (1 - fading) / (1 - g * fading) &
      + kappa * theta * ((beta - d) * years - 2 * log((1 - g * fading) / (1 - g)))) / xi**2)
  end function

  ! Rush and Larsen's exponential step of a gate that opens and closes at the given rates.
  pure real(dp) function relaxed(gate, opening, closing, dt)
    !$omp declare target
    real(dp), intent(in) :: gate, opening, closing, dt
    real(dp) :: steady
    steady = opening / (opening + closing)
    relaxed = steady + (gate - steady) * exp(-dt * (opening + closing))
  end function
end module

program offloads
  use closed_forms
  implicit none

  select case (kernel_name())
  case ('tissue_forces'); call tissue_forces(problem_size())
  case ('allele_frequencies'); call allele_frequencies(problem_size(), 96)
  case ('heston_puts'); call heston_puts(problem_size(), 64)
  case ('purkinje_fibre'); call purkinje_fibre(problem_size())
  case ('lomb_scargle'); call lomb_scargle(problem_size(), 300)
  case ('grain_contacts'); call grain_contacts(problem_size())
  end select

contains

  ! The forces on the nodes of a mesh of neo-Hookean tetrahedra, six to a cube.
  subroutine tissue_forces(n)
    integer, parameter :: path(2, 6) = reshape([1, 2, 1, 3, 2, 1, 2, 3, 3, 1, 3, 2], [2, 6])
    real(dp), parameter :: mu = 1, lambda = 4
    integer :: n, nodes, elements, e, i, j, k, t, a, c, stride(3)
    integer, allocatable :: corner(:, :)
    real(dp), allocatable :: u(:, :), gradient(:, :, :), force(:, :)
    real(dp) :: f(3, 3), cofactor(3, 3), stress(3, 3), volume, push
    nodes = (n + 1)**3
    elements = 6 * n**3
    allocate (corner(4, elements), gradient(3, 4, elements), u(3, nodes), force(3, nodes))
    call fill(u, 1, 0)
    u = u / 10
    stride = [1, n + 1, (n + 1)**2]
    gradient = 0
    e = 0
    do k = 0, n - 1
      do j = 0, n - 1
        do i = 0, n - 1
          do t = 1, 6
            e = e + 1
            corner(1, e) = 1 + dot_product([i, j, k], stride)
            do a = 1, 3
              c = merge(6 - sum(path(:, t)), path(min(a, 2), t), a == 3)
              corner(a + 1, e) = corner(a, e) + stride(c)
              gradient(c, a:a + 1, e) = [-1, 1]
            end do
          end do
        end do
      end do
    end do
    !$omp target data map(to: corner, gradient, u) map(from: force)
    do while (another_step())
      !$omp SHARED_LOOP
      do i = 1, nodes
        force(:, i) = 0
      end do
      !$omp SHARED_LOOP private(f, cofactor, stress, volume, push)
      do e = 1, elements
        f = 0
        do c = 1, 3
          f(c, c) = 1
          do a = 1, 4
            f(:, c) = f(:, c) + u(:, corner(a, e)) * gradient(c, a, e)
          end do
        end do
        cofactor(:, 1) = cross(f(:, 2), f(:, 3))
        cofactor(:, 2) = cross(f(:, 3), f(:, 1))
        cofactor(:, 3) = cross(f(:, 1), f(:, 2))
        volume = dot_product(f(:, 1), cofactor(:, 1))
        stress = mu * f + (lambda * log(volume) - mu) / volume * cofactor
        do a = 1, 4
          do c = 1, 3
            push = dot_product(stress(c, :), gradient(:, a, e)) / 6
            !$omp atomic update
            force(c, corner(a, e)) = force(c, corner(a, e)) - push
          end do
        end do
      end do
    end do
    !$omp end target data
    call report(abs(force))
  end subroutine

  ! The frequency of each variant, by expectation and maximisation from genotype likelihoods.
  subroutine allele_frequencies(n, people)
    integer :: n, people, s, p, round
    real(dp), allocatable :: likelihood(:, :, :), frequency(:)
    real(dp) :: q, before, copies, none, one, two
    allocate (likelihood(people, 0:2, n), frequency(n))
    call fill(likelihood, 1, 0)
    likelihood = likelihood**4 + 1e-6_dp
    do s = 1, n
      likelihood(:, 0, s) = likelihood(:, 0, s) * (1 + mod(s, 16))
    end do
    !$omp target data map(to: likelihood) map(from: frequency)
    do while (another_step())
      !$omp OUTER_LOOP private(q, before, copies, round)
      do s = 1, n
        q = 0.2_dp
        do round = 1, 50
          copies = 0
          !$omp INNER_LOOP private(none, one, two) reduction(+: copies)
          do p = 1, people
            none = likelihood(p, 0, s) * (1 - q)**2
            one = likelihood(p, 1, s) * 2 * q * (1 - q)
            two = likelihood(p, 2, s) * q**2
            copies = copies + (one + 2 * two) / (none + one + two)
          end do
          before = q
          q = copies / (2 * people)
          if (abs(q - before) < 1e-6_dp) exit
        end do
        frequency(s) = q
      end do
    end do
    !$omp end target data
    call report(frequency)
  end subroutine

  ! The prices of European puts under stochastic volatility, by a series of cosines.
  subroutine heston_puts(n, terms)
    real(dp), parameter :: pi = acos(-1.0_dp)
    integer :: n, terms, o, k
    real(dp), allocatable, dimension(:) :: strike, years, variance, price
    real(dp) :: half, x, u, payoff, total
    allocate (price(n))
    strike = 80 + 40 * pattern(n, 1)
    years = 0.25_dp + 2 * pattern(n, 2)
    variance = 0.02_dp + 0.05_dp * pattern(n, 3)
    !$omp target data map(to: strike, years, variance) map(from: price)
    do while (another_step())
      !$omp SHARED_LOOP private(half, x, u, payoff, total)
      do o = 1, n
        half = 10 * sqrt(variance(o) * years(o))
        x = log(100 / strike(o))
        total = (half - 1 + exp(-half)) / 2
        do k = 1, terms - 1
          u = k * pi / (2 * half)
          payoff = sin(u * half) / u &
            - (cos(u * half) - exp(-half) + u * sin(u * half)) / (1 + u * u)
          total = total + payoff * real(characteristic(u, years(o), variance(o)) &
            * exp(cmplx(0, u * (x + half), dp)), dp)
        end do
        price(o) = strike(o) * total / half
      end do
    end do
    !$omp end target data
    call report(price)
  end subroutine

  ! A step of the voltage and the gates along a fibre of the heart, in Noble's model.
  subroutine purkinje_fibre(n)
    real(dp), parameter :: dt = 0.01_dp
    integer :: n, i
    real(dp), allocatable :: voltage(:), gate(:, :), next(:, :)
    real(dp) :: v, m, h, k, sodium, potassium
    allocate (voltage(0:n + 1), gate(n, 3), next(n, 4))
    call fill(voltage, 1, 0)
    call fill(gate, 2, 0)
    voltage = 110 * voltage - 85
    !$omp target data map(to: voltage, gate) map(from: next)
    do while (another_step())
      !$omp SHARED_LOOP simd private(v, m, h, k, sodium, potassium)
      do i = 1, n
        v = voltage(i)
        m = relaxed(gate(i, 1), 0.1_dp * (v + 48) / (1 - exp(-(v + 48) / 15)), &
                    0.12_dp * (v + 8) / (exp((v + 8) / 5) - 1), dt)
        h = relaxed(gate(i, 2), 0.17_dp * exp(-(v + 90) / 20), 1 / (1 + exp(-(v + 42) / 10)), dt)
        k = relaxed(gate(i, 3), 1e-4_dp * (v + 50) / (1 - exp(-(v + 50) / 10)), &
                    2e-3_dp * exp(-(v + 90) / 80), dt)
        sodium = (400 * m**3 * h + 0.14_dp) * (v - 40)
        potassium = (1.2_dp * (exp(-(v + 90) / 50) + k**4) + 0.015_dp * exp((v + 90) / 60)) &
          * (v + 100)
        next(i, 1) = m
        next(i, 2) = h
        next(i, 3) = k
        next(i, 4) = v + dt * (voltage(i - 1) - 2 * v + voltage(i + 1) - (sodium + potassium) / 12)
      end do
    end do
    !$omp end target data
    call report(abs(next))
  end subroutine

  ! The periodogram of a star's brightness, from measurements at uneven times.
  subroutine lomb_scargle(n, samples)
    integer :: n, samples, f, i
    real(dp), allocatable :: time(:), flux(:), power(:)
    real(dp) :: omega, c, s, yc, ys, cc, cs, ss
    allocate (power(n))
    time = 400 * pattern(samples, 1)
    flux = sin(1.7_dp * time) + pattern(samples, 2) - 0.5_dp
    !$omp target data map(to: time, flux) map(from: power)
    do while (another_step())
      !$omp SHARED_LOOP private(omega, c, s, yc, ys, cc, cs, ss)
      do f = 1, n
        omega = 0.05_dp + 4.0_dp * f / n
        yc = 0
        ys = 0
        cc = 0
        cs = 0
        do i = 1, samples
          c = cos(omega * time(i))
          s = sin(omega * time(i))
          yc = yc + flux(i) * c
          ys = ys + flux(i) * s
          cc = cc + c * c
          cs = cs + c * s
        end do
        ss = samples - cc
        power(f) = (ss * yc**2 - 2 * cs * yc * ys + cc * ys**2) / (2 * (cc * ss - cs**2))
      end do
    end do
    !$omp end target data
    call report(power)
  end subroutine

  ! The force and the torque on each grain of a bed, from Hertz's contacts with Coulomb's friction.
  subroutine grain_contacts(n)
    type grain
      real(dp) :: x(3), v(3), spin(3), radius
    end type
    integer :: n, grains, i, j, c, axis, at(3)
    type(grain), allocatable :: bed(:)
    integer, allocatable :: near(:, :), nearby(:)
    real(dp), allocatable :: values(:, :), load(:, :)
    real(dp) :: normal(3), slip(3), force(3), torque(3), distance, overlap, closing, push, drag
    grains = n**3
    allocate (bed(grains), near(6, grains), nearby(grains), values(10, grains), load(6, grains))
    call fill(values, 1, 0)
    nearby = 0
    do i = 1, grains
      at = mod((i - 1) / [1, n, n * n], n)
      bed(i) = grain(at + values(1:3, i) / 10, values(4:6, i), values(7:9, i), &
                     0.46_dp + values(10, i) / 10)
      do axis = 1, 3
        do c = -1, 1, 2
          if (at(axis) + c < 0 .or. at(axis) + c >= n) cycle
          nearby(i) = nearby(i) + 1
          near(nearby(i), i) = i + c * n**(axis - 1)
        end do
      end do
    end do
    !$omp target data map(to: bed, near, nearby) map(from: load)
    do while (another_step())
      !$omp SHARED_LOOP private(j, normal, slip, force, torque, distance, overlap, closing) &
      !$omp private(push, drag)
      do i = 1, grains
        force = 0
        torque = 0
        do c = 1, nearby(i)
          j = near(c, i)
          normal = bed(i)%x - bed(j)%x
          distance = sqrt(sum(normal**2))
          overlap = bed(i)%radius + bed(j)%radius - distance
          if (overlap <= 0) cycle
          normal = normal / distance
          slip = bed(i)%v - bed(j)%v
          closing = dot_product(slip, normal)
          slip = slip - closing * normal &
            - cross(bed(i)%radius * bed(i)%spin + bed(j)%radius * bed(j)%spin, normal)
          push = sqrt(overlap * bed(i)%radius * bed(j)%radius / (bed(i)%radius + bed(j)%radius)) &
            * max(0.0_dp, 1000 * overlap - 5 * closing)
          drag = min(2.0_dp, 0.5_dp * push / (sqrt(sum(slip**2)) + 1e-12_dp))
          force = force + push * normal - drag * slip
          torque = torque + bed(i)%radius * drag * cross(normal, slip)
        end do
        load(1:3, i) = force
        load(4:6, i) = torque
      end do
    end do
    !$omp end target data
    call report(abs(load))
  end subroutine
end program
