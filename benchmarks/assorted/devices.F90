! CUDA Fortran kernels of imaging, astronomy, chemistry, genetics and graphs.
! The peers get the same results in the way that is natural with host OpenMP.
module device_routines
  !@cuf use cudafor
  use timing
  implicit none
  integer, parameter :: threads = 128, warps = threads / 32, segment = 2 * threads
  integer, parameter :: words = 32, queries = 16, states = 32, symbols = 20, length = 100
  integer, parameter :: channels = 64, trials = 32, longest_delay = 512

contains

#ifdef _CUDA
  ! A block sorts a segment, and a thread compares a pair in each stage.
  attributes(global) subroutine sort_segments(n, keys, sorted)
    integer, value :: n
    real(sp) :: keys(segment, n), sorted(segment, n), low, high
    real(sp), shared :: held(0:segment - 1)
    integer :: t, run, stride, i
    t = threadIdx%x - 1
    held(t) = keys(t + 1, blockIdx%x)
    held(t + threads) = keys(t + threads + 1, blockIdx%x)
    run = 2
    do while (run <= segment)
      stride = run / 2
      do while (stride > 0)
        call syncthreads()
        i = 2 * t - iand(t, stride - 1)
        low = held(i)
        high = held(i + stride)
        if ((low > high) .eqv. (iand(i, run) == 0)) then
          held(i) = high
          held(i + stride) = low
        end if
        stride = stride / 2
      end do
      run = 2 * run
    end do
    call syncthreads()
    sorted(t + 1, blockIdx%x) = held(t)
    sorted(t + threads + 1, blockIdx%x) = held(t + threads)
  end subroutine

  ! A block to a tile of 8 x 8 pixels.
  attributes(global) subroutine transform_tiles(n, basis, quantum, image, coefficient)
    integer, value :: n
    real(sp) :: basis(8, 8), quantum(8, 8), image(n, n), coefficient(n, n), total
    real(sp), shared :: tile(8, 8), half(8, 8)
    integer :: a, b, i, j, k
    a = threadIdx%x
    b = threadIdx%y
    i = (blockIdx%x - 1) * 8 + a
    j = (blockIdx%y - 1) * 8 + b
    tile(a, b) = image(i, j) - 128
    call syncthreads()
    total = 0
    do k = 1, 8
      total = total + basis(a, k) * tile(k, b)
    end do
    half(a, b) = total
    call syncthreads()
    total = 0
    do k = 1, 8
      total = total + half(a, k) * basis(b, k)
    end do
    coefficient(i, j) = total / quantum(a, b)
  end subroutine

  attributes(global) subroutine relax_edges(n, edges, tail, head, weight, distance, next)
    integer, value :: n, edges
    integer :: tail(edges), head(edges), weight(edges), distance(n), next(n), e, through, old
    do e = (blockIdx%x - 1) * blockDim%x + threadIdx%x, edges, gridDim%x * blockDim%x
      if (distance(tail(e)) == huge(1)) cycle
      through = distance(tail(e)) + weight(e)
      if (through < distance(head(e))) old = atomicMin(next(head(e)), through)
    end do
  end subroutine

  ! A warp to a molecule, and a lane to each word of its fingerprint.
  attributes(global) subroutine count_similar(n, library, query, hits)
    integer, value :: n
    integer :: library(words, n), query(words, queries), hits(queries)
    integer :: lane, m, q, own, both, either, apart, old
    lane = threadIdx%x
    do m = (blockIdx%x - 1) * blockDim%y + threadIdx%y, n, gridDim%x * blockDim%y
      own = library(lane, m)
      do q = 1, queries
        both = popcnt(iand(own, query(lane, q)))
        either = popcnt(ior(own, query(lane, q)))
        apart = 16
        do while (apart > 0)
          both = both + __shfl_down(both, apart)
          either = either + __shfl_down(either, apart)
          apart = apart / 2
        end do
        if (lane == 1 .and. 100 * both >= 36 * either) old = atomicAdd(hits(q), 1)
      end do
    end do
  end subroutine

  ! A warp to a sequence, and a lane to each state.
  attributes(global) subroutine score_paths(n, transition, emission, seen, score)
    integer, value :: n
    real(sp) :: transition(states, states), emission(states, symbols), score(states, n), own, best
    integer :: seen(length, n), state, s, t, from
    state = threadIdx%x
    s = (blockIdx%x - 1) * blockDim%y + threadIdx%y
    if (s > n) return
    own = emission(state, seen(1, s))
    do t = 2, length
      best = -huge(best)
      do from = 1, states
        best = max(best, __shfl(own, from) + transition(state, from))
      end do
      own = best + emission(state, seen(t, s))
    end do
    score(state, s) = own
  end subroutine

  attributes(global) subroutine sum_channels(n, delay, power, series)
    integer, value :: n
    integer :: delay(channels, trials), t, trial, c
    real(sp) :: power(n + longest_delay, channels), series(n, trials), total
    t = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    trial = blockIdx%y
    if (t > n) return
    total = 0
    do c = 1, channels
      total = total + power(t + delay(c, trial), c)
    end do
    series(t, trial) = total
  end subroutine

  attributes(global) subroutine fill_colours(n, raw, rgb)
    integer, value :: n
    real(sp) :: raw(-1:n + 2, -1:n + 2), rgb(n, n, 3), own, near_x, near_y, far_x, far_y, corners
    integer :: i, j, row_colour
    i = (blockIdx%x - 1) * blockDim%x + threadIdx%x
    j = (blockIdx%y - 1) * blockDim%y + threadIdx%y
    if (i > n .or. j > n) return
    own = raw(i, j)
    near_x = raw(i - 1, j) + raw(i + 1, j)
    near_y = raw(i, j - 1) + raw(i, j + 1)
    far_x = raw(i - 2, j) + raw(i + 2, j)
    far_y = raw(i, j - 2) + raw(i, j + 2)
    corners = raw(i - 1, j - 1) + raw(i + 1, j - 1) + raw(i - 1, j + 1) + raw(i + 1, j + 1)
    row_colour = merge(1, 3, mod(j, 2) == 1)
    if (mod(i + j, 2) == 0) then
      rgb(i, j, row_colour) = own
      rgb(i, j, 2) = (4 * own + 2 * (near_x + near_y) - far_x - far_y) / 8
      rgb(i, j, 4 - row_colour) = (6 * own + 2 * corners - 1.5 * (far_x + far_y)) / 8
    else
      rgb(i, j, row_colour) = (5 * own + 4 * near_x - corners - far_x + far_y / 2) / 8
      rgb(i, j, 2) = own
      rgb(i, j, 4 - row_colour) = (5 * own + 4 * near_y - corners - far_y + far_x / 2) / 8
    end if
  end subroutine
#else
  ! A merge sort, since a network does needless work on a processor.
  subroutine sort_segments(n, keys, sorted)
    integer :: n, s, run, start, a, b, k
    real(sp) :: keys(segment, n), sorted(segment, n), held(segment)
    logical :: left
    !$omp parallel do private(held, run, a, b, left)
    do s = 1, n
      sorted(:, s) = keys(:, s)
      run = 1
      do while (run < segment)
        do start = 0, segment - 1, 2 * run
          ! With the second run reversed, neither end can be overrun.
          held(:run) = sorted(start + 1:start + run, s)
          held(run + 1:2 * run) = sorted(start + 2 * run:start + run + 1:-1, s)
          a = 1
          b = 2 * run
          do k = start + 1, start + 2 * run
            left = held(a) <= held(b)
            sorted(k, s) = min(held(a), held(b))
            a = a + merge(1, 0, left)
            b = b - merge(0, 1, left)
          end do
        end do
        run = 2 * run
      end do
    end do
  end subroutine

  subroutine transform_tiles(n, basis, quantum, image, coefficient)
    integer :: n, i, j, a, b, k
    real(sp) :: basis(8, 8), quantum(8, 8), image(n, n), coefficient(n, n), half(8, 8), total
    !$omp parallel do private(half, total)
    do j = 0, n - 8, 8
      do i = 0, n - 8, 8
        do b = 1, 8
          !$omp simd private(total)
          do a = 1, 8
            total = 0
            do k = 1, 8
              total = total + basis(a, k) * (image(i + k, j + b) - 128)
            end do
            half(a, b) = total
          end do
        end do
        do b = 1, 8
          !$omp simd private(total)
          do a = 1, 8
            total = 0
            do k = 1, 8
              total = total + half(a, k) * basis(b, k)
            end do
            coefficient(i + a, j + b) = total / quantum(a, b)
          end do
        end do
      end do
    end do
  end subroutine

  subroutine relax_edges(n, edges, tail, head, weight, distance, next)
    integer :: n, edges, tail(edges), head(edges), weight(edges), distance(n), next(n), e
    !$omp parallel do reduction(min: next)
    do e = 1, edges
      if (distance(tail(e)) == huge(1)) cycle
      next(head(e)) = min(next(head(e)), distance(tail(e)) + weight(e))
    end do
  end subroutine

  subroutine count_similar(n, library, query, hits)
    integer :: n, library(words, n), query(words, queries), hits(queries), m, q, w, both, either
    !$omp parallel do private(both, either) reduction(+: hits)
    do m = 1, n
      do q = 1, queries
        both = 0
        either = 0
        !$omp simd reduction(+: both, either)
        do w = 1, words
          both = both + popcnt(iand(library(w, m), query(w, q)))
          either = either + popcnt(ior(library(w, m), query(w, q)))
        end do
        if (100 * both >= 36 * either) hits(q) = hits(q) + 1
      end do
    end do
  end subroutine

  subroutine score_paths(n, transition, emission, seen, score)
    integer :: n, seen(length, n), state, s, t, from
    real(sp) :: transition(states, states), emission(states, symbols), score(states, n)
    real(sp) :: own(states), best(states)
    !$omp parallel do private(own, best)
    do s = 1, n
      own = emission(:, seen(1, s))
      do t = 2, length
        best = -huge(best)
        do from = 1, states
          !$omp simd
          do state = 1, states
            best(state) = max(best(state), own(from) + transition(state, from))
          end do
        end do
        own = best + emission(:, seen(t, s))
      end do
      score(:, s) = own
    end do
  end subroutine

  subroutine sum_channels(n, delay, power, series)
    integer :: n, delay(channels, trials), t, trial, c
    real(sp) :: power(n + longest_delay, channels), series(n, trials)
    !$omp parallel do
    do trial = 1, trials
      series(:, trial) = 0
      do c = 1, channels
        !$omp simd
        do t = 1, n
          series(t, trial) = series(t, trial) + power(t + delay(c, trial), c)
        end do
      end do
    end do
  end subroutine

  subroutine fill_colours(n, raw, rgb)
    integer :: n, i, j, row_colour
    real(sp) :: raw(-1:n + 2, -1:n + 2), rgb(n, n, 3), own, near_x, near_y, far_x, far_y, corners
    logical :: green
    !$omp parallel do private(row_colour)
    do j = 1, n
      row_colour = merge(1, 3, mod(j, 2) == 1)
      !$omp simd private(own, near_x, near_y, far_x, far_y, corners, green)
      do i = 1, n
        own = raw(i, j)
        near_x = raw(i - 1, j) + raw(i + 1, j)
        near_y = raw(i, j - 1) + raw(i, j + 1)
        far_x = raw(i - 2, j) + raw(i + 2, j)
        far_y = raw(i, j - 2) + raw(i, j + 2)
        corners = raw(i - 1, j - 1) + raw(i + 1, j - 1) + raw(i - 1, j + 1) + raw(i + 1, j + 1)
        green = mod(i + j, 2) /= 0
        rgb(i, j, row_colour) = &
          merge((5 * own + 4 * near_x - corners - far_x + far_y / 2) / 8, own, green)
        rgb(i, j, 2) = merge(own, (4 * own + 2 * (near_x + near_y) - far_x - far_y) / 8, green)
        rgb(i, j, 4 - row_colour) = merge(5 * own + 4 * near_y - corners - far_y + far_x / 2, &
                                          6 * own + 2 * corners - 1.5 * (far_x + far_y), green) / 8
      end do
    end do
  end subroutine
#endif
end module

#ifdef _CUDA
#define ON(grid, block) <<<grid, block>>>
#else
#define ON(grid, block)
#endif
program devices
  use device_routines
  implicit none

  select case (kernel_name())
  case ('bitonic_sort'); call bitonic_sort(problem_size())
  case ('block_dct'); call block_dct(problem_size())
  case ('bellman_ford'); call bellman_ford(problem_size(), 16 * problem_size())
  case ('tanimoto_search'); call tanimoto_search(problem_size())
  case ('viterbi'); call viterbi(problem_size())
  case ('dedispersion'); call dedispersion(problem_size())
  case ('demosaic'); call demosaic(problem_size())
  end select

contains

  ! Sorts the members of an ensemble forecast at each place, for their quantiles.
  subroutine bitonic_sort(n)
    integer :: n
    real(sp), allocatable :: keys(:), sorted(:), results(:)
    !@cuf attributes(device) :: keys, sorted
    allocate (keys(segment * n), sorted(segment * n))
    keys = real(pattern(segment * n, 1), sp)
    do while (another_step())
      call sort_segments ON(n, threads) (n, keys, sorted)
    end do
    results = sorted
    call report(real(results, dp))
  end subroutine

  ! The cosine transform of JPEG, scaled by a table of quanta.
  subroutine block_dct(n)
    integer :: n, a, k
    real(sp), allocatable :: basis(:), quantum(:), image(:), coefficient(:), results(:)
    !@cuf attributes(device) :: basis, quantum, image, coefficient
    allocate (basis(64), quantum(64), image(n * n), coefficient(n * n))
    basis = [((cos(acos(-1.0) * a * (k + 0.5) / 8) / sqrt(merge(8.0, 4.0, a == 0)), a = 0, 7), &
              k = 0, 7)]
    quantum = [((10.0 + 6 * (a + k), a = 0, 7), k = 0, 7)]
    image = real(aint(256 * pattern(n * n, 1)), sp)
    do while (another_step())
      call transform_tiles ON(dim3(n / 8, n / 8, 1), dim3(8, 8, 1)) &
        (n, basis, quantum, image, coefficient)
    end do
    results = coefficient
    call report(real(abs(results), dp))
  end subroutine

  ! One round of a search for shortest paths, which has yet to reach a quarter of the vertices.
  subroutine bellman_ford(n, edges)
    integer :: n, edges, e
    integer, allocatable :: tail(:), head(:), weight(:), distance(:), next(:), results(:)
    !@cuf attributes(device) :: tail, head, weight, distance, next
    real(dp), allocatable :: anywhere(:)
    allocate (tail(edges), head(edges), weight(edges), distance(n), next(n), anywhere(edges))
    call fill(anywhere, 1, 0)
    tail = [(1 + (e - 1) / (edges / n), e = 1, edges)]
    head = 1 + int(n * anywhere)
    weight = 1 + int(500 * pattern(edges, 2))
    distance = merge(int(1000 * pattern(n, 3)), huge(1), pattern(n, 4) < 0.75_dp)
    do while (another_step())
      next = distance
      call relax_edges ON(256, threads) (n, edges, tail, head, weight, distance, next)
    end do
    results = next
    call report(real(min(results, 10000), dp))
  end subroutine

  ! How many molecules of a library resemble each query, by fingerprints of 1024 bits.
  subroutine tanimoto_search(n)
    integer :: n
    integer, allocatable :: library(:), query(:), hits(:), results(:)
    !@cuf attributes(device) :: library, query, hits
    real(dp), allocatable :: bits(:)
    allocate (library(words * n), query(words * queries), hits(queries))
    allocate (bits(words * (n + queries)))
    call fill(bits, 1, 0)
    bits = (bits - 0.5_dp) * 2.0_dp**32
    library = int(bits(:words * n))
    query = int(bits(words * n + 1:))
    do while (another_step())
      hits = 0
      call count_similar ON(256, dim3(32, warps, 1)) (n, library, query, hits)
    end do
    results = hits
    call report(real(results, dp))
  end subroutine

  ! The score of the likeliest path to each state of a hidden Markov model.
  subroutine viterbi(n)
    integer :: n
    real(sp), allocatable :: transition(:), emission(:), score(:), results(:)
    integer, allocatable :: seen(:)
    !@cuf attributes(device) :: transition, emission, score, seen
    allocate (transition(states**2), emission(states * symbols))
    allocate (seen(length * n), score(states * n))
    transition = real(-8 * pattern(states**2, 1), sp)
    emission = real(-4 * pattern(states * symbols, 2), sp)
    seen = 1 + int(symbols * pattern(length * n, 3))
    do while (another_step())
      call score_paths ON((n + warps - 1) / warps, dim3(32, warps, 1)) &
        (n, transition, emission, seen, score)
    end do
    results = score
    call report(real(results, dp))
  end subroutine

  ! A pulsar search: the channels are summed with the delays of each trial dispersion.
  subroutine dedispersion(n)
    integer :: n, c, trial
    real(sp), allocatable :: power(:), series(:), results(:)
    integer, allocatable :: delay(:)
    !@cuf attributes(device) :: power, series, delay
    allocate (power((n + longest_delay) * channels), series(n * trials), delay(channels * trials))
    power = real(pattern((n + longest_delay) * channels, 1), sp)
    delay = [((nint(20 * trial * ((1520.0_dp / (1520 - 5 * c))**2 - 1)), c = 1, channels), &
              trial = 1, trials)]
    do while (another_step())
      call sum_channels ON(dim3((n + threads - 1) / threads, trials, 1), threads) &
        (n, delay, power, series)
    end do
    results = series
    call report(real(results, dp))
  end subroutine

  ! The missing colours of a Bayer mosaic, by interpolation that is corrected for gradients.
  subroutine demosaic(n)
    integer :: n
    real(sp), allocatable :: raw(:), rgb(:), results(:)
    !@cuf attributes(device) :: raw, rgb
    allocate (raw((n + 4)**2), rgb(3 * n * n))
    raw = real(pattern((n + 4)**2, 1), sp)
    do while (another_step())
      call fill_colours ON(dim3((n + 31) / 32, (n + 7) / 8, 1), dim3(32, 8, 1)) (n, raw, rgb)
    end do
    results = rgb
    call report(real(results, dp))
  end subroutine
end program
