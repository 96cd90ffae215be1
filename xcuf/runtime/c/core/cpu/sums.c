/* Holds back atomic additions that a kernel never reads, in a table of each core's own, and makes
   them when the launch ends. Cores then neither lock nor fight over the lines of a histogram. A
   line stays in its table for as long as every launch that holds sums adds to it. */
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
  uint32_t i32;
  uint64_t i64;
  float f32;
  double f64;
};

static _Thread_local struct table *own;
static pthread_key_t owner;
/* Launches in progress, and cores that add without atomics because theirs is the only one. */
static atomic_int launches, unguarded;

static size_t size_of(int kind) { return kind == XCUF_SUM_I32 || kind == XCUF_SUM_F32 ? 4 : 8; }

/* Adding a negative zero changes nothing, not even a sign. */
static union number nothing(int kind) {
  return kind == XCUF_SUM_F32   ? (union number){.f32 = -0.0f}
         : kind == XCUF_SUM_F64 ? (union number){.f64 = -0.0}
                                : (union number){.i64 = 0};
}

#define ADD(type, value) _Pragma("omp atomic") * (type *)address += value
static void add_now(void *address, int kind, union number value) {
  if (kind == XCUF_SUM_I32) {
    ADD(uint32_t, value.i32);
  } else if (kind == XCUF_SUM_I64) {
    ADD(uint64_t, value.i64);
  } else if (kind == XCUF_SUM_F32) {
    ADD(float, value.f32);
  } else {
    ADD(double, value.f64);
  }
}

static void empty(struct xcuf_sums *sums, size_t slot, int kind) {
  uint64_t zeros = size_of(kind) == 4 ? nothing(kind).i32 * 0x100000001u : nothing(kind).i64;
  for (size_t at = 0; at < LINE / sizeof zeros; at++)
    memcpy(&sums->lines[slot * LINE / sizeof zeros + at], &zeros, sizeof zeros);
}

/* An element with nothing to add may be another's, so a spare place is written in its stead. */
#define SETTLE(type, field, bits)                                                                  \
  for (size_t at = 0; at < LINE; at += sizeof(type)) {                                             \
    union number value;                                                                            \
    memcpy(&value, held + at, sizeof(type));                                                       \
    bool is_due = value.bits != zero.bits;                                                         \
    if (is_alone)                                                                                  \
      *(type *)(places[is_due] + at) += value.field;                                               \
    else if (is_due)                                                                               \
      add_now(places[1] + at, kind, value);                                                        \
    added += is_due;                                                                               \
  }

/* Returns the number of elements that had something to add. */
static int settle(struct xcuf_sums *sums, size_t slot, bool is_alone) {
  int kind = (int)(sums->keys[slot] % LINE), added = 0;
  union number zero = nothing(kind), spare[LINE / sizeof zero] = {0};
  char *places[] = {(char *)spare, (char *)(uintptr_t)(sums->keys[slot] - kind)};
  const char *held = (char *)sums->lines + slot * LINE;
  if (kind == XCUF_SUM_I32)
    SETTLE(uint32_t, i32, i32)
  else if (kind == XCUF_SUM_I64)
    SETTLE(uint64_t, i64, i64)
  else if (kind == XCUF_SUM_F32)
    SETTLE(float, f32, i32)
  else
    SETTLE(double, f64, i64)
  return added;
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

void xcuf_hold_sum(struct xcuf_sums *sums, void *address, int32_t kind, int64_t bits) {
  struct table *table = (struct table *)sums;
  size_t slot = (uintptr_t)address / LINE % XCUF_SUM_LINES, offset = (uintptr_t)address % LINE;
  union number value;
  if (size_of(kind) == 4)
    value.i32 = (uint32_t)bits;
  else
    value.i64 = (uint64_t)bits;
  if (offset % size_of(kind) || (table->wasted > PATIENCE && ++table->wasted % PATIENCE)) {
    add_now(address, kind, value);
    return;
  }
  int saved = sums->keys[slot] ? settle(sums, slot, false) : 0;
  table->wasted = saved > 1 ? 0 : table->wasted + saved;
  table->used[slot / 64] |= (uint64_t)1 << slot % 64;
  sums->keys[slot] = (int64_t)((uintptr_t)address - offset) + kind;
  empty(sums, slot, kind);
  char *place = (char *)sums->lines + slot * LINE + offset;
  size_of(kind) == 4 ? memcpy(place, &value, 4) : memcpy(place, &value, 8);
}

static void settle_word(size_t word, bool is_alone) {
  static atomic_bool is_busy[WORDS];
  while (atomic_exchange_explicit(&is_busy[word], true, memory_order_acquire))
    sched_yield();
  for (uint64_t left = own->used[word]; left; left &= left - 1)
    __builtin_prefetch((void *)(uintptr_t)own->sums.keys[64 * word + __builtin_ctzll(left)], 1);
  for (uint64_t left = own->used[word]; left; left &= left - 1) {
    size_t slot = 64 * word + (size_t)__builtin_ctzll(left);
    if (settle(&own->sums, slot, is_alone)) {
      empty(&own->sums, slot, (int)(own->sums.keys[slot] % LINE));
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
