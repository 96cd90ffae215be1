/* Runs CUDA blocks that wait for each other. Each has a stack of its own, and gives way at a
   barrier of its cluster or its grid. The blocks of a cluster take turns on one core. */
#define _GNU_SOURCE
#include "cpu.h"
#include <omp.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

/* A block's memory is a guard page, its stack, this record, then static and dynamic shared data. */
struct fibre {
  struct xcuf_gang gang;
  int32_t at; /* a kind of meeting, or XCUF_THREAD_DONE */
  const struct group *group;
  ucontext_t context, *core;
};

struct group {
  const struct run *run;
  const struct xcuf_gang *common;
  const uint64_t *arguments;
  int64_t cluster_blocks, clusters;
};

enum {
  DYNAMIC_START = XCUF_BLOCK_STRIDE - (256 << 10),
  STACK_END = (DYNAMIC_START - XCUF_STATIC_SHARED - sizeof(struct fibre)) / 64 * 64
};

static _Thread_local struct fibre *running;

static struct fibre *fibre_at(char *memory, int64_t number) {
  return (struct fibre *)(memory + number * XCUF_BLOCK_STRIDE + STACK_END);
}

/* Only the pages that are touched exist. */
static char *map_blocks(const struct run *run, int64_t count) {
  char *memory = mmap(NULL, (size_t)count * XCUF_BLOCK_STRIDE, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (memory == MAP_FAILED)
    xcuf_fail(run->site, "out of memory for the stacks of %lld blocks", (long long)count);
  for (int64_t n = 0; n < count; n++)
    mprotect(memory + n * XCUF_BLOCK_STRIDE, (size_t)getpagesize(), PROT_NONE);
  return memory;
}

static void run_block(void) {
  struct fibre *self = running;
  self->group->run->kernel->info.run_gang(self->group->arguments, &self->gang);
  self->at = XCUF_THREAD_DONE;
}

static void announce(const struct group *group, const struct xcuf_gang *gang) {
  if (group->run->device->kind->note_turn)
    group->run->device->kind->note_turn(gang);
}

static void settle_own_sums(const struct group *group) {
  if (group->run->kernel->info.flags & XCUF_KERNEL_HOLDS_SUMS)
    xcuf_settle_sums(0, 1, false);
}

void xcuf_meet_blocks(int32_t kind) {
  struct fibre *self = running;
  if (!self)
    return;
  settle_own_sums(self->group);
  self->at = kind;
  swapcontext(&self->context, self->core);
  announce(self->group, &self->gang);
}

static void start_block(const struct group *group, struct fibre *fibre, int64_t cluster,
                        int64_t rank, ucontext_t *core) {
  char *memory = (char *)fibre - STACK_END;
  *fibre = (struct fibre){*group->common, XCUF_MEETING_GRID, group, .core = core};
  fibre->gang.shared = memory + DYNAMIC_START;
  for (int i = 0; i < 3; i++) {
    int64_t size = xcuf_cluster_side(group->run->kernel, i), across = group->run->grid[i] / size;
    fibre->gang.index[i] = (int32_t)(cluster % across * size + rank % size);
    cluster /= across, rank /= size;
  }
  getcontext(&fibre->context);
  fibre->context.uc_stack = (stack_t){.ss_sp = memory, .ss_size = STACK_END};
  fibre->context.uc_link = core;
  makecontext(&fibre->context, run_block, 0);
}

static void start_cluster(const struct group *group, char *memory, int64_t cluster,
                          ucontext_t *core) {
  for (int64_t rank = 0; rank < group->cluster_blocks; rank++)
    start_block(group, fibre_at(memory, rank), cluster, rank, core);
}

/* Runs a cluster for as long as it can go alone. Returns how many blocks then wait for the grid. */
static int64_t advance(const struct group *group, char *memory) {
  for (;; announce(group, NULL)) {
    int64_t at_cluster = 0, at_grid = 0;
    for (int64_t rank = 0; rank < group->cluster_blocks; rank++) {
      struct fibre *fibre = running = fibre_at(memory, rank);
      if (fibre->at != XCUF_THREAD_DONE)
        swapcontext(fibre->core, &fibre->context);
      at_cluster += fibre->at == XCUF_MEETING_CLUSTER, at_grid += fibre->at == XCUF_MEETING_GRID;
    }
    running = NULL;
    settle_own_sums(group);
    if (!at_cluster)
      return at_grid;
    if (at_grid)
      xcuf_fail(group->run->site, "divergent barrier: some blocks of a cluster wait for it, and "
                                  "others for the grid");
  }
}

/* One cluster after another, in the same memory. */
static void run_clusters(const struct group *group, int64_t first, int64_t count) {
  ucontext_t core;
  char *memory = map_blocks(group->run, group->cluster_blocks);
  for (int64_t n = first; n < first + count; n++) {
    start_cluster(group, memory, n, &core);
    advance(group, memory);
  }
  munmap(memory, (size_t)group->cluster_blocks * XCUF_BLOCK_STRIDE);
}

/* All at once. `arrivals` counts on through all of the grid's barriers. */
static void run_grid(const struct group *group, int64_t first, int64_t count,
                     _Atomic int64_t *arrivals) {
  ucontext_t core;
  int64_t cluster_bytes = group->cluster_blocks * XCUF_BLOCK_STRIDE;
  char *memory = map_blocks(group->run, count * group->cluster_blocks);
  for (int64_t n = 0; n < count; n++)
    start_cluster(group, memory + n * cluster_bytes, first + n, &core);
  for (int64_t before = 0, blocks = xcuf_volume(group->run->grid);; before += blocks) {
    int64_t own = 0;
    for (int64_t n = 0; n < count; n++)
      own += advance(group, memory + n * cluster_bytes);
    *arrivals += own;
#pragma omp barrier
    int64_t waiting = *arrivals - before;
    if (!waiting)
      break;
    if (waiting < blocks && !first)
      xcuf_fail(group->run->site, "divergent barrier: %lld of %lld blocks wait for the grid",
                (long long)waiting, (long long)blocks);
#pragma omp barrier
    announce(group, NULL);
  }
  munmap(memory, (size_t)(count * cluster_bytes));
}

void xcuf_run_groups(const struct run *run, const struct xcuf_gang *common,
                     const uint64_t *arguments) {
  int64_t size = xcuf_cluster_blocks(run->kernel);
  struct group group = {run, common, arguments, size, xcuf_volume(run->grid) / size};
  _Atomic int64_t arrivals = 0;
#pragma omp parallel num_threads((int)MIN(omp_get_max_threads(), group.clusters))
  {
    int64_t core = omp_get_thread_num(), cores = omp_get_num_threads();
    int64_t first = group.clusters * core / cores, end = group.clusters * (core + 1) / cores;
    xcuf_watch_for_faults(run);
    if (run->kernel->info.flags & XCUF_KERNEL_COOPERATIVE)
      run_grid(&group, first, end - first, &arrivals);
    else
      run_clusters(&group, first, end - first);
    xcuf_watch_for_faults(NULL);
  }
}
