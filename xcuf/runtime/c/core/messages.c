/* Errors and traces, each with the source line that caused it. */
#define _GNU_SOURCE
#include "../core.h"
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void (*const xcuf_anchor)(void) = xcuf_compare_versions;

struct site xcuf_site(const struct xcuf_ident *ident) {
  return ident ? (struct site){ident->text, -1} : NOWHERE;
}

/* An ident is read from its end, since a file name may hold semicolons. */
static void describe_ident(const char *text, char buffer[static PLACE_BYTES]) {
  const char *field[5], *end = text + strlen(text);
  for (int i = 0; i < 5; i++) {
    end = field[i] = memrchr(text, ';', (size_t)(end - text));
    if (!end || end == text)
      return;
  }
  snprintf(buffer, PLACE_BYTES, "%.*s:%d: ", (int)(field[4] - text - 1), text + 1,
           atoi(field[3] + 1));
}

void xcuf_note_fused(struct site site) {
  char place[PLACE_BYTES], *end;
  if (site.line >= 0 || !*xcuf_place(site, place))
    return;
  *strrchr(place, ':') = '\0';
  *strrchr(place, ':') = '\0';
  const char *lines = (char *)memrchr(site.text, ';', strlen(site.text) - 1) + 1;
  for (int line; (line = (int)strtol(lines, &end, 10)); lines = end)
    xcuf_report((struct site){place, line},
                "note: this is fused into the kernel that faulted, so the fault may be here");
}

const char *xcuf_place(struct site site, char buffer[static PLACE_BYTES]) {
  *buffer = '\0';
  if (site.text && site.line < 0)
    describe_ident(site.text, buffer);
  else if (site.text)
    snprintf(buffer, PLACE_BYTES, site.line ? "%s:%d: " : "%s: ", site.text, site.line);
  return buffer;
}

static void print(struct site site, const char *label, const char *format, va_list arguments) {
  char place[PLACE_BYTES], text[PLACE_BYTES];
  vsnprintf(text, sizeof text, format, arguments);
  /* In one piece, since ranks share the stream. */
  fprintf(stderr, "xcuf: %s%s%s%s\n", xcuf_rank_label, xcuf_place(site, place), label, text);
}

#define PRINT(site, label, format)                                                                 \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    print(site, label, format, arguments);                                                         \
    va_end(arguments);                                                                             \
  } while (0)

/* Present only in programs that use flang's runtime. It flushes their units, and calls exit(0). */
extern void _FortranAProgramEndStatement(void) __attribute__((weak));

static _Noreturn void leave(void) {
  fflush(NULL);
  xcuf_remove_libomp_file();
  if (xcuf_end_other_ranks)
    xcuf_end_other_ranks();
  _exit(1);
}

static void give_up(int number) { (void)number, _exit(1); }

void xcuf_fail(struct site site, const char *format, ...) {
  static atomic_flag failing = ATOMIC_FLAG_INIT;
  while (atomic_flag_test_and_set(&failing))
    pause();
  PRINT(site, "error: ", format);
  /* The alarm ends a flush that is stuck behind a PRINT statement in progress. */
  signal(SIGALRM, give_up);
  alarm(2);
  /* The last exit handler runs first. The others would wait for a device that has failed. */
  if (_FortranAProgramEndStatement && atexit(leave) == 0)
    _FortranAProgramEndStatement();
  leave();
}

void xcuf_report(struct site site, const char *format, ...) { PRINT(site, "", format); }

void *xcuf_calloc(size_t bytes) {
  /* Where a program's allocations are managed, the runtime's own are not. */
  extern void *__real_calloc(size_t, size_t) __attribute__((weak));
  void *memory = (__real_calloc ? __real_calloc : calloc)(1, MAX(bytes, 1));
  if (!memory)
    xcuf_fail(NOWHERE, "out of host memory: %zu bytes wanted", bytes);
  return memory;
}

void xcuf_kernel_fail(const char *message) { xcuf_fail(NOWHERE, "%s", message); }
