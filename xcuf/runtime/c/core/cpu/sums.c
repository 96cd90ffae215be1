/* Holds back atomic additions that a kernel never reads, in a table of each core's own, and makes
   them when the launch ends. Cores then neither lock nor fight over the lines of a histogram. A
   line stays in its table for as long as every launch that holds sums adds to it. A minimum
   or a maximum of integers counts as a sum. */
#define _GNU_SOURCE
#include "cpu.h"
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* After this many evictions in a row that saved nothing, most additions pass the table by. */
enum { LINE = XCUF_SUM_LINE_BYTES, PATIENCE = 64, WORDS = XCUF_SUM_LINES / 64 };

struct table {
  struct xcuf_sums sums;
  uint64_t used[WORDS]; /* a bit for each line */
  uint32_t wasted;
};

union number {
  int32_t i32;
  int64_t i64;
  float f32;
  double f64;
};

/* Each kind, with its field, what `a` and `b` give, and the value that changes nothing. A negative
   zero does not even change a sign. */
#define KINDS(X)                                                                                   \
  X(ADD_I32, i32, (int32_t)((uint32_t)a + (uint32_t)b), 0)                                         \
  X(ADD_I64, i64, (int64_t)((uint64_t)a + (uint64_t)b), 0)                                         \
  X(ADD_F32, f32, a + b, -0.0f)                                                                    \
  X(ADD_F64, f64, a + b, -0.0)                                                                     \
  X(MIN_I32, i32, MIN(a, b), INT32_MAX)                                                            \
  X(MIN_I64, i64, MIN(a, b), INT64_MAX)                                                            \
  X(MAX_I32, i32, MAX(a, b), INT32_MIN)                                                            \
  X(MAX_I64, i64, MAX(a, b), INT64_MIN)

/* `settle` returns the number of elements that had something to add. One that has not may be
   another's, so a spare place is written in its stead. */
#define DEFINE(name, field, result, nothing)                                                       \
  typedef __typeof__((union number){0}.field) type_##name;                                         \
  static void add_##name(void *address, const void *amount) {                                      \
    type_##name a, b = *(const type_##name *)amount, *place = address, sum;                        \
    __atomic_load(place, &a, __ATOMIC_RELAXED);                                                    \
    do                                                                                             \
      sum = result;                                                                                \
    while (memcmp(&a, &sum, sizeof a) &&                                                           \
           !__atomic_compare_exchange(place, &a, &sum, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)); \
  }                                                                                                \
  static void empty_##name(void *line) {                                                           \
    for (size_t n = 0; n < LINE / sizeof(type_##name); n++)                                        \
      ((type_##name *)line)[n] = nothing;                                                          \
  }                                                                                                \
  static int settle_##name(void *target, const void *line, bool is_alone) {                        \
    type_##name spare[LINE / sizeof(type_##name)] = {0}, *places[] = {spare, target};              \
    const type_##name *held = line, zero = nothing;                                                \
    int added = 0;                                                                                 \
    _Pragma("GCC unroll 16") for (size_t n = 0; n < LINE / sizeof zero; n++) {                     \
      bool is_due = memcmp(&held[n], &zero, sizeof zero);                                          \
      added += is_due;                                                                             \
      if (is_alone) {                                                                              \
        type_##name a = places[is_due][n], b = held[n];                                            \
        places[is_due][n] = result;                                                                \
      } else if (is_due) {                                                                         \
        add_##name(&places[1][n], &held[n]);                                                       \
      }                                                                                            \
    }                                                                                              \
    return added;                                                                                  \
  }
KINDS(DEFINE)

#define ROW(name, ...)                                                                             \
  [XCUF_SUM_##name] = {sizeof(type_##name), add_##name, empty_##name, settle_##name},
static const struct kind {
  size_t size;
  void (*add)(void *address, const void *amount), (*empty)(void *line);
  int (*settle)(void *target, const void *line, bool is_alone);
} kinds[] = {KINDS(ROW)};

static _Thread_local struct table *own;
static pthread_key_t owner;
/* Launches in progress, and cores that add without atomics because theirs is the only one. */
static atomic_int launches, unguarded;

static char *line_of(size_t slot) { return (char *)own->sums.lines + slot * LINE; }
static void *target_of(size_t slot) {
  return (void *)(uintptr_t)(own->sums.keys[slot] % ((int64_t)1 << XCUF_SUM_KIND_SHIFT));
}

static const struct kind *kind_of(size_t slot) {
  return &kinds[own->sums.keys[slot] >> XCUF_SUM_KIND_SHIFT];
}

/* Returns the number of elements that had something to add. */
static int settle(size_t slot, bool is_alone) {
  return kind_of(slot)->settle(target_of(slot), line_of(slot), is_alone);
}

static void make_key(void) { pthread_key_create(&owner, free); }

struct xcuf_sums *xcuf_held_sums(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (!own) {
    pthread_once(&once, make_key);
    char *block = xcuf_calloc(sizeof *own + LINE);
    pthread_setspecific(owner, block);
    own = (struct table *)(block + -(uintptr_t)block % LINE);
  }
  return &own->sums;
}

void xcuf_hold_sum(void *address, int32_t number, int64_t bits) {
  const struct kind *kind = &kinds[number];
  size_t slot = (uintptr_t)address / LINE % XCUF_SUM_LINES, offset = (uintptr_t)address % LINE;
  int32_t word = (int32_t)bits;
  union number amount;
  kind->size == sizeof word ? memcpy(&amount, &word, 4) : memcpy(&amount, &bits, 8);
  if (offset & (kind->size - 1) || (own->wasted > PATIENCE && ++own->wasted % PATIENCE)) {
    kind->add(address, &amount);
    return;
  }
  int saved = own->sums.keys[slot] ? settle(slot, false) : 0;
  own->wasted = saved > 1 ? 0 : own->wasted + saved;
  own->used[slot / 64] |= (uint64_t)1 << slot % 64;
  own->sums.keys[slot] = (int64_t)((uintptr_t)address - offset) | (int64_t)number
                                                                      << XCUF_SUM_KIND_SHIFT;
  kind->empty(line_of(slot));
  char *place = line_of(slot) + offset;
  kind->size == sizeof word ? memcpy(place, &amount, 4) : memcpy(place, &amount, 8);
}

static void settle_word(size_t word, bool is_alone) {
  static atomic_bool is_busy[WORDS];
  while (atomic_exchange_explicit(&is_busy[word], true, memory_order_acquire))
    sched_yield();
  for (uint64_t left = own->used[word]; left; left &= left - 1)
    __builtin_prefetch(target_of(64 * word + (size_t)__builtin_ctzll(left)), 1);
  for (uint64_t left = own->used[word]; left; left &= left - 1) {
    size_t slot = 64 * word + (size_t)__builtin_ctzll(left);
    if (settle(slot, is_alone)) {
      kind_of(slot)->empty(line_of(slot));
    } else {
      own->sums.keys[slot] = 0;
      own->used[word] &= ~(left & -left);
    }
  }
  atomic_store_explicit(&is_busy[word], false, memory_order_release);
}

void xcuf_settle_sums(int core, int cores, bool is_last) {
  if (!own)
    return;
  size_t words[WORDS], count = 0;
  for (size_t word = 0; word < WORDS; word++)
    if (own->used[word])
      words[count++] = word;
  unguarded++;
  bool is_alone = is_last && launches == 1;
  unguarded -= !is_alone;
  for (size_t n = 0; n < count; n++)
    settle_word(words[(n + count * (size_t)core / (size_t)cores) % count], is_alone);
  unguarded -= is_alone;
  own->wasted = 0;
}

void xcuf_count_launch(int change) {
  launches += change;
  while (change > 0 && unguarded)
    sched_yield();
}
