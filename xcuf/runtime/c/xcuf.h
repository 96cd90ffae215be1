/* The interface between compiled code and the runtime. xcuf/runtime/abi.py mirrors this file. */
#ifndef XCUF_H
#define XCUF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A source position in LLVM's offload format. `text` is ";FILE;FUNCTION;LINE;COLUMN;FUSED;". The
   last field lists the lines of the regions that have been fused into a kernel. */
struct xcuf_ident {
  int32_t reserved[4];
  const char *text;
};

/* flang's array descriptor. A type pointer follows the dimensions if bit 0 of `extra` is set. */
struct xcuf_descriptor {
  char *base;
  int64_t element_bytes;
  int32_t version;
  uint8_t rank;
  int8_t type;
  uint8_t attribute;
  uint8_t extra;
  struct {
    int64_t lower, extent, stride;
  } dim[];
};

enum { XCUF_ATTRIBUTE_POINTER = 1, XCUF_ATTRIBUTE_ALLOCATABLE = 2 };
/* In `extra`, the number of flang's allocator: 0 for the host's own, and 1 for pinned memory. */
enum { XCUF_ALLOCATOR_SHIFT = 1, XCUF_ALLOCATOR_MASK = 0xe };

/* A device argument is a device number, counted from 0, or one of these. They lie far from any
   number that a program gives by mistake. */
#define XCUF_DEVICE_DEFAULT (INT64_MIN + 1)
#define XCUF_DEVICE_HOST (INT64_MIN + 2)
#define XCUF_DEVICE_CUDA (INT64_MIN + 3) /* the default, even if OpenACC has selected the host */
#define XCUF_DEVICE_CONCURRENT (INT64_MIN + 4) /* the default, unless OpenMP has moved its own */

/* A queue argument is a CUDA stream, or this. */
enum { XCUF_QUEUE_SYNC = -1 };

enum {
  XCUF_MAP_TO = 0x1,
  XCUF_MAP_FROM = 0x2,
  XCUF_MAP_ALWAYS = 0x4,      /* copy even if the data stays present */
  XCUF_MAP_DELETE = 0x8,      /* drop every dynamic reference */
  XCUF_MAP_PRESENT = 0x10,    /* absent data is an error */
  XCUF_MAP_NO_CREATE = 0x20,  /* absent data keeps its host address */
  XCUF_MAP_IMPLICIT = 0x40,   /* any present part of the data stands for all of it */
  XCUF_MAP_STRUCTURED = 0x80, /* counts in OpenACC's structured reference counter */
  XCUF_MAP_ZERO = 0x100,      /* new storage is cleared */
  XCUF_MAP_PRIVATE = 0x200,   /* storage of its own, outside the present table */
  XCUF_MAP_POINTER = 0x400,   /* the descriptor is a variable: attach it if it is present */
  XCUF_MAP_NO_DATA = 0x800,   /* only attach or detach */
  XCUF_MAP_VALUE = 0x1000,    /* a scalar: the result is where the host can read its device value */
  XCUF_MAP_LOOKUP = 0x2000,   /* only find the device address */
  XCUF_MAP_DECLARED = 0x4000, /* firstprivate, unless a directive has declared a device copy */
  XCUF_MAP_OR_PART = 0x8000,  /* implicit, if only a part of the data is present */
  XCUF_MAP_DEEP = 0x10000,    /* allocatable components are mapped too */
  XCUF_MAP_WITH_TARGETS = 0x20000, /* ... and so are the targets of pointer components */
  XCUF_MAP_BY_PARTS = 0x40000,     /* only the mapper's maps move data */
  XCUF_MAP_COMPONENT = 0x80000,    /* no clause names it; it yields to a map that does */
};

/* The maps of one operation, with those that mappers have added. */
struct xcuf_parts;

/* One variable, or a section of one, in a data clause. */
struct xcuf_map {
  char *base;                         /* the variable; unused if there is a descriptor */
  struct xcuf_descriptor *descriptor; /* or null */
  int64_t element_bytes;              /* unused if there is a descriptor */
  const int64_t *bounds;              /* per dimension: first and last from 0, extent, step */
  const char *name;
  int32_t rank; /* of `bounds`; 0 stands for all that the descriptor describes */
  int32_t flags;
  struct xcuf_descriptor *entered; /* null, or room to keep `descriptor` as it was on entry */
  void (*mapper)(struct xcuf_parts *, char *record); /* or null */
  /* Set by the runtime. */
  char *result;                 /* the device address that corresponds to the variable's base */
  struct xcuf_descriptor *seen; /* what device code is to see: `descriptor`, unless it changed it */
  int64_t state[3];             /* kept from xcuf_data_enter until xcuf_data_exit */
};

/* What one gang of a kernel sees on the CPU. */
struct xcuf_gang {
  int32_t index[3], grid[3], block[3];
  int32_t on_host;
  int32_t vector_level; /* on x86-64, 3 with AVX2 and 4 with AVX-512; else 0 */
  int32_t tickets;      /* in the last of a core's run of gangs, their number; else 0 */
  int32_t followers;    /* how many of the next blocks along x this call may run as well */
  int32_t joined;       /* set by a call that has done so, to their number */
  int32_t are_apart;    /* set by a block, once the launch's threads are known not to collide */
  char **variables;     /* addresses, in the order of the image's variables */
  char *shared;         /* dynamic shared memory */
};

/* On the CPU, the threads of a CUDA block run in turn from one meeting to the next. */
enum xcuf_meeting_kind {
  XCUF_MEETING_BARRIER,
  XCUF_MEETING_BARRIER_AND,
  XCUF_MEETING_BARRIER_OR,
  XCUF_MEETING_BARRIER_COUNT,
  XCUF_MEETING_CLUSTER, /* barriers at which other blocks wait too */
  XCUF_MEETING_GRID,
  XCUF_MEETING_WARP,
  XCUF_MEETING_ACTIVE, /* of whichever lanes get there; the result is their mask */
  XCUF_MEETING_SHUFFLE_INDEX,
  XCUF_MEETING_SHUFFLE_UP,
  XCUF_MEETING_SHUFFLE_DOWN,
  XCUF_MEETING_SHUFFLE_XOR,
  XCUF_MEETING_VOTE_ALL,
  XCUF_MEETING_VOTE_ANY,
  XCUF_MEETING_BALLOT,
  XCUF_MEETING_MATCH_ANY,
  XCUF_MEETING_MATCH_ALL,
  XCUF_MEETING_STEP, /* only keeps the threads in lock-step */
  XCUF_MEETING_POLL, /* the same, at a loop that may wait for another thread */
  XCUF_MEETING_SPIN, /* ... and that does nothing else */
};

struct xcuf_meeting {
  int64_t kind;
  const char *position;
};

enum { XCUF_MAX_BLOCK = 1024, XCUF_THREAD_DONE = -1, XCUF_THREAD_RUNS = -2 };

/* On the CPU, the shared memories of a cluster lie this far apart. Static data is below the rest.
 */
enum { XCUF_BLOCK_STRIDE = 0x200000, XCUF_STATIC_SHARED = 0xc000 };

/* For each thread: the meeting that it waits at, what it brings, and what it takes away. */
struct xcuf_block {
  int64_t threads;
  int32_t pollers, stalls; /* how many last repeated a loop that polls, and for how many rounds */
  int32_t at[XCUF_MAX_BLOCK];
  uint32_t mask[XCUF_MAX_BLOCK];
  int64_t value[XCUF_MAX_BLOCK];
  uint32_t lane[XCUF_MAX_BLOCK], bounds[XCUF_MAX_BLOCK]; /* operands b and c of PTX's shfl */
  int64_t result[XCUF_MAX_BLOCK];
};

/* A core's table of the atomic additions that it holds back. A key is the address of a line of
   memory below a kind, and an address that is not aligned matches none. */
enum { XCUF_SUM_LINES = 65536, XCUF_SUM_LINE_BYTES = 64, XCUF_SUM_KIND_SHIFT = 56 };
enum { XCUF_SUM_ADD_I32 = 1, XCUF_SUM_ADD_I64, XCUF_SUM_ADD_F32, XCUF_SUM_ADD_F64 };
enum { XCUF_SUM_MIN_I32 = 5, XCUF_SUM_MIN_I64, XCUF_SUM_MAX_I32, XCUF_SUM_MAX_I64 };
struct xcuf_sums {
  int64_t lines[XCUF_SUM_LINES * XCUF_SUM_LINE_BYTES / 8];
  int64_t keys[XCUF_SUM_LINES];
};

enum {
  XCUF_KERNEL_LANES = 0x1,   /* more than one thread of a block has work */
  XCUF_KERNEL_WORKERS = 0x2, /* a block is a column of warps */
  XCUF_KERNEL_SPREAD = 0x4,  /* the gang loop is spread over a block's threads too */
  XCUF_KERNEL_TILED = 0x8,   /* ... with a grid dimension for each loop dimension */
  XCUF_KERNEL_HEAP = 0x10,   /* threads call malloc */
  XCUF_KERNEL_RECURSIVE = 0x20,
  XCUF_KERNEL_SCRATCH = 0x40,       /* takes the address of its scratch memory as a last argument */
  XCUF_KERNEL_PADDED_SHARED = 0x80, /* aligns several arrays in its dynamic shared memory */
  XCUF_KERNEL_PRINTS = 0x100,
  XCUF_KERNEL_COVERED_VERSION =
      0x200,                /* has a version for grids with a thread for each iteration */
  XCUF_KERNEL_POOL = 0x400, /* then takes its pools' address, or null, their size and count */
  XCUF_KERNEL_ROWS_VERSION = 0x800, /* has a version with at most a warp for each gang */
  XCUF_KERNEL_UNORDERED = 0x1000,   /* no CUDA block can tell whether another has run */
  XCUF_KERNEL_WATCHED = 0x2000,     /* it, or what it calls, has more checks than that of bounds */
  XCUF_KERNEL_COOPERATIVE = 0x4000, /* its blocks all run at once; a GPU gives it scratch memory */
  XCUF_KERNEL_JOINS = 0x8000,       /* on the CPU, one call may run several blocks of a row */
  XCUF_KERNEL_HOLDS_SUMS = 0x10000, /* on the CPU, it holds atomic additions back */
};
#define XCUF_VERSION_SUFFIX "_fitted"
enum { XCUF_FEWEST_LANES = 4 }; /* of a gang in that version */

/* What follows from a launch's arguments on a GPU. It starts as zeros. */
struct xcuf_needs {
  int64_t gang_bytes, warp_bytes; /* of a block's pool: once, and for each warp */
  int64_t row;                    /* the most trips of a loop of a gang's lanes, or -1 if unknown */
  int64_t misaligned;             /* not 0 if an address does not suit the second version */
  int64_t argument_count;         /* of that version */
};
enum { XCUF_MAX_DERIVED = 128 }; /* how many more arguments than its kernel that may have */
struct xcuf_launch;

struct xcuf_kernel_info {
  const char *name;
  const char *ptx_name;
  void (*run_gang)(const uint64_t *arguments, struct xcuf_gang *);
  /* Null, or what finds the needs of a launch, and the arguments of the second version. */
  void (*prepare)(const struct xcuf_launch *, struct xcuf_needs *, uint64_t *arguments);
  int32_t flags;
  int32_t grain;      /* the fewest iterations of the gang loop that are worth a gang on the CPU */
  int32_t cluster[3]; /* in blocks; zeros stand for ones */
};

struct xcuf_variable_info {
  const char *name;
  const char *ptx_name;
};

/* All device code of one executable or shared library. */
struct xcuf_image {
  char magic[8];   /* XCUF_IMAGE_MAGIC; anything else is PTX text, a cubin or a fatbin */
  const char *ptx; /* null under --only=cpu */
  const struct xcuf_kernel_info *kernels;
  const struct xcuf_variable_info *variables;
  int32_t kernel_count, variable_count;
};
#define XCUF_IMAGE_MAGIC "\1xcuf"

/* A device variable that the runtime fills: OpenMP's number for the device, then for the host. */
#define XCUF_DEVICE_NUMBERS "xcuf_device_numbers"
/* One that device code sets: the most teams, then the most threads of each. 0 is no limit. */
#define XCUF_TEAM_LIMITS "xcuf_team_limits"

enum {
  XCUF_VARIABLE_MIRRORED = 0x1, /* a descriptor that the host owns and the device reads */
  XCUF_VARIABLE_MANAGED = 0x2,  /* device code holds a pointer to managed memory */
  XCUF_VARIABLE_LINKED = 0x4,   /* device code holds a pointer to wherever it is mapped */
  XCUF_VARIABLE_CUDA = 0x8,     /* the host has no value of its own, so a reset reaches it there */
  /* Linked, and only read: what is not mapped gets a copy. If mirrored too, it is a descriptor. */
  XCUF_VARIABLE_FOLLOWED = 0x10,
};

/* What code that is built with --check says of an access, of storage, or of a loop. */
enum {
  XCUF_WATCH_READ = 0x1,
  XCUF_WATCH_WRITE = 0x2,
  XCUF_WATCH_ATOMIC = 0x4,
  XCUF_WATCH_VOLATILE = 0x8,
  XCUF_WATCH_NUMBER = 0x10,  /* or a logical */
  XCUF_WATCH_GLOBAL = 0x20,  /* it cannot be in memory of a thread's or a gang's own */
  XCUF_WATCH_POINTER = 0x40, /* it goes through a pointer or an allocatable */
  XCUF_WATCH_BOUNDS = 0x80,  /* these four are the checks that are wanted */
  XCUF_WATCH_RACES = 0x100,
  XCUF_WATCH_UNSET = 0x200,
  XCUF_WATCH_STALE = 0x400,
  XCUF_WATCH_OF_BLOCK = 0x800, /* storage that a block's threads share */
  XCUF_WATCH_OF_GANG = 0x1000, /* ... or a gang's lanes */
  XCUF_WATCH_GANGS = 0x2000,   /* a loop is shared among gangs */
  XCUF_WATCH_LANES = 0x4000,   /* ... among a gang's threads */
  XCUF_WATCH_SPREAD = 0x8000,  /* ... or may be, with a private copy for each */
  XCUF_WATCH_OWN = 0x10000,    /* it is surely in a local variable, or in static shared memory */
  XCUF_WATCH_UNWRITTEN =
      0x20000, /* by Fortran's rules, the kernel does not write what this reads */
  XCUF_WATCH_PARTITIONED = 0x40000, /* ... or each iteration has its own elements of this array */
  XCUF_WATCH_LOST = 0x80000,        /* it updates a copy that nothing will read */
};
enum {
  XCUF_EVENT_NOTHING,
  XCUF_EVENT_LOOP_END,
  XCUF_EVENT_BARRIER, /* these come after the operation */
  XCUF_EVENT_WARP,
  XCUF_EVENT_FENCE,
  XCUF_EVENT_QUERY, /* the code can tell which iterations one thread runs */
};
enum { XCUF_ASSUMED_SIZE = -1 }; /* as an extent */

/* One core's, for one access in a kernel. The code itself uses only the first three fields. */
struct xcuf_window {
  int64_t low, span; /* the addresses that the runtime need not be told of */
  int64_t states; /* a write there stores XCUF_DEVICE_WROTE at this plus a quarter of its address */
  int64_t gap, gap_bytes; /* some that belong to no block */
  int64_t patience;       /* the reads that are left until the block is looked through */
  void *block, *next;
  int32_t place;
};
enum { XCUF_WINDOWS = 1 << 16, XCUF_DEVICE_WROTE = 2 };

/* What an assignment may change of an allocatable. */
enum { XCUF_ASSIGN_SHAPE = 0x1, XCUF_ASSIGN_LENGTH = 0x2 };

/* The scratch memory of a launch starts with counters, which kernels leave at zero. */
enum { XCUF_SCRATCH_HEADER = 256 };

struct xcuf_launch {
  const void *kernel; /* the key it was registered under */
  const uint64_t *arguments;
  int64_t argument_count;
  int64_t grid[3], block[3]; /* 0 leaves the choice to the runtime, unless `exact` */
  int64_t trips[3];          /* of the gang loop, innermost first; negative if unknown */
  int64_t shared_bytes;
  int64_t scratch_bytes; /* for each gang */
  int64_t exact;         /* a CUDA launch: a bad shape sets the thread's last error */
};

/* LLVM's __tgt_kernel_arguments, version 3, then what it has no field for. */
struct xcuf_target_arguments {
  int32_t version, count;
  const uint64_t *bases, *pointers;
  const int64_t *sizes, *types;
  void *names, *mappers;
  int64_t trip_count, flags;
  int32_t teams[3], threads[3], shared_bytes;
  int64_t trips[3], scratch_bytes; /* only with XCUF_TARGET_EXTENDED in `flags` */
};
enum { XCUF_TARGET_EXTENDED = 0x10000 };

/* clang-format off */
void xcuf_data_enter(const struct xcuf_ident *, int64_t device, int64_t queue, struct xcuf_map *, int32_t count);
void xcuf_data_exit(const struct xcuf_ident *, int64_t device, int64_t queue, struct xcuf_map *, int32_t count);
void xcuf_data_update(const struct xcuf_ident *, int64_t device, int64_t queue, struct xcuf_map *, int32_t count);
/* The same, for maps that may have mappers. If `kept` is given, xcuf_deep_leave must follow. */
void xcuf_deep_enter(const struct xcuf_ident *, int64_t device, int64_t queue, struct xcuf_map *, int32_t count, struct xcuf_parts **kept);
void xcuf_deep_leave(const struct xcuf_ident *, int64_t device, int64_t queue, struct xcuf_parts **kept);
void xcuf_deep_exit(const struct xcuf_ident *, int64_t device, int64_t queue, struct xcuf_map *, int32_t count);
void xcuf_deep_update(const struct xcuf_ident *, int64_t device, int64_t queue, struct xcuf_map *, int32_t count);
void xcuf_add_parts(struct xcuf_parts *, const struct xcuf_map *, int32_t count);
/* Device code has given `pointer` the target in `now`; or with nulls, some pointer in present data. */
void xcuf_data_reassociate(const struct xcuf_ident *, int64_t device, int64_t queue, struct xcuf_descriptor *pointer, const struct xcuf_descriptor *now);
/* The host memory is about to die: whatever of it is still present goes, on every device. */
void xcuf_data_forget(const struct xcuf_ident *, const char *host, int64_t bytes);
/* A loop that could not be a kernel is about to use the host's data. */
void xcuf_require_no_copies(const struct xcuf_ident *);
void *xcuf_rebase(const struct xcuf_descriptor *, struct xcuf_descriptor *copy, char *base);
const void *xcuf_or_absent(const struct xcuf_descriptor *);
void xcuf_launch(const struct xcuf_ident *, int64_t device, int64_t queue, const struct xcuf_launch *);
/* Between these, a thread does nothing that could show whether a device has finished its work. */
void xcuf_defer_waits(void);
void xcuf_defer_waits_even_if_managed(void); /* it does not touch the host data of that work */
void xcuf_settle_waits(void);
void xcuf_register_variable(void *module, char *host, const char *name, int64_t bytes, int32_t flags);
void xcuf_kernel_fail(const char *message);
/* Cleared host memory; running out ends the program. */
void *xcuf_calloc(size_t bytes);
int64_t xcuf_nanoseconds(void);
/* Counts the gangs that this one draws for as done. Returns the last of their tickets, or -1. */
int32_t xcuf_draw_tickets(const struct xcuf_gang *, int32_t *counter);
/* Holds a meeting and marks its threads as running. Returns its number, or XCUF_THREAD_DONE. */
int32_t xcuf_block_next(struct xcuf_block *, const struct xcuf_meeting *);
/* Whether threads that run in turn may touch memory in another order than in lock-step. */
int32_t xcuf_block_may_collide(const int64_t *collisions, const int64_t *inputs, int64_t count);
/* Holds a meeting that all threads of the block are at. */
struct xcuf_sums *xcuf_held_sums(void);
void xcuf_hold_sum(void *address, int32_t kind, int64_t bits);
void xcuf_block_exchange(struct xcuf_block *, int32_t kind);

/* For --check. A place is "NAME;FILE:LINE". The subscripts of an access come just before it. */
void xcuf_watch_subscript(int64_t value, int64_t lower, int64_t extent);
void xcuf_watch_access(const char *place, int64_t address, int64_t bytes, int32_t how, int64_t value);
struct xcuf_window *xcuf_watch_windows(void);
/* Does what the access would, if nothing can be wrong with it. Returns whether it has. */
int32_t xcuf_watch_note(struct xcuf_window *, int64_t address, int64_t bytes, int32_t how, int64_t value);
/* These come before the subscripts: the access's window, and what says where the kernel is. */
void xcuf_watch_miss(struct xcuf_window *);
void xcuf_watch_position(int64_t number);
void xcuf_watch_host(const char *place, int64_t address, int64_t bytes, int32_t how);
void xcuf_watch_host_array(const char *place, const struct xcuf_descriptor *, int32_t how);
void xcuf_watch_storage(const char *place, int64_t address, int64_t bytes, int32_t how);
void xcuf_watch_loop(int32_t levels);
/* Its number from 0, and the first few DO variables. */
void xcuf_watch_iteration(int64_t number, int32_t rank, int64_t i, int64_t j, int64_t k);
void xcuf_watch_thread(int64_t thread);
void xcuf_watch_event(int32_t event);

int64_t xcuf_acc_queue(const struct xcuf_ident *, int64_t async);
void __tgt_acc_init(const struct xcuf_ident *, int64_t flags, int64_t type, int64_t number);
void __tgt_acc_shutdown(const struct xcuf_ident *, int64_t flags, int64_t type, int64_t number);
void __tgt_acc_set_device_num(const struct xcuf_ident *, int64_t flags, int64_t type, int64_t number);
void __tgt_acc_set_device_type(const struct xcuf_ident *, int64_t flags, int64_t type);
void __tgt_acc_set_default_async(const struct xcuf_ident *, int64_t async);
int32_t __tgt_acc_wait(const struct xcuf_ident *, int64_t flags, int64_t type, int32_t number, int32_t count, const int64_t *list, int64_t async);

int64_t xcuf_omp_device(const struct xcuf_ident *, int64_t device);
int64_t xcuf_omp_sharing_device(const struct xcuf_ident *, int64_t device);
int32_t __tgt_target_kernel(const struct xcuf_ident *, int64_t device, int32_t teams, int32_t threads, const void *region, const struct xcuf_target_arguments *);
void xcuf_target_on_host(const struct xcuf_ident *, const void *region, const struct xcuf_target_arguments *);

void *_FortranACUFRegisterModule(const void *image);
void _FortranACUFRegisterFunction(void *module, const void *key, const char *name);
void *_FortranACUFGetDeviceAddress(void *host, const char *file, int32_t line);
void *_FortranACUFMemAlloc(int64_t bytes, int32_t kind, const char *file, int32_t line);
void _FortranACUFMemFree(void *address, int32_t kind, const char *file, int32_t line);
int32_t xcuf_cuf_allocate(const struct xcuf_ident *, struct xcuf_descriptor *, const struct xcuf_descriptor *source, int32_t kind, int32_t has_stat, struct xcuf_descriptor *message, int32_t *pinned);
int32_t xcuf_cuf_deallocate(const struct xcuf_ident *, struct xcuf_descriptor *, int32_t has_stat, struct xcuf_descriptor *message);
/* Deallocates a variable whose life ends. Memory from cudaMalloc lives on. */
void xcuf_cuf_expire(const struct xcuf_ident *, struct xcuf_descriptor *);
/* C_F_POINTER for an allocatable. The memory outlives it. A scalar has no shape. */
void xcuf_cuf_borrow(const struct xcuf_ident *, struct xcuf_descriptor *, const struct xcuf_descriptor *address, const struct xcuf_descriptor *shape);
void xcuf_cuf_move(const struct xcuf_ident *, struct xcuf_descriptor *to, struct xcuf_descriptor *from);
void xcuf_cuf_assign(const struct xcuf_ident *, struct xcuf_descriptor *to, const struct xcuf_descriptor *from, int32_t reallocate, const char *name);
int64_t xcuf_cuf_default_stream(void);
/* The stream of the variable that holds this address, or else the default stream. */
int64_t xcuf_cuf_stream_of(const void *data);
int64_t xcuf_cuf_reduction_stream(const void *data);
void xcuf_cuf_set_stream(const struct xcuf_descriptor *, int64_t stream);
/* clang-format on */

#endif
