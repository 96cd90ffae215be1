/* The routines of the `openacc` module that work with device addresses. */
#include "acc.h"
#include "present.h"
#include <stdlib.h>

#define CURRENT xcuf_device(HERE, XCUF_DEVICE_DEFAULT)

char *xcuf_acc_address(struct device *device, const char *host, size_t bytes) {
  if (device->kind == DEVICE_HOST)
    return (char *)host;
  pthread_mutex_lock(&device->lock);
  struct mapping *mapping = xcuf_containing(device, host, bytes);
  char *address = mapping ? xcuf_translate(mapping, host) : NULL;
  pthread_mutex_unlock(&device->lock);
  return address;
}

void *acc_malloc(size_t bytes) {
  return bytes ? xcuf_try_allocate(HERE, CURRENT, bytes, MEMORY_DEVICE) : NULL;
}

void acc_free(void *address) { xcuf_free(HERE, CURRENT, address, MEMORY_DEVICE); }

void *acc_deviceptr(const struct xcuf_descriptor *data) {
  return xcuf_acc_address(CURRENT, data->base, 1);
}

void *acc_hostptr(char *address) {
  struct device *device = CURRENT;
  pthread_mutex_lock(&device->lock);
  char *host = device->kind == DEVICE_HOST ? address : xcuf_host_address(device, address);
  pthread_mutex_unlock(&device->lock);
  return host;
}

void acc_map_data(const struct xcuf_descriptor *data, char *address, int64_t bytes) {
  struct device *device = CURRENT;
  if (device->kind == DEVICE_HOST)
    return;
  if (!data->base || !address || bytes <= 0)
    xcuf_fail(HERE, "both addresses and a positive count of bytes are needed");
  pthread_mutex_lock(&device->lock);
  if (xcuf_overlapping(device, data->base, (size_t)bytes))
    xcuf_fail(HERE, "the data at %p is already present", (void *)data->base);
  struct mapping *mapping = xcuf_add_mapping(device, data->base, (size_t)bytes, address);
  mapping->permanent = mapping->lent = true;
  pthread_mutex_unlock(&device->lock);
}

void acc_unmap_data(const struct xcuf_descriptor *data) {
  struct device *device = CURRENT;
  if (device->kind == DEVICE_HOST)
    return;
  pthread_mutex_lock(&device->lock);
  struct mapping *mapping = xcuf_overlapping(device, data->base, 1);
  if (!mapping || !mapping->lent || mapping->host != data->base)
    xcuf_fail(HERE, "the data at %p was not mapped by acc_map_data", (void *)data->base);
  if (mapping->structured)
    xcuf_fail(HERE, "a data region still uses the data at %p", (void *)data->base);
  xcuf_remove_mapping(HERE, device, mapping, XCUF_QUEUE_SYNC);
  pthread_mutex_unlock(&device->lock);
}

static void copy(struct site site, struct device *device, void *to, const void *from, size_t bytes,
                 int async) {
  if (bytes && (!to || !from))
    xcuf_fail(site, "an address is null, or the data is not present");
  int64_t queue = xcuf_acc_queue_on(site, device, async);
  xcuf_copy(site, device, to, from, bytes, queue);
  if (queue == XCUF_QUEUE_SYNC)
    xcuf_wait(site, device, queue);
}

/* The driver tells host addresses from device addresses by itself. */
#define COPY_ROUTINE(name)                                                                        \
  void name##_async(void *to, const void *from, size_t bytes, int async) {                        \
    copy(HERE, CURRENT, to, from, bytes, async);                                                  \
  }                                                                                               \
  void name(void *to, const void *from, size_t bytes) {                                           \
    copy(HERE, CURRENT, to, from, bytes, ACC_ASYNC_SYNC);                                         \
  }

COPY_ROUTINE(acc_memcpy_to_device)
COPY_ROUTINE(acc_memcpy_from_device)
COPY_ROUTINE(acc_memcpy_device)

/* The copy passes through the host, once the source's queue is done. */
void acc_memcpy_d2d_async(const struct xcuf_descriptor *to, const struct xcuf_descriptor *from,
                          size_t bytes, int to_number, int from_number, int async) {
  char *between = xcuf_calloc(bytes);
  struct device *device = xcuf_device(HERE, xcuf_acc_device(HERE, ACC_CURRENT, from_number));
  xcuf_wait(HERE, device, xcuf_acc_queue_on(HERE, device, async));
  copy(HERE, device, between, xcuf_acc_address(device, from->base, bytes), bytes, ACC_ASYNC_SYNC);
  device = xcuf_device(HERE, xcuf_acc_device(HERE, ACC_CURRENT, to_number));
  copy(HERE, device, xcuf_acc_address(device, to->base, bytes), between, bytes, ACC_ASYNC_SYNC);
  free(between);
}

void acc_memcpy_d2d(const struct xcuf_descriptor *to, const struct xcuf_descriptor *from,
                    size_t bytes, int to_number, int from_number) {
  acc_memcpy_d2d_async(to, from, bytes, to_number, from_number, ACC_ASYNC_SYNC);
}
