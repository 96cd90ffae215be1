! Kernels of genetics, graphs, finance and vision, in OpenMP target and, for the peers, host OpenMP.
#ifdef HOST
#define SHARED_LOOP parallel do
#define OUTER_LOOP parallel do
#define INNER_LOOP simd
#else
#define SHARED_LOOP target teams distribute parallel do
#define OUTER_LOOP target teams distribute
#define INNER_LOOP parallel do simd
#endif
program models
  use timing
  implicit none

  select case (kernel_name())
  case ('smith_waterman'); call smith_waterman(problem_size(), 64)
  case ('tree_likelihood'); call tree_likelihood(problem_size(), 16)
  case ('triangle_count'); call triangle_count(problem_size(), 16)
  case ('floyd_warshall'); call floyd_warshall(problem_size())
  case ('libor_paths'); call libor_paths(problem_size())
  case ('optical_flow'); call optical_flow(problem_size())
  end select

contains

  ! The best local alignment of a query with each protein of a database, with affine gaps.
  subroutine smith_waterman(n, typical)
    integer, parameter :: length = 48, opening = 11, extension = 1
    integer :: n, typical, p, i, j, h(length), e(length), f, diagonal, above, best
    integer, allocatable :: first(:), residue(:), query(:), substitution(:, :), score(:)
    allocate (first(n + 1), score(n))
    first(1) = 1
    first(2:) = typical / 2 + int(typical * pattern(n, 1))
    do p = 1, n
      first(p + 1) = first(p) + first(p + 1)
    end do
    residue = 1 + int(20 * pattern(first(n + 1), 2))
    query = 1 + int(20 * pattern(length, 3))
    substitution = reshape(int(6 * pattern(400, 4)) - 4, [20, 20])
    do i = 1, 20
      substitution(i, i) = 4 + mod(i, 5)
    end do
    !$omp target data map(to: first, residue, query, substitution) map(from: score)
    do while (another_step())
      !$omp SHARED_LOOP private(h, e, f, diagonal, above, best)
      do p = 1, n
        h = 0
        e = 0
        best = 0
        do j = first(p), first(p + 1) - 1
          f = 0
          diagonal = 0
          above = 0
          do i = 1, length
            e(i) = max(e(i) - extension, h(i) - opening)
            f = max(f - extension, above - opening)
            above = max(0, diagonal + substitution(query(i), residue(j)), e(i), f)
            diagonal = h(i)
            h(i) = above
            best = max(best, above)
          end do
        end do
        score(p) = best
      end do
    end do
    !$omp end target data
    call report(real(score, dp))
  end subroutine

  ! Felsenstein's pruning of a balanced tree: the likelihood of each base, at each site and node.
  subroutine tree_likelihood(n, taxa)
    integer :: n, taxa, node, s, a, b
    integer, allocatable :: base(:)
    real(dp), allocatable :: partial(:, :, :), change(:, :, :), site(:)
    real(dp) :: left, right, total
    allocate (partial(4, n, 2 * taxa - 1), change(4, 4, 2 * taxa - 1), site(n), source=0.0_dp)
    call fill(change, 1, 0)
    change = change / 10
    do a = 1, 4
      change(a, a, :) = change(a, a, :) + 1 - sum(change(a, :, :), 1)
    end do
    do node = taxa, 2 * taxa - 1
      base = 1 + int(4 * pattern(n, node)**3)
      do s = 1, n
        partial(base(s), s, node) = 1
      end do
    end do
    !$omp target data map(to: partial, change) map(from: site)
    do while (another_step())
      do node = taxa - 1, 1, -1
        !$omp SHARED_LOOP private(left, right)
        do s = 1, n
          do a = 1, 4
            left = 0
            right = 0
            do b = 1, 4
              left = left + change(a, b, 2 * node) * partial(b, s, 2 * node)
              right = right + change(a, b, 2 * node + 1) * partial(b, s, 2 * node + 1)
            end do
            partial(a, s, node) = left * right
          end do
        end do
      end do
      total = 0
      !$omp SHARED_LOOP reduction(+: total)
      do s = 1, n
        site(s) = log(sum(partial(:, s, 1)) / 4)
        total = total + site(s)
      end do
    end do
    !$omp end target data
    call report(site + total / n)
  end subroutine

  ! The triangles whose lowest corner is each vertex, by merging sorted lists of higher neighbours.
  subroutine triangle_count(n, most)
    integer :: n, most, u, v, edge, a, b, found
    integer, allocatable :: first(:), higher(:), degree(:), gap(:), triangles(:)
    allocate (first(n + 1), higher(n * most), triangles(n))
    degree = 1 + int(most * pattern(n, 1))
    gap = 1 + int(6 * pattern(n * most, 2))
    edge = 1
    do u = 1, n
      first(u) = edge
      v = u
      do a = 1, degree(u)
        v = v + gap(edge)
        if (v > n) exit
        higher(edge) = v
        edge = edge + 1
      end do
    end do
    first(n + 1) = edge
    !$omp target data map(to: first, higher) map(from: triangles)
    do while (another_step())
      !$omp SHARED_LOOP private(v, a, b, found)
      do u = 1, n
        found = 0
        do edge = first(u), first(u + 1) - 1
          v = higher(edge)
          a = edge + 1
          b = first(v)
          do while (a < first(u + 1) .and. b < first(v + 1))
            if (higher(a) < higher(b)) then
              a = a + 1
            else if (higher(a) > higher(b)) then
              b = b + 1
            else
              found = found + 1
              a = a + 1
              b = b + 1
            end if
          end do
        end do
        triangles(u) = found
      end do
    end do
    !$omp end target data
    call report(real(triangles, dp))
  end subroutine

  ! The shortest routes between all pairs. Row and column `k` do not change in round `k`.
  subroutine floyd_warshall(n)
    integer :: n, i, j, k
    integer, allocatable :: road(:, :), route(:, :)
    allocate (route(n, n))
    road = reshape(1 + int(1000 * pattern(n * n, 1)), [n, n])
    !$omp target data map(to: road) map(from: route)
    do while (another_step())
      !$omp SHARED_LOOP collapse(2)
      do j = 1, n
        do i = 1, n
          route(i, j) = merge(0, road(i, j), i == j)
        end do
      end do
      do k = 1, n
        !$omp OUTER_LOOP
        do j = 1, n
          !$omp INNER_LOOP
          do i = 1, n
            if (route(i, k) + route(k, j) < route(i, j)) route(i, j) = route(i, k) + route(k, j)
          end do
        end do
      end do
    end do
    !$omp end target data
    call report(real(route, dp))
  end subroutine

  ! A swaption in the LIBOR market model: each path moves a curve of forward rates to the expiry.
  subroutine libor_paths(n)
    integer, parameter :: rates = 24, expiry = 8
    real(dp), parameter :: tenor = 0.25_dp, strike = 0.045_dp
    integer :: n, p, t, i
    real(dp), allocatable :: shock(:, :), today(:), volatility(:), payoff(:)
    real(dp) :: forward(rates), drift, sigma, discount, swap
    allocate (shock(n, expiry), today(rates), volatility(rates), payoff(n))
    call fill(shock, 1, 0)
    call fill(today, 2, 4)
    call fill(volatility, 3, 1)
    shock = sqrt(12 * tenor) * (shock - 0.5_dp)
    today = today / 100
    volatility = volatility / 8
    !$omp target data map(to: shock, today, volatility) map(from: payoff)
    do while (another_step())
      !$omp SHARED_LOOP private(forward, drift, sigma, discount, swap)
      do p = 1, n
        forward = today
        do t = 1, expiry
          drift = 0
          do i = t + 1, rates
            sigma = volatility(i - t)
            drift = drift + sigma * tenor * forward(i) / (1 + tenor * forward(i))
            forward(i) = forward(i) * exp(sigma * (tenor * (drift - sigma / 2) + shock(p, t)))
          end do
        end do
        discount = 1
        swap = 0
        do i = 1, rates
          discount = discount / (1 + tenor * forward(i))
          if (i > expiry) swap = swap + discount * tenor * (forward(i) - strike)
        end do
        payoff(p) = max(swap, 0.0_dp)
      end do
    end do
    !$omp end target data
    call report(payoff)
  end subroutine

  ! Lucas and Kanade's motion between two frames, by least squares over 5 x 5 pixels.
  subroutine optical_flow(n)
    integer :: n, i, j, a, b
    real(sp), allocatable, dimension(:, :) :: before, after, gx, gy, gt, u, v
    real(sp) :: xx, xy, yy, xt, yt, determinant
    allocate (before(-2:n + 3, -2:n + 3), after(-2:n + 3, -2:n + 3), u(n, n), v(n, n))
    allocate (gx(-1:n + 2, -1:n + 2), gy(-1:n + 2, -1:n + 2), gt(-1:n + 2, -1:n + 2))
    before = reshape(real(pattern((n + 6)**2, 1), sp), shape(before))
    after = (2 * before + cshift(before, -1, 1) + cshift(before, -1, 2)) / 4
    !$omp target data map(to: before, after) map(alloc: gx, gy, gt) map(from: u, v)
    do while (another_step())
      !$omp OUTER_LOOP
      do j = -1, n + 2
        !$omp INNER_LOOP
        do i = -1, n + 2
          gx(i, j) = (before(i + 1, j) - before(i - 1, j)) / 2
          gy(i, j) = (before(i, j + 1) - before(i, j - 1)) / 2
          gt(i, j) = after(i, j) - before(i, j)
        end do
      end do
      !$omp OUTER_LOOP
      do j = 1, n
        !$omp INNER_LOOP private(xx, xy, yy, xt, yt, determinant)
        do i = 1, n
          xx = 0.01
          yy = 0.01
          xy = 0
          xt = 0
          yt = 0
          do b = -2, 2
            do a = -2, 2
              xx = xx + gx(i + a, j + b)**2
              yy = yy + gy(i + a, j + b)**2
              xy = xy + gx(i + a, j + b) * gy(i + a, j + b)
              xt = xt + gx(i + a, j + b) * gt(i + a, j + b)
              yt = yt + gy(i + a, j + b) * gt(i + a, j + b)
            end do
          end do
          determinant = xx * yy - xy**2
          u(i, j) = (xy * yt - yy * xt) / determinant
          v(i, j) = (xy * xt - xx * yt) / determinant
        end do
      end do
    end do
    !$omp end target data
    call report(real(u + 2 * v, dp))
  end subroutine
end program
