/* Launches one kernel of kernels.cl on the first OpenCL platform's CPU. */
#define KERNELS "kernels.cl"
#define CL_TARGET_OPENCL_VERSION 300
#include "arrays.h"
#include <CL/cl.h>

static cl_context context;
static cl_command_queue queue;
static cl_program program;

static void start(void) {
  if (context)
    return;
  cl_platform_id platform;
  cl_device_id device;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_CPU, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueueWithProperties(context, device, NULL, NULL);
  program = clCreateProgramWithSource(context, 1, &(const char *){read_kernels()}, NULL, NULL);
  CHECK(clBuildProgram(program, 1, &device, "", NULL, NULL));
}

static void *upload(struct argument array) {
  return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, array.bytes, array.address, NULL);
}

static void download(const struct copy *copy) {
  CHECK(clEnqueueReadBuffer(queue, copy->device, CL_TRUE, 0, copy->host.bytes, copy->host.address,
                            0, NULL, NULL));
}

void peer_wait(void) {
  start();
  CHECK(clFinish(queue));
}

void peer_launch(const char *name, const int *threads, const int *block, int count,
                 struct argument *arguments) {
  static cl_kernel kernel;
  if (!kernel)
    kernel = clCreateKernel(program, name, NULL);
  for (int i = 0; i < count; i++)
    if (arguments[i].address)
      CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), &copy_of(arguments[i])->device));
    else
      CHECK(clSetKernelArg(kernel, i, sizeof(int), &arguments[i].number));
  size_t global[3], local[3];
  for (int i = 0; i < 3; i++) {
    local[i] = block[i];
    global[i] = (threads[i] + local[i] - 1) / local[i] * local[i];
  }
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 3, NULL, global, local, 0, NULL, NULL));
}
