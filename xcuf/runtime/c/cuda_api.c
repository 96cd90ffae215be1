/* The routines of the `cudafor` module. Each returns a CUDA status. */
#include "core.h"

static struct device *current(struct site site) { return xcuf_device(site, XCUF_DEVICE_CUDA); }

int64_t xcuf_cuf_default_stream(void) { return 0; }

int xcuf_cudaGetDeviceCount(int *count) {
  *count = MAX(xcuf_device_count(), 1);
  return CUDA_SUCCESS;
}

int xcuf_cudaGetDevice(int *number) {
  *number = xcuf_selected_number();
  return CUDA_SUCCESS;
}

int xcuf_cudaSetDevice(int number) {
  if (number < 0 || number >= MAX(xcuf_device_count(), 1))
    return xcuf_set_last_error(CUDA_INVALID_DEVICE);
  xcuf_select_device(HERE, number);
  return CUDA_SUCCESS;
}

int xcuf_cudaDeviceSynchronize(void) { return xcuf_set_last_error(xcuf_try_wait_all(current(HERE))); }
