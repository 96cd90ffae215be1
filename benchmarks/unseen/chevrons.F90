! CUDA Fortran kernels of genome, seismic, dose, radio, orbit and credit codes, in single precision.
! The peers get the same results in the way that is natural with host OpenMP.
#ifdef _CUDA
#define ON_DEVICE attributes(device)
#else
#define ON_DEVICE
#endif
module launched
  !@cuf use cudafor
  use timing
  implicit none
  integer, parameter :: threads = 128, side = 16, sweeps = 8, bases = 100, word = 7
  integer, parameter :: spots = 25, bins = 64, samples = 256, people = 1000, names = 125

contains

  ! Godunov's upwind time of arrival, from the earlier neighbour along each axis.
  ON_DEVICE pure real(sp) function arrival(a, b, slowness)
    real(sp), value :: a, b, slowness
    if (abs(a - b) >= slowness) then
      arrival = min(a, b) + slowness
    else
      arrival = (a + b + sqrt(2 * slowness**2 - (a - b)**2)) / 2
    end if
  end function

  ! The dose of a proton spot, by its curve of depth and a Gaussian that widens with depth.
  ON_DEVICE pure real(sp) function spot_dose(dx, dy, depth, range, curve)
    real(sp), value :: dx, dy, depth, range
    real(sp), intent(in) :: curve(0:bins)
    real(sp) :: variance, along
    integer :: bin
    spot_dose = 0
    variance = 0.004 + 0.006 * depth**2
    if (depth >= range .or. dx**2 + dy**2 > 16 * variance) return
    along = bins * depth / range
    bin = min(int(along), bins - 1)
    spot_dose = (curve(bin) + (along - bin) * (curve(bin + 1) - curve(bin))) &
      * exp(-(dx**2 + dy**2) / (2 * variance)) / (6.2831853 * variance)
  end function

  ! Moves a bound body along its ellipse, with Newton's method for the change of anomaly.
  ON_DEVICE pure subroutine drift(r, v, dt)
    real(sp), intent(inout) :: r(3), v(3)
    real(sp), value :: dt
    real(sp) :: start(3), distance, axis, motion, ec, es, x, s, c, slope, change
    integer :: round
    distance = sqrt(sum(r**2))
    axis = 1 / (2 / distance - sum(v**2))
    motion = 1 / (axis * sqrt(axis))
    ec = 1 - distance / axis
    es = dot_product(r, v) / sqrt(axis)
    x = motion * dt
    do round = 1, 20
      s = sin(x)
      c = cos(x)
      slope = 1 - ec * c + es * s
      change = (x - ec * s + es * (1 - c) - motion * dt) / slope
      if (abs(change) < 1e-5) exit
      x = x - change
    end do
    start = r
    r = (1 + axis / distance * (c - 1)) * start + (dt + (s - x) / motion) * v
    v = -axis * motion * s / (distance * slope) * start + (1 + (c - 1) / slope) * v
  end subroutine

  ! The chance that a borrower defaults, given the market's factor, in a logistic copula.
  ON_DEVICE pure real(sp) function default_chance(quality, market)
    real(sp), value :: quality, market
    default_chance = 1 / (1 + exp(1 + 2 * quality + market))
  end function

#ifdef _CUDA
  ! Counts the words in reads of DNA, a word and its reverse complement as one.
  attributes(global) subroutine kmer_counts(n, reads, counts)
    integer, value :: n
    integer(1) :: reads(bases, n)
    integer :: counts(0:4**word - 1), r, i, base, forward, reverse, known, old
    r = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    if (r > n) return
    forward = 0
    reverse = 0
    known = 0
    do i = 1, bases
      base = reads(i, r)
      if (base > 3) then
        known = 0
        cycle
      end if
      forward = iand(ior(ishft(forward, 2), base), 4**word - 1)
      reverse = ior(ishft(reverse, -2), ishft(3 - base, 2 * word - 2))
      known = known + 1
      if (known >= word) old = atomicAdd(counts(min(forward, reverse)), 1)
    end do
  end subroutine

  ! A pass of the fast iterative method for travel times: each tile relaxes in shared memory.
  attributes(global) subroutine eikonal_tiles(n, time, slowness, next)
    integer, value :: n
    real(sp) :: time(0:n + 1, 0:n + 1), slowness(n, n), next(n, n), own, slow
    real(sp), shared :: t(0:side + 1, 0:side + 1)
    integer :: i, j, a, b, sweep
    a = threadIdx%x
    b = threadIdx%y
    i = (blockIdx%x - 1) * side + a
    j = (blockIdx%y - 1) * side + b
    own = time(i, j)
    slow = slowness(i, j) / 16
    if (a == 1) t(0, b) = time(i - 1, j)
    if (a == side) t(side + 1, b) = time(i + 1, j)
    if (b == 1) t(a, 0) = time(i, j - 1)
    if (b == side) t(a, side + 1) = time(i, j + 1)
    do sweep = 1, sweeps
      t(a, b) = own
      call syncthreads()
      own = min(own, arrival(min(t(a - 1, b), t(a + 1, b)), min(t(a, b - 1), t(a, b + 1)), slow))
      call syncthreads()
    end do
    next(i, j) = own
  end subroutine

  ! The dose of a field of proton spots, a thread to a ray through the patient.
  attributes(global) subroutine pencil_beams(n, density, spot, curve, dose)
    integer, value :: n
    real(sp) :: density(n, n, n), spot(4, spots), curve(0:bins), dose(n, n, n), depth, total
    integer :: i, j, k, s
    i = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    j = (blockIdx%y - 1) * blockDim%y + threadIdx%y
    if (i > n .or. j > n) return
    depth = 0
    do k = 1, n
      depth = depth + density(i, j, k) / (2 * n)
      total = 0
      do s = 1, spots
        total = total + spot(4, s) * spot_dose(real(i) / n - spot(1, s), real(j) / n - spot(2, s), &
                                               depth, 0.4 + 0.4 * spot(3, s), curve)
      end do
      dose(i, j, k) = total
    end do
  end subroutine

  ! The visibility of each pair of antennas, from tiles of their voltages in shared memory.
  attributes(global) subroutine visibilities(n, voltage, seen)
    integer, value :: n
    real(sp) :: voltage(n, samples, 2), seen(n, n, 2)
    complex(sp), shared :: rows(side, side), columns(side, side)
    complex(sp) :: total
    integer :: a, b, i, j, first, t
    if (blockIdx%x > blockIdx%y) return
    a = threadIdx%x
    b = threadIdx%y
    i = (blockIdx%x - 1) * side + a
    j = (blockIdx%y - 1) * side
    total = 0
    do first = 0, samples - 1, side
      rows(a, b) = cmplx(voltage(i, first + b, 1), voltage(i, first + b, 2))
      columns(a, b) = cmplx(voltage(j + a, first + b, 1), voltage(j + a, first + b, 2))
      call syncthreads()
      do t = 1, side
        total = total + rows(a, t) * conjg(columns(b, t))
      end do
      call syncthreads()
    end do
    if (i > j + b) return
    seen(i, j + b, 1) = real(total) / samples
    seen(i, j + b, 2) = aimag(total) / samples
  end subroutine

  ! The slope of a trait on each variant's genotype, less the missing calls, a warp to a variant.
  attributes(global) subroutine association_scan(n, genotype, trait, slope)
    integer, value :: n
    integer(1) :: genotype(people, n)
    real(sp) :: trait(people), slope(n), sy, sgy
    integer :: v, p, g, called, sg, sgg, offset
    v = (blockIdx%x - 1) * blockDim%y + threadIdx%y
    if (v > n) return
    called = 0
    sg = 0
    sgg = 0
    sy = 0
    sgy = 0
    do p = threadIdx%x, people, warpSize
      g = genotype(p, v)
      if (g < 3) then
        called = called + 1
        sg = sg + g
        sgg = sgg + g * g
        sy = sy + trait(p)
        sgy = sgy + g * trait(p)
      end if
    end do
    offset = warpSize / 2
    do while (offset > 0)
      called = called + __shfl_down(called, offset)
      sg = sg + __shfl_down(sg, offset)
      sgg = sgg + __shfl_down(sgg, offset)
      sy = sy + __shfl_down(sy, offset)
      sgy = sgy + __shfl_down(sgy, offset)
      offset = offset / 2
    end do
    if (threadIdx%x == 1) slope(v) = (called * sgy - sg * sy) / (called * sgg - sg * sg)
  end subroutine

  ! The drift of a symplectic integrator: each asteroid follows its own orbit round the Sun.
  attributes(global) subroutine kepler_drift(n, position, velocity, next)
    integer, value :: n
    real(sp) :: position(n, 3), velocity(n, 3), next(n, 6), r(3), v(3)
    integer :: p
    p = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    if (p > n) return
    r = position(p, :)
    v = velocity(p, :)
    call drift(r, v, 2.0)
    next(p, 1:3) = r
    next(p, 4:6) = v
  end subroutine

  ! The distribution of a pool's defaults, a borrower at a time, with a block to a market state.
  attributes(global) subroutine credit_losses(n, quality, market, chance)
    integer, value :: n
    real(sp) :: quality(names), market(n), chance(0:names, n), own
    real(sp), shared :: p(names), so_far(-1:threads - 1)
    integer :: loss, k
    loss = threadIdx%x - 1
    if (loss < names) p(loss + 1) = default_chance(quality(loss + 1), market(blockIdx%x))
    if (loss == 0) so_far(-1) = 0
    own = merge(1.0, 0.0, loss == 0)
    do k = 1, names
      so_far(loss) = own
      call syncthreads()
      own = own * (1 - p(k)) + so_far(loss - 1) * p(k)
      if (own < 1e-20) own = 0
      call syncthreads()
    end do
    if (loss <= names) chance(loss, blockIdx%x) = own
  end subroutine
#else
  subroutine kmer_counts(n, reads, counts)
    integer :: n, counts(0:4**word - 1), r, i, base, forward, reverse, known
    integer(1) :: reads(bases, n)
    !$omp parallel do private(base, forward, reverse, known) reduction(+: counts)
    do r = 1, n
      forward = 0
      reverse = 0
      known = 0
      do i = 1, bases
        base = reads(i, r)
        if (base > 3) then
          known = 0
          cycle
        end if
        forward = iand(ior(ishft(forward, 2), base), 4**word - 1)
        reverse = ior(ishft(reverse, -2), ishft(3 - base, 2 * word - 2))
        known = known + 1
        if (known >= word) counts(min(forward, reverse)) = counts(min(forward, reverse)) + 1
      end do
    end do
  end subroutine

  subroutine eikonal_tiles(n, time, slowness, next)
    integer :: n, left, low, a, b, sweep
    real(sp) :: time(0:n + 1, 0:n + 1), slowness(n, n), next(n, n)
    real(sp) :: t(0:side + 1, 0:side + 1), own(side, side)
    !$omp parallel do collapse(2) private(t, own)
    do low = 0, n - 1, side
      do left = 0, n - 1, side
        t = time(left:left + side + 1, low:low + side + 1)
        do sweep = 1, sweeps
          do b = 1, side
            !$omp simd
            do a = 1, side
              own(a, b) = min(t(a, b), arrival(min(t(a - 1, b), t(a + 1, b)), &
                min(t(a, b - 1), t(a, b + 1)), slowness(left + a, low + b) / 16))
            end do
          end do
          t(1:side, 1:side) = own
        end do
        next(left + 1:left + side, low + 1:low + side) = own
      end do
    end do
  end subroutine

  subroutine pencil_beams(n, density, spot, curve, dose)
    integer :: n, i, j, k, s
    real(sp) :: density(n, n, n), spot(4, spots), curve(0:bins), dose(n, n, n), depth(n), total
    !$omp parallel do private(depth, total)
    do j = 1, n
      depth = 0
      do k = 1, n
        depth = depth + density(:, j, k) / (2 * n)
        do i = 1, n
          total = 0
          do s = 1, spots
            total = total + spot(4, s) * spot_dose(real(i) / n - spot(1, s), &
              real(j) / n - spot(2, s), depth(i), 0.4 + 0.4 * spot(3, s), curve)
          end do
          dose(i, j, k) = total
        end do
      end do
    end do
  end subroutine

  subroutine visibilities(n, voltage, seen)
    integer :: n, i, j, t
    real(sp) :: voltage(n, samples, 2), seen(n, n, 2), re(n), im(n)
    !$omp parallel do schedule(static, 1) private(re, im)
    do j = 1, n
      re = 0
      im = 0
      do t = 1, samples
        !$omp simd
        do i = 1, j
          re(i) = re(i) + voltage(i, t, 1) * voltage(j, t, 1) + voltage(i, t, 2) * voltage(j, t, 2)
          im(i) = im(i) + voltage(i, t, 2) * voltage(j, t, 1) - voltage(i, t, 1) * voltage(j, t, 2)
        end do
      end do
      seen(:j, j, 1) = re(:j) / samples
      seen(:j, j, 2) = im(:j) / samples
    end do
  end subroutine

  subroutine association_scan(n, genotype, trait, slope)
    integer :: n, v, p, g, valid, called, sg, sgg
    integer(1) :: genotype(people, n)
    real(sp) :: trait(people), slope(n), sy, sgy
    !$omp parallel do private(called, sg, sgg, sy, sgy)
    do v = 1, n
      called = 0
      sg = 0
      sgg = 0
      sy = 0
      sgy = 0
      !$omp simd private(g, valid) reduction(+: called, sg, sgg, sy, sgy)
      do p = 1, people
        valid = merge(1, 0, genotype(p, v) < 3)
        g = valid * genotype(p, v)
        called = called + valid
        sg = sg + g
        sgg = sgg + g * g
        sy = sy + valid * trait(p)
        sgy = sgy + g * trait(p)
      end do
      slope(v) = (called * sgy - sg * sy) / (called * sgg - sg * sg)
    end do
  end subroutine

  subroutine kepler_drift(n, position, velocity, next)
    integer :: n, p
    real(sp) :: position(n, 3), velocity(n, 3), next(n, 6), r(3), v(3)
    !$omp parallel do private(r, v)
    do p = 1, n
      r = position(p, :)
      v = velocity(p, :)
      call drift(r, v, 2.0)
      next(p, 1:3) = r
      next(p, 4:6) = v
    end do
  end subroutine

  subroutine credit_losses(n, quality, market, chance)
    integer :: n, m, k, loss, now
    real(sp) :: quality(names), market(n), chance(0:names, n), so_far(-1:names, 0:1), p, own
    !$omp parallel do private(so_far, p, now)
    do m = 1, n
      so_far = 0
      so_far(0, 0) = 1
      do k = 1, names
        p = default_chance(quality(k), market(m))
        now = mod(k, 2)
        !$omp simd private(own)
        do loss = 0, k
          own = so_far(loss, 1 - now) * (1 - p) + so_far(loss - 1, 1 - now) * p
          so_far(loss, now) = merge(0.0, own, own < 1e-20)
        end do
      end do
      chance(:, m) = so_far(0:, mod(names, 2))
    end do
  end subroutine
#endif
end module

#ifdef _CUDA
#define BY_TILES <<<dim3(n / side, n / side, 1), dim3(side, side, 1)>>>
#define BY_THREADS <<<(n + threads - 1) / threads, threads>>>
#define BY_WARPS <<<(n + 3) / 4, dim3(32, 4, 1)>>>
#define BY_BLOCKS <<<n, threads>>>
#else
#define BY_TILES
#define BY_THREADS
#define BY_WARPS
#define BY_BLOCKS
#endif
program chevrons
  use launched
  implicit none
  integer :: n, i
  integer(1), allocatable :: codes(:)
  integer, allocatable :: counts(:), host_counts(:)
  real(sp), allocatable :: x(:), w(:), y(:), curve(:), host(:)
  !@cuf attributes(device) :: codes, counts, x, w, y, curve

  n = problem_size()
  select case (kernel_name())
  case ('eikonal_tiles'); call prepare((n + 2)**2, n * n, n * n)
  case ('visibilities'); call prepare(2 * samples * n, 1, 2 * n * n)
  case ('credit_losses'); call prepare(n, names, (names + 1) * n)
  case ('kmer_counts')
    allocate (codes(bases * n), counts(4**word))
    codes = int(4.03_dp * pattern(bases * n, 1), 1)
  case ('association_scan')
    call prepare(people, 1, n)
    allocate (codes(people * n))
    codes = int(3.1_dp * pattern(people * n, 3)**2, 1)
  case ('pencil_beams')
    call prepare(4 * spots, n**3, n**3)
    host = [(0.3 + 1 / (1 + (i - 58)**2 / 9.0), i = 0, bins - 1), 0.0]
    allocate (curve(bins + 1))
    curve = host
  case ('kepler_drift')
    call prepare(3 * n, 3 * n, 6 * n)
    ! Velocities that are roughly across the radius, and well below that of escape.
    host = real(pattern(3 * n, 1) / 5 + [(0.3_dp, i = 1, n), (-0.5_dp, i = 1, n), &
                                         (-0.1_dp, i = 1, n)], sp)
    x = host
  end select
  do while (another_step())
    select case (kernel_name())
    case ('eikonal_tiles'); call eikonal_tiles BY_TILES (n, x, w, y)
    case ('pencil_beams'); call pencil_beams BY_TILES (n, w, x, curve, y)
    case ('visibilities'); call visibilities BY_TILES (n, x, y)
    case ('association_scan'); call association_scan BY_WARPS (n, codes, x, y)
    case ('kepler_drift'); call kepler_drift BY_THREADS (n, w, x, y)
    case ('credit_losses'); call credit_losses BY_BLOCKS (n, w, x, y)
    case ('kmer_counts')
      counts = 0
      call kmer_counts BY_THREADS (n, codes, counts)
    end select
  end do
  if (allocated(counts)) then
    host_counts = counts
    call report(real(host_counts, dp))
  else
    host = y
    call report(real(abs(host), dp))
  end if

contains

  ! Gives `x` values from 0 to 1 and `w` values from 1 to 2, and clears room for the results.
  subroutine prepare(in_x, in_w, in_y)
    integer, intent(in) :: in_x, in_w, in_y
    allocate (x(in_x), w(in_w), y(in_y))
    x = real(pattern(in_x, 1), sp)
    w = real(1 + pattern(in_w, 2), sp)
    y = 0
  end subroutine
end program
