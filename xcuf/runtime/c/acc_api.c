/* The routines of the `openacc` module. */
#include "acc.h"

int acc_get_num_devices(int type) {
  if (type == ACC_HOST || (type == ACC_DEFAULT && !xcuf_device_count()))
    return 1;
  return type == ACC_DEFAULT || type == ACC_NOT_HOST || type == ACC_NVIDIA ? xcuf_device_count() : 0;
}

int acc_get_device_type(void) { return xcuf_host_selected() ? ACC_HOST : ACC_NVIDIA; }
int acc_get_device_num(int type) { return type == ACC_HOST ? 0 : xcuf_selected_number(); }
void acc_set_device_type(int type) { __tgt_acc_set_device_type(NULL, 0, type); }
void acc_set_device_num(int number, int type) { __tgt_acc_set_device_num(NULL, 0, type, number); }
void acc_init(int type) { __tgt_acc_init(NULL, 0, type, -1); }
void acc_shutdown(int type) { __tgt_acc_shutdown(NULL, 0, type, -1); }
void acc_wait_all(void) { __tgt_acc_wait(NULL, 0, ACC_NONE, -1, 0, NULL, ACC_ASYNC_SYNC); }

void acc_wait(int async) {
  __tgt_acc_wait(NULL, 0, ACC_NONE, -1, 1, &(int64_t){async}, ACC_ASYNC_SYNC);
}
