/* What the core offers to the three models: devices, memory, queues and registered code. */
#ifndef XCUF_CORE_H
#define XCUF_CORE_H

#include "core/kinds.h"
#include "core/ranges.h"
#include "text.h"
#include <pthread.h>

enum { MAX_RANK = 15, MAX_DEVICES = 65, POOL_BLOCKS = 64 };

#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

/* messages.c */

/* A file and a line; or an ident's text, with line -1; or the name of a routine, with line 0. */
struct site {
  const char *text;
  int line;
};
#define CALLED(name) ((struct site){name, 0})
#define HERE CALLED(__func__)
#define NOWHERE CALLED(NULL)

struct site xcuf_site(const struct xcuf_ident *);
__attribute__((format(printf, 2, 3))) _Noreturn void xcuf_fail(struct site, const char *, ...);
__attribute__((format(printf, 2, 3))) void xcuf_report(struct site, const char *, ...);
/* The start of a message about the site, such as "a.f90:3: ". */
enum { PLACE_BYTES = 4200 };
const char *xcuf_place(struct site, char buffer[static PLACE_BYTES]);
/* Names the other lines of a fused kernel that has faulted. */
void xcuf_note_fused(struct site);

/* libomp.c */

void xcuf_remove_libomp_file(void);

/* version.c */

__attribute__((visibility("hidden"))) void xcuf_compare_versions(void);
/* No shared library can supply this. So whatever holds a part of the runtime holds messages.c, by
   which a copy is known, and the comparison. */
__attribute__((visibility("hidden"))) extern void (*const xcuf_anchor)(void);
__attribute__((used)) static const void *const ANCHORED = &xcuf_anchor;

/* statuses.c */

/* Ends the program if a call has failed. */
void xcuf_check(struct site, const struct device_kind *, const char *call, int status);
const char *xcuf_error_name(int status);
const char *xcuf_error_text(int status);
/* Keeps a failure as the thread's last error, and returns the status. */
int xcuf_set_last_error(int status);
int xcuf_get_last_error(bool clear);
/* A last error that ends the program at its exit, unless the program asks for it. */
void xcuf_refuse_launch(struct site, int status);

/* settings.c */

struct setting {
  char name[64], word[64];
};

/* Whether the variable has a value. Blanks around it do not count. */
bool xcuf_read_setting(const char *name, struct setting *);
/* The same, for the name after any of the prefixes that nvfortran has had. */
bool xcuf_read_nvidia_setting(const char *name, struct setting *);

/* ranks.c */

/* This process's rank, or -1 if no launcher has started it. */
extern int xcuf_rank;
extern int xcuf_ranks_here; /* on this machine */
/* Such as "rank 2: ", or else empty. */
extern char xcuf_rank_label[];
/* Comes after a fatal error, unless it is null. */
extern void (*xcuf_end_other_ranks)(void);

/* arguments.c */

/* flang's description of a derived type, or null. */
const void *xcuf_type_of(const struct xcuf_descriptor *);
/* Whether this is a scalar c_ptr or c_devptr. */
bool xcuf_is_c_pointer(const struct xcuf_descriptor *);
/* What a C pointer holds, or else where the data starts. */
char *xcuf_address_in(const struct xcuf_descriptor *);
/* An element, counted from 0, of a vector of integers of any kind; or a scalar's value. */
int64_t xcuf_integer_at(const struct xcuf_descriptor *, int64_t index);
/* Sets an integer of any kind, and passes on the status. */
int xcuf_give_integer(const struct xcuf_descriptor *, int64_t value, int status);

/* devices.c */

struct pooled {
  char *address;
  size_t bytes;
  int64_t order; /* of the queue whose work may still use the block */
};

struct device {
  const struct device_kind *kind;
  int index; /* among all devices; the host is the last */
  char name[128];
  _Atomic bool started;
  _Atomic unsigned loaded; /* the registry's generation that is on the device */
  pthread_mutex_t lock;    /* recursive; guards the rest */
  void *context;
  bool lost;       /* while a context with a fault is being given up */
  unsigned resets; /* so far */
  int resident_threads;
  size_t first_limits[CU_LIMITS];
  size_t heap_bytes; /* for the kernels that call malloc */
  struct range *present, *attachments, *associations;
  bool reassociated; /* whether device code has ever given a present pointer another target */
  struct pooled pool[POOL_BLOCKS];
  int pool_count;
  struct scratch *scratch;
  struct packer *packer;
  struct named_queue *queues;
  struct site last_launch;
  unsigned char *progress; /* pinned, with a byte for each host thread */
};

static inline void xcuf_announce(struct site site, const struct device *device, const char *name) {
  if (device->kind->announce)
    device->kind->announce(site, name);
}

/* Null until a GPU has started. To read it opens no driver. */
extern struct device *_Atomic xcuf_first_gpu;

/* The number of devices other than the host. */
int xcuf_device_count(void);
/* Whether a program may ask for this number. Without a GPU, each rank on the machine has a device
   of its own, and may call it by its rank there. */
bool xcuf_is_device_number(int64_t);
/* The device for a device argument. It need not have started, so it can only be described. */
struct device *xcuf_find_device(struct site, int64_t number);
/* The device, entered by this thread and with the program's code on it. */
struct device *xcuf_device(struct site, int64_t number);
/* Starts a device if need be, and makes its context this thread's current one. */
int xcuf_try_enter(struct site, struct device *);
void xcuf_enter(struct site, struct device *);
/* Ends a visit to other devices, so that a C library finds the selected one current. */
void xcuf_enter_selected(struct site);
/* The numbered devices that have started, in turn: begin with null. */
struct device *xcuf_next_started(const struct device *after);
/* Makes a device number or XCUF_DEVICE_HOST this thread's default. */
void xcuf_select_device(struct site, int64_t number);
/* The number of the default device, and whether the host has been selected in its place. */
int xcuf_selected_number(void);
bool xcuf_host_selected(void);
/* Frees the memory that the runtime keeps for later use. */
void xcuf_free_caches(struct site, struct device *);

/* reset.c */

/* Returns whether all memory of the device was lost, and so is not to be freed. */
bool xcuf_reset(struct site, struct device *);

/* profile.c */

/* A launch, or a transfer of some bytes. Its texts must last as long as the program. */
struct activity {
  struct site site;
  struct device *device;
  const char *verb, *name;
  int64_t bytes, start;
};

/* While a profile is being taken, these two wait for the device. */
struct activity xcuf_begin(struct site, struct device *, const char *verb, const char *name,
                           int64_t bytes);
void xcuf_end(const struct activity *);
bool xcuf_traces_launches(void);
bool xcuf_is_profiling(void);

/* What the program has done so far, on all devices. Times grow while `xcuf_stopwatch` is set. */
extern struct tally {
  _Atomic int64_t count, bytes, nanoseconds;
} xcuf_tallies[];
enum { TALLY_KERNEL, TALLY_UPLOAD, TALLY_DOWNLOAD, TALLY_OTHER, TALLY_MAP, TALLY_UNMAP, TALLIES };
extern _Atomic bool xcuf_stopwatch;

static inline void xcuf_tally(int which, int64_t bytes) {
  xcuf_tallies[which].count++;
  if (bytes)
    xcuf_tallies[which].bytes += bytes;
}

/* queues.c */

static inline void *xcuf_stream(int64_t queue) {
  return queue == XCUF_QUEUE_SYNC ? NULL : (void *)(intptr_t)queue;
}
/* The queue that goes by `name`, made on first use. */
int64_t xcuf_named_queue(struct site, struct device *, int64_t name);
/* From now on, the name stands for a stream of the program's own. */
void xcuf_lend_stream(struct site, struct device *, int64_t name, void *stream);
/* The stream that goes by `name`. On the CPU devices, only one that was lent is not null. */
void *xcuf_named_stream(struct site, struct device *, int64_t name);
/* The named queues in turn: start with *cursor null. */
bool xcuf_next_queue(struct device *, struct named_queue **cursor, int64_t *queue);
void xcuf_drop_queues(struct device *);
/* A number that two pieces of work share only if they run in turn. */
int64_t xcuf_queue_order(int64_t queue);
void xcuf_wait(struct site, struct device *, int64_t queue);
void xcuf_wait_all(struct site, struct device *);
/* A synchronous copy to the host, and the wait for it, in one call of the driver. */
void xcuf_download(struct site, struct device *, void *to, const void *from, size_t bytes);
bool xcuf_is_idle(struct site, struct device *, int64_t queue);
/* Holds back later work on `queue` until what is now on `other`, of any device, is done. */
void xcuf_join(struct site, struct device *, int64_t queue, struct device *owner, int64_t other);

/* waits.c */

/* The device for some work, once nothing that this thread has not waited for could be overtaken. */
struct device *xcuf_device_in_order(struct site, int64_t number, int64_t queue);
/* Comes before each synchronous launch. */
void xcuf_announce_launch(struct site, struct device *);
/* Ends synchronous work that the host cannot see: waits for it now, or later. */
void xcuf_finish(struct site, struct device *);
/* Whether an upload is such work, because the driver takes its own copy of the host's data. */
bool xcuf_may_upload_late(struct site, struct device *, const void *host);
/* Makes the wait that has been put off, if there is one. */
void xcuf_catch_up(void);
/* All synchronous work of this thread on the device is done. */
void xcuf_note_idle(struct device *);
/* The program has managed or pinned memory, in which it can see any work end. */
void xcuf_note_shared_memory(void);
/* A map may give device code the host's own data. */
void xcuf_note_managed_pool(void);
/* The launch that has faulted, if this thread has put off its wait for it. */
struct site xcuf_faulty_launch(void);

/* memory.c */

/* Numbered as for _FortranACUFMemAlloc. */
enum memory_kind { MEMORY_DEVICE, MEMORY_MANAGED, MEMORY_UNIFIED, MEMORY_PINNED };

/* How many there have been. */
extern _Atomic uint64_t xcuf_allocations;

/* Null if the memory is exhausted. */
void *xcuf_try_allocate(struct site, struct device *, size_t bytes, enum memory_kind);
void *xcuf_allocate(struct site, struct device *, size_t bytes, enum memory_kind, const char *what);
_Noreturn void xcuf_out_of_memory(struct site, struct device *, size_t bytes, const char *what);
void xcuf_free(struct site, struct device *, void *address, enum memory_kind);
/* Device memory through a cache, in the order of `queue`. */
void *xcuf_borrow(struct site, struct device *, size_t bytes, int64_t queue, const char *what);
void xcuf_give_back(struct site, struct device *, void *address, size_t bytes, int64_t queue);
void xcuf_empty_pool(struct site, struct device *);
void xcuf_measure_memory(struct site, struct device *, size_t *unused, size_t *total);
/* CUDA's type of the memory, or 0 if it is pageable. `number` gets the number of its device. */
int xcuf_memory_type(struct site, struct device *current, const void *address, int *number);
/* The device that holds memory which the host cannot simply use, or else null. */
struct device *xcuf_holder(struct site, struct device *current, const void *address);

/* managed.c */

/* Pooled memory that the host and all devices can use. Null if it is exhausted. */
void *xcuf_take_managed(struct device *, size_t bytes);
/* The room in a piece of that memory, or 0 for any other address. */
size_t xcuf_managed_bytes(const void *address);
/* Returns whether the piece was the pool's. */
bool xcuf_return_managed(void *address);
/* Whether devices use this memory of the host's where it is. */
bool xcuf_is_shared(const void *address);
/* Work on the queue is about to use the address, if it is one. */
void xcuf_expect_use(struct device *, const void *address, int64_t queue);

/* unified.c, which only a program with `-gpu=mem:unified` links */

extern const char xcuf_unified_memory __attribute__((weak));
void xcuf_require_unified_memory(struct site, struct device *) __attribute__((weak));

/* copies.c. These only put work on the queue: a synchronous caller waits afterwards. */

/* Elements in memory, first dimension fastest. Dimensions past the rank hold no value. */
struct view {
  char *first;
  int64_t element_bytes;
  int rank;
  int64_t count[MAX_RANK], stride[MAX_RANK];
};

void xcuf_describe(struct view *, const struct xcuf_descriptor *);
struct view xcuf_view_of(const struct xcuf_descriptor *);
int64_t xcuf_view_elements(const struct view *);
/* The length of the smallest range that holds the view; `start` gets its address. */
size_t xcuf_view_span(const struct view *, char **start);
/* A view of the same shape, without gaps. */
struct view xcuf_packed_view(const struct view *, char *first);
size_t xcuf_descriptor_bytes(const struct xcuf_descriptor *);
void xcuf_copy(struct site, struct device *, void *to, const void *from, size_t, int64_t queue);
void xcuf_copy_view(struct site, struct device *, const struct view *to, const struct view *from,
                    int64_t queue);
/* The same, between two places that have one layout. */
void xcuf_copy_alike(struct site, struct device *, const struct view *layout, char *to, char *from,
                     int64_t queue);
void xcuf_set_bytes(struct site, struct device *, void *to, int value, size_t, int64_t queue);
void xcuf_fill_view(struct site, struct device *, struct view to, const void *value, int64_t queue);

/* addresses.c */

/* The device address of host data, or null unless all of it is present. */
char *xcuf_device_address(struct device *, const char *host, size_t bytes);
/* These two map and unmap memory that the program owns. They return what is wrong, or null. */
const char *xcuf_lend(struct site, struct device *, char *host, size_t bytes, char *address);
const char *xcuf_take_back(struct site, struct device *, const char *host);

/* registry.c */

struct module;

struct kernel {
  const void *key;
  struct module *module;
  struct xcuf_kernel_info info;
  struct loaded_kernel {
    unsigned until_reset; /* the number of the device's reset that will end it */
    struct function {
      void *handle;
      int max_threads;
    } general, fitted;
    int shared_allowed, shared_padding; /* the most that a launch may ask for, and what it adds */
    _Atomic bool
        brief; /* on the CPU, whether its last launch was too short to be worth balancing */
  } on[MAX_DEVICES];
};

/* The kernel, loaded on the device. */
struct kernel *xcuf_find_kernel(struct site, struct device *, const void *key);
/* Whether the address is in a registered variable. */
bool xcuf_is_declared(const char *host);
bool xcuf_lacks_gpu_code(void);

/* loading.c */

/* Puts registered modules and variables on the device. */
void xcuf_load_modules(struct site, struct device *);
/* The caller holds the device's lock, and has emptied its present table. */
void xcuf_unload_modules(struct site, struct device *);
/* Brings the module's variables up to date for a launch, and returns their addresses. */
char **xcuf_prepare_variables(struct site, struct device *, struct module *, int64_t queue);
/* Whether a device uses the host's memory. In a program that asks, the cpu device does. */
bool xcuf_shares_memory(struct site, int64_t number);
/* XCUF_TEAM_LIMITS, if the kernel's module has that variable. */
void xcuf_read_team_limits(struct site, struct device *, const void *kernel, int32_t limits[2]);
/* Makes XCUF_DEVICE_NUMBERS say that the host is the only device. */
void xcuf_number_host_alone(void);

/* launch.c */

/* One launch, on its way to a device. */
struct run {
  struct site site;
  struct device *device;
  int64_t queue;
  struct kernel *kernel;
  const struct xcuf_launch *launch;
  char **variables;
  int64_t grid[3], block[3]; /* first as asked for, then as chosen */
  bool is_fitted;            /* whether the kernel's second version runs */
  int64_t pool_bytes;        /* for each block */
  bool pool_is_shared;       /* or else it follows the scratch memory */
};

enum { XCUF_SCRATCH_BUDGET = 256 << 20 };
extern const int64_t xcuf_max_grid[3], xcuf_max_block[3];

static inline int64_t xcuf_volume(const int64_t size[3]) { return size[0] * size[1] * size[2]; }

static inline size_t xcuf_scratch_bytes(const struct run *run) {
  return XCUF_SCRATCH_HEADER + (size_t)(run->launch->scratch_bytes * xcuf_volume(run->grid));
}

/* The dynamic shared memory that aligning several arrays in it may take. */
static inline int xcuf_shared_padding(const struct kernel *kernel) {
  return kernel->info.flags & XCUF_KERNEL_PADDED_SHARED ? 128 : 0;
}

static inline int64_t xcuf_cluster_side(const struct kernel *kernel, int axis) {
  return MAX(kernel->info.cluster[axis], 1);
}

static inline int64_t xcuf_cluster_blocks(const struct kernel *kernel) {
  return xcuf_cluster_side(kernel, 0) * xcuf_cluster_side(kernel, 1) * xcuf_cluster_side(kernel, 2);
}

/* Whether its blocks may wait for each other. */
static inline bool xcuf_has_groups(const struct kernel *kernel) {
  return kernel->info.flags & XCUF_KERNEL_COOPERATIVE || xcuf_cluster_blocks(kernel) > 1;
}

/* Lets launches ask for this much dynamic shared memory. Returns a status. */
int xcuf_allow_shared(struct device *, struct kernel *, int bytes);
/* The product of the trip counts, or -1. */
int64_t xcuf_total_trips(const struct xcuf_launch *);
/* Gives a CUDA launch about this many blocks, if its grid is `*`. */
void xcuf_fill_open_grid(struct run *, int64_t blocks);

/* prints.c */

void xcuf_flush_fortran_output(void) __attribute__((weak));

#endif
