/* LLVM's OpenMP library notes each process in a file, which it removes at a normal end. If a killed
   process has left one empty, the next to get its number dies of SIGBUS as the library starts. */
#define _GNU_SOURCE
#include "../core.h"
#include <stdio.h>
#include <unistd.h>

__attribute__((constructor(101))) void xcuf_remove_libomp_file(void) {
  char name[64];
  snprintf(name, sizeof name, "/dev/shm/__KMP_REGISTERED_LIB_%d_%d", (int)getpid(), (int)getuid());
  unlink(name);
}
