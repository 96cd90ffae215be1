/* The table of the watched device: that of a CPU device, with its memory, copies and launches. */
#define _GNU_SOURCE
#include "watch.h"
#include <omp.h>

pthread_mutex_t xcuf_watch_lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
_Thread_local const struct run *xcuf_watched_run;

static struct device_kind plain;
static _Thread_local struct site announced_site;
static _Thread_local const char *announced_name;

bool xcuf_is_in_watched_kernel(void) { return xcuf_watched_run; }

static void announce(struct site site, const char *name) {
  announced_site = site, announced_name = name;
}

static struct place *enter(void) {
  pthread_mutex_lock(&xcuf_watch_lock);
  return xcuf_place_at(announced_site, announced_name);
}

static int leave(int status) {
  pthread_mutex_unlock(&xcuf_watch_lock);
  return status;
}

static int allocate_as(void **address, size_t bytes, enum block_kind kind) {
  struct place *place = enter();
  struct block *block = xcuf_new_block(bytes, xcuf_watched_run ? OF_LAUNCH : kind, place);
  if (!block)
    return leave(CUDA_OUT_OF_MEMORY);
  if (&xcuf_watches_unset && block->kind == ON_DEVICE)
    xcuf_poison(block->start, bytes);
  xcuf_host_is_involved |= kind == ON_BOTH;
  *address = block->start;
  return leave(CUDA_SUCCESS);
}

static int allocate(void **address, size_t bytes) { return allocate_as(address, bytes, ON_DEVICE); }

static int allocate_pinned(void **address, size_t bytes) {
  return allocate_as(address, bytes, ON_BOTH);
}

static int allocate_managed(void **address, size_t bytes, unsigned flags) {
  (void)flags;
  return allocate_pinned(address, bytes);
}

static int release(void *address) {
  struct place *place = enter();
  struct block *block = xcuf_block_at(address);
  if (!block || block->start != address || block->kind == FREED)
    return leave(CUDA_INVALID_VALUE);
  xcuf_free_block(block, place);
  return leave(CUDA_SUCCESS);
}

static void note_mapping(char *address, char *host, size_t bytes) {
  struct place *place = enter();
  struct block *block = xcuf_block_at(address);
  if (block && block->kind == ON_DEVICE && block->start == address && block->bytes == bytes) {
    block->origin = place;
    xcuf_set_twin(block, host);
  }
  leave(CUDA_SUCCESS);
}

/* Returns whether the other side is this one's host data. While there is one stream, a copy can
   race only with the host. */
static bool watch_side(struct place *place, const void *address, const void *other, size_t bytes,
                       int how) {
  struct block *block = xcuf_block_at(address);
  if (!block || block->kind > ON_BOTH || !xcuf_holds(block, address, bytes))
    return false;
  struct access access = {place, (char *)address, bytes, how, .value = xcuf_clock};
  if (&xcuf_watches_races && (xcuf_has_streams() || block->kind == ON_BOTH))
    xcuf_check_race(block, &access);
  return xcuf_note_copy(block, access.address, other, bytes, how == XCUF_WATCH_WRITE);
}

/* For rows that have just been copied, or with no source filled. */
static int watch_rows(const struct cu_copy_2d *rows, void *stream, int status) {
  struct place *place = enter();
  bool comes_home = false;
  xcuf_start_actor(xcuf_start_work(stream), NULL);
  for (size_t i = 0; i < rows->height; i++) {
    const char *to = (const char *)rows->to.device + i * rows->to.pitch;
    const char *from = rows->from.device ? (char *)rows->from.device + i * rows->from.pitch : NULL;
    comes_home |= watch_side(place, from, to, rows->width, XCUF_WATCH_READ);
    watch_side(place, to, from, rows->width, XCUF_WATCH_WRITE);
  }
  if (comes_home && stream)
    xcuf_expect_rows((char *)rows->to.device, rows->width, rows->to.pitch, rows->height, place);
  xcuf_end_work(xcuf_actor.queue);
  return leave(status);
}

static int watch_row(void *to, const void *from, size_t bytes, void *stream, int status) {
  struct cu_copy_2d row = {{.device = from}, {.device = to, .pitch = bytes}, bytes, bytes > 0};
  return watch_rows(&row, stream, status);
}

static int copy(void *to, const void *from, size_t bytes, void *stream) {
  return watch_row(to, from, bytes, stream, plain.copy(to, from, bytes, stream));
}

static int set_bytes(void *to, unsigned char value, size_t bytes, void *stream) {
  return watch_row(to, NULL, bytes, stream, plain.set_bytes(to, value, bytes, stream));
}

static int copy_rows(const struct cu_copy_2d *rows, void *stream) {
  return watch_rows(rows, stream, plain.copy_rows(rows, stream));
}

/* Where the number of gangs is open, a second one shows what they would do to each other. */
static void choose_shape(struct run *run) {
  plain.choose_shape(run);
  if (!run->launch->exact && run->launch->grid[0] <= 0 && xcuf_total_trips(run->launch) > 1)
    run->grid[0] = MAX(run->grid[0], 2);
}

/* Each core that takes part claims one block of dynamic shared memory. */
static struct {
  const struct run *run;
  struct block **shared;
  _Atomic int claimed;
} running;
/* The same run, but only for the thread that has launched it. */
static _Thread_local const struct run *launched;

static struct block *dynamic_shared(void) {
  static _Thread_local struct block *own;
  static _Thread_local uint64_t launch;
  if (launch != xcuf_actor.start)
    launch = xcuf_actor.start, own = running.shared ? running.shared[running.claimed++] : NULL;
  return own;
}

static void run_gang(const uint64_t *arguments, struct xcuf_gang *gang) {
  const struct kernel *kernel = (xcuf_watched_run = running.run)->kernel;
  bool is_in_order = kernel->info.flags & XCUF_KERNEL_WATCHED;
  struct xcuf_gang own = *gang;
  own.followers = 0;
  struct block *shared = dynamic_shared();
  if (shared)
    own.shared = shared->start;
  if (is_in_order)
    xcuf_start_gang(&own);
  if (is_in_order && shared && &xcuf_watches_unset)
    xcuf_poison(shared->start, shared->bytes);
  kernel->info.run_gang(arguments, &own);
  if (is_in_order)
    xcuf_drop_locals();
  xcuf_watched_run = launched;
}

static struct block *block_of_argument(const struct xcuf_launch *launch, int64_t number) {
  return xcuf_block_at((const char *)(uintptr_t)launch->arguments[number]);
}

static void note_turn(const struct xcuf_gang *gang) {
  xcuf_watched_run = gang ? running.run : launched;
  if (!(running.run->kernel->info.flags & XCUF_KERNEL_WATCHED))
    return;
  if (gang)
    xcuf_start_gang(gang);
  else
    xcuf_watch_event(XCUF_EVENT_FENCE);
}

/* A kernel that was built without checks may have written whatever it was given. */
static void doubt_arguments(const struct xcuf_launch *launch) {
  for (int64_t i = 0; i < launch->argument_count; i++) {
    struct block *block = block_of_argument(launch, i);
    if (block)
      xcuf_doubt_block(block);
  }
}

/* What a kernel is given twice, it may read under one name and write under the other. */
static void find_aliases(const struct xcuf_launch *launch) {
  struct block *seen[launch->argument_count + 1];
  int count = 0;
  for (int64_t i = 0; i < launch->argument_count; i++) {
    struct block *block = seen[count] = block_of_argument(launch, i);
    for (int other = 0; block && other < count; other++)
      if (seen[other] == block)
        block->use = (struct use){.launch = xcuf_actor.start};
    count += block != NULL;
  }
}

static int launch(const struct run *run) {
  announce(run->site, NULL);
  struct place *place = enter();
  struct kernel kernel = *run->kernel;
  struct run watched = *run;
  kernel.info.run_gang = run_gang, watched.kernel = &kernel;
  bool is_in_order = kernel.info.flags & XCUF_KERNEL_WATCHED;
  int cores = omp_get_max_threads(), used = is_in_order ? 1 : cores;
  bool takes_turns = xcuf_has_groups(&kernel) && xcuf_volume(run->grid) > 1;
  int shared_count =
      run->launch->exact && !takes_turns ? (int)MIN(used, xcuf_volume(run->grid)) : 0;
  size_t shared_bytes = (size_t)(run->launch->shared_bytes + xcuf_shared_padding(&kernel));
  struct block *shared[shared_count + 1];
  for (int i = 0; i < shared_count; i++)
    shared[i] = xcuf_new_block(shared_bytes, OF_BLOCK, place);
  running.run = run, running.shared = shared_count ? shared : NULL, running.claimed = 0;
  xcuf_start_actor(xcuf_start_work(xcuf_stream(run->queue)), run);
  if (is_in_order)
    find_aliases(run->launch), omp_set_num_threads(1);
  xcuf_watched_run = launched = run;
  int status = plain.launch(&watched);
  xcuf_watched_run = launched = NULL;
  if (is_in_order)
    omp_set_num_threads(cores);
  else if (xcuf_watches_values())
    doubt_arguments(run->launch);
  xcuf_end_work(xcuf_actor.queue);
  for (int i = 0; i < shared_count; i++)
    if (shared[i])
      xcuf_free_block(shared[i], place);
  return leave(status);
}

const struct device_kind *xcuf_watched_kind(const struct device_kind *cpu) {
  static struct device_kind kind;
  kind = plain = *cpu;
  xcuf_watch_queues(&kind);
  kind.announce = announce;
  kind.note_mapping = note_mapping;
  kind.note_turn = note_turn;
  kind.allocate = allocate;
  kind.allocate_pinned = allocate_pinned;
  kind.allocate_managed = allocate_managed;
  kind.release = kind.release_pinned = release;
  kind.copy = copy;
  kind.copy_rows = copy_rows;
  kind.set_bytes = set_bytes;
  kind.choose_shape = choose_shape;
  kind.launch = launch;
  xcuf_note_shared_memory(); /* so that no wait is put off */
  return &kind;
}
