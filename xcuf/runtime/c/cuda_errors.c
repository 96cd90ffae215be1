/* CUDA's last error. A refused launch that the program never asks about is reported at exit. */
#include "core.h"
#include <stdlib.h>

static _Thread_local int last_error;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
  struct site site;
  int status;
} unseen;

const char *xcuf_error_text(int status) {
  const char *text = NULL;
  switch (status) {
  case CUDA_SUCCESS:
    return "no error";
  case CUDA_INVALID_VALUE:
    return "invalid argument";
  case CUDA_OUT_OF_MEMORY:
    return "out of memory";
  case CUDA_INVALID_CONFIGURATION:
    return "invalid configuration argument";
  case CUDA_INVALID_DEVICE:
    return "invalid device ordinal";
  case CUDA_NOT_READY:
    return "device not ready";
  }
  if (xcuf_device_kind() == DEVICE_GPU)
    xcuf_driver.cuGetErrorString(status, &text);
  return text ? text : "unrecognized error code";
}

int xcuf_set_last_error(int status) {
  if (status != CUDA_SUCCESS && status != CUDA_NOT_READY)
    last_error = status;
  return status;
}

static void report_unseen(void) {
  if (unseen.status != CUDA_SUCCESS)
    xcuf_fail(unseen.site, "cuLaunchKernel refused this launch, so it never ran: %s",
              xcuf_error_text(unseen.status));
}

void xcuf_refuse_launch(struct site site, int status) {
  static bool registered;
  xcuf_set_last_error(status);
  pthread_mutex_lock(&lock);
  if (unseen.status == CUDA_SUCCESS) {
    unseen.site = site;
    unseen.status = status;
  }
  if (!registered)
    atexit(report_unseen);
  registered = true;
  pthread_mutex_unlock(&lock);
}

int xcuf_cudaPeekAtLastError(void) {
  pthread_mutex_lock(&lock);
  if (last_error != CUDA_SUCCESS)
    unseen.status = CUDA_SUCCESS;
  pthread_mutex_unlock(&lock);
  return last_error;
}

int xcuf_cudaGetLastError(void) {
  int status = xcuf_cudaPeekAtLastError();
  last_error = CUDA_SUCCESS;
  return status;
}
