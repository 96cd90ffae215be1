/* The program behind the last lines of `xcuf --doctor`. */
#include "../core.h"
#include <omp.h>
#include <stdio.h>

int main(void) {
  const char *why = "";
  int gpus = xcuf_driver_open(&why), version;
  if (gpus) {
    CUDA(HERE, cuDriverGetVersion, &version);
    printf("driver: CUDA %d.%d\n", version / 1000, version % 1000 / 10);
  } else {
    printf("gpu: none (%s); one needs NVIDIA's driver for CUDA 11 or later\n", why);
  }
  for (int i = 0; i < gpus; i++) {
    char name[128];
    CUDA(HERE, cuDeviceGetName, name, sizeof name, i);
    printf("gpu %d: %s\n", i, name);
  }
  printf("cpu, host: %d threads\n", omp_get_max_threads());
  printf("default: %s\n", xcuf_device(HERE, XCUF_DEVICE_DEFAULT)->name);
}
