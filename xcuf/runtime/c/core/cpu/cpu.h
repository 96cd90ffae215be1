/* What the files of the two CPU devices share. */
#ifndef XCUF_CPU_H
#define XCUF_CPU_H

#include "../../core.h"

/* launch.c */

void xcuf_cpu_load_kernel(struct site, struct device *, struct kernel *, void *module);
void xcuf_cpu_choose_shape(struct run *);
int xcuf_cpu_launch(const struct run *);

/* gangs.c */

/* Runs every gang of a launch, with these arguments. */
void xcuf_run_gangs(const struct run *, const uint64_t *arguments);

/* groups.c */

/* The same for blocks that wait for each other. Each starts as a copy of `common`. */
void xcuf_run_groups(const struct run *, const struct xcuf_gang *common, const uint64_t *arguments);
/* The running block waits for its cluster or its grid. */
void xcuf_meet_blocks(int32_t kind);

/* allocation.c */

int xcuf_cpu_allocate(void **address, size_t bytes);
int xcuf_cpu_release(void *address);

/* copies.c */

int xcuf_cpu_copy(void *to, const void *from, size_t bytes, void *stream);
int xcuf_cpu_copy_rows(const struct cu_copy_2d *, void *stream);
int xcuf_cpu_set_bytes(void *to, unsigned char value, size_t bytes, void *stream);

/* sums.c */

/* Makes the additions that this thread has held back. Each core starts at another place. With
   `is_last`, all gangs have ended and no host code shares the atomics, so most need no lock. */
void xcuf_settle_sums(int core, int cores, bool is_last);
/* With 1 before a launch, and -1 after it. */
void xcuf_count_launch(int change);

/* faults.c */

/* Says which launch this thread works for, or with null that it has stopped. */
void xcuf_watch_for_faults(const struct run *);

#endif
