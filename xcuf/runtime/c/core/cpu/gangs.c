/* Shares the gangs of a launch among the cores. Each core has a run of neighbouring gangs, the same
   from launch to launch, so its data stays in its cache. In a long launch, a core that has finished
   helps the others. No result depends on which core runs a gang. */
#include "cpu.h"
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum {
  LINE = 64,
  USUAL_ARGUMENT_BYTES = 3 * LINE,
  PIECES_OF_A_SHARE = 32,
  LEAST_PIECE = 2,
  FEWEST_TO_TURN = 16,
  FEWEST_ROWS = 2,
  BRIEF_NANOSECONDS = 100 * 1000
};

/* How many gangs of one core's share have been taken. */
struct progress {
  _Alignas(LINE) atomic_int_least64_t taken;
};

/* All that a core reads to begin, together, since each line comes from another core's cache. */
struct job {
  _Alignas(LINE) struct xcuf_gang common;
  void (*run_gang)(const uint64_t *, struct xcuf_gang *);
  const uint64_t *arguments;
  int64_t gangs, shared_bytes;
  struct progress *progress; /* null if no core is to help another */
  bool backwards, joins, holds_sums;
  const struct run *run;
};

static int32_t level_of_processor(void) {
#if defined(__x86_64__)
#define HAS(feature) __builtin_cpu_supports(#feature)
  if (!(HAS(avx2) && HAS(fma) && HAS(bmi) && HAS(bmi2)))
    return 0;
  return HAS(avx512f) && HAS(avx512bw) && HAS(avx512cd) && HAS(avx512dq) && HAS(avx512vl) ? 4 : 3;
#else
  return 0;
#endif
}

int32_t xcuf_draw_tickets(const struct xcuf_gang *gang, int32_t *counter) {
  return gang->tickets ? __atomic_add_fetch(counter, gang->tickets, __ATOMIC_ACQ_REL) - 1 : -1;
}

static int32_t chosen_level;

static void choose_level(void) {
  struct setting widest;
  chosen_level = level_of_processor();
  if (!xcuf_read_setting("XCUF_VECTORS", &widest) || strcmp(widest.word, "avx512") == 0)
    return;
  if (strcmp(widest.word, "avx2") != 0 && strcmp(widest.word, "baseline") != 0)
    xcuf_fail(NOWHERE, "XCUF_VECTORS is '%s', but must be avx512, avx2 or baseline", widest.word);
  chosen_level = MIN(chosen_level, widest.word[0] == 'a' ? 3 : 0);
}

static int32_t vector_level(void) {
  static pthread_once_t chosen = PTHREAD_ONCE_INIT;
  pthread_once(&chosen, choose_level);
  return chosen_level;
}

static void run_range(const struct job *job, struct xcuf_gang *gang, int64_t first, int64_t count,
                      int64_t tickets) {
  int32_t *index = gang->index;
  const int32_t *grid = gang->grid;
  int64_t row = first < grid[0] ? 0 : first / grid[0];
  index[0] = (int32_t)(first - row * grid[0]);
  index[1] = (int32_t)(row ? row % grid[1] : 0);
  index[2] = (int32_t)(row ? row / grid[1] : 0);
  for (int64_t left = count; left > 0; left -= 1 + gang->joined) {
    gang->tickets = left == 1 ? (int32_t)tickets : 0;
    gang->followers = (int32_t)MIN(left, grid[0] - index[0]) - 1;
    gang->joined = 0;
    job->run_gang(job->arguments, gang);
    index[0] += gang->joined;
    for (int i = 0; i < 3 && ++index[i] == grid[i]; i++)
      index[i] = 0;
  }
}

static int64_t start_of_share(const struct job *job, int core, int cores) {
  return job->gangs / cores * core + MIN(core, job->gangs % cores);
}

/* Where blocks are joined, pieces are whole rows of the grid, but for the ends of a share. */
static void run_share(const struct job *job, struct xcuf_gang *gang, int owner, int cores) {
  int64_t first = start_of_share(job, owner, cores), end = start_of_share(job, owner + 1, cores);
  atomic_int_least64_t *shared = job->progress ? &job->progress[owner].taken : NULL;
  int64_t length = end - first, piece = MAX(length / PIECES_OF_A_SHARE, shared ? 1 : LEAST_PIECE);
  int64_t row = gang->grid[0], missing = 0;
  if (job->joins && FEWEST_ROWS * row <= length) {
    piece = (piece + row - 1) / row * row;
    missing = job->backwards ? row - 1 - (end - 1) % row : first % row;
  }
  for (int64_t next = 0; next < missing + length; next += piece) {
    if (shared && (next = *shared) < missing + length)
      next = atomic_fetch_add(shared, piece);
    int64_t taken = MAX(next - missing, 0), count = MIN(next + piece - missing, length) - taken;
    if (count <= 0)
      return;
    int64_t tickets = shared ? count : taken + count == length ? length : 0;
    run_range(job, gang, job->backwards ? end - taken - count : first + taken, count, tickets);
  }
}

static void settle(const struct job *job, int core, int cores) {
  if (cores > 1) {
#pragma omp barrier
  }
  xcuf_settle_sums(core, cores, !job->common.on_host);
}

static void work(const struct job *job, int core, int cores) {
  struct xcuf_gang gang = job->common;
  if (job->shared_bytes)
    gang.shared = xcuf_calloc((size_t)job->shared_bytes);
  xcuf_watch_for_faults(job->run);
  for (int i = 0; i < (job->progress ? cores : 1); i++)
    run_share(job, &gang, (core + i) % cores, cores);
  if (job->holds_sums)
    settle(job, core, cores);
  xcuf_watch_for_faults(NULL);
  free(gang.shared);
}

static void fetch_early(const char *start, size_t bytes) {
  for (size_t at = 0; at < bytes; at += LINE)
    __builtin_prefetch(start + at);
}

static void work_together(struct job *job, int most_cores) {
  _Atomic bool *brief = &job->run->kernel->on[job->run->device->index].brief;
  struct progress progress[most_cores];
  if (!*brief && job->gangs > most_cores) {
    for (int i = 0; i < most_cores; i++)
      atomic_init(&progress[i].taken, 0);
    job->progress = progress;
  }
  int64_t start = xcuf_nanoseconds();
  const char *arguments = (const char *)job->arguments;
#pragma omp parallel firstprivate(job, arguments)
  {
    fetch_early((const char *)job, sizeof *job);
    fetch_early(arguments, USUAL_ARGUMENT_BYTES);
    work(job, omp_get_thread_num(), omp_get_num_threads());
  }
  atomic_store_explicit(brief, xcuf_nanoseconds() - start < BRIEF_NANOSECONDS,
                        memory_order_relaxed);
}

/* Every other launch takes its pieces from the end, where the last one left data in the caches.
   Gangs that print start in order. So do CUDA blocks that may work together, as on a GPU. */
static bool goes_backwards(const struct run *run) {
  static _Thread_local bool ended_at_end;
  if (xcuf_volume(run->grid) < FEWEST_TO_TURN)
    return false;
  int32_t flags = run->kernel->info.flags;
  bool is_free = run->launch->exact ? flags & XCUF_KERNEL_UNORDERED : !(flags & XCUF_KERNEL_PRINTS);
  bool backwards = ended_at_end && is_free;
  ended_at_end = !backwards;
  return backwards;
}

void xcuf_run_gangs(const struct run *run, const uint64_t *arguments) {
  int64_t shared_bytes = run->launch->shared_bytes;
  struct job job = {
      .common = {.grid = {(int32_t)run->grid[0], (int32_t)run->grid[1], (int32_t)run->grid[2]},
                 .block = {(int32_t)run->block[0], (int32_t)run->block[1], (int32_t)run->block[2]},
                 .on_host = run->device->kind->is_host,
                 .vector_level = vector_level(),
                 .variables = run->variables},
      .run_gang = run->kernel->info.run_gang,
      .arguments = arguments,
      .gangs = xcuf_volume(run->grid),
      .shared_bytes = shared_bytes ? shared_bytes + xcuf_shared_padding(run->kernel) : 0,
      .backwards = goes_backwards(run),
      .joins = run->kernel->info.flags & XCUF_KERNEL_JOINS,
      .holds_sums = run->kernel->info.flags & XCUF_KERNEL_HOLDS_SUMS,
      .run = run};
  int cores = job.gangs > 1 ? omp_get_max_threads() : 1;
  xcuf_count_launch(1);
  if (job.gangs > 1 && xcuf_has_groups(run->kernel))
    xcuf_run_groups(run, &job.common, arguments);
  else if (cores > 1)
    work_together(&job, cores);
  else
    work(&job, 0, 1);
  xcuf_count_launch(-1);
}
