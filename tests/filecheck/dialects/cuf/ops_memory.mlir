// RUN: XDSL_ROUNDTRIP

gpu.module @kernels {
}
// CHECK:      gpu.module @kernels {
// CHECK-NEXT: }

!array = !fir.array<?xf32>
!slot = !fir.ref<!fir.box<!fir.heap<!array>>>
func.func @memory(%n: index, %host: !fir.ref<!array>, %slot: !slot, %message: !fir.box<none>, %stream: !fir.ref<i64>, %shape: !fir.shape<1>) {
  %device = cuf.alloc !array, %n : index {data_attr = #cuf.cuda<device>} -> !fir.ref<!array>
  cuf.data_transfer %host to %device, %shape : !fir.shape<1> {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.ref<!array>, !fir.ref<!array>
  cuf.free %device : !fir.ref<!array> {data_attr = #cuf.cuda<device>}
  %made = cuf.allocate %slot : !slot source(%slot : !slot) errmsg(%message : !fir.box<none>) stream(%stream : !fir.ref<i64>) {data_attr = #cuf.cuda<managed>, hasStat} -> i32
  %freed = cuf.deallocate %slot : !slot {data_attr = #cuf.cuda<unified>} -> i32
  %tile = cuf.shared_memory[%n : index] !fir.array<8xf32> align 16 {isStatic} -> !fir.ref<!fir.array<8xf32>>
  %address = cuf.device_address @table -> !fir.ref<f32>
  cuf.sync_descriptor @table
  %token = cuf.stream_cast %stream : !fir.ref<i64>
  return
}
// CHECK:      func.func @memory(%n: index, %host: !fir.ref<!fir.array<?xf32>>, %slot: !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>, %message: !fir.box<none>, %stream: !fir.ref<i64>, %shape: !fir.shape<1>) {
// CHECK-NEXT:   %device = cuf.alloc !fir.array<?xf32>, %n : index {data_attr = #cuf.cuda<device>} -> !fir.ref<!fir.array<?xf32>>
// CHECK-NEXT:   cuf.data_transfer %host to %device, %shape : !fir.shape<1> {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.ref<!fir.array<?xf32>>, !fir.ref<!fir.array<?xf32>>
// CHECK-NEXT:   cuf.free %device : !fir.ref<!fir.array<?xf32>> {data_attr = #cuf.cuda<device>}
// CHECK-NEXT:   %made = cuf.allocate %slot : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> source(%slot : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>>) errmsg(%message : !fir.box<none>) stream(%stream : !fir.ref<i64>) {data_attr = #cuf.cuda<managed>, hasStat} -> i32
// CHECK-NEXT:   %freed = cuf.deallocate %slot : !fir.ref<!fir.box<!fir.heap<!fir.array<?xf32>>>> {data_attr = #cuf.cuda<unified>} -> i32
// CHECK-NEXT:   %tile = cuf.shared_memory[%n : index] !fir.array<8xf32> align 16 {isStatic} -> !fir.ref<!fir.array<8xf32>>
// CHECK-NEXT:   %address = cuf.device_address @table -> !fir.ref<f32>
// CHECK-NEXT:   cuf.sync_descriptor @table
// CHECK-NEXT:   %token = cuf.stream_cast %stream : !fir.ref<i64>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @data_attributes(%x: !fir.ref<f32>) {
  %constant = fir.declare %x {data_attr = #cuf.cuda<constant>, uniq_name = "c"} : (!fir.ref<f32>) -> !fir.ref<f32>
  %pinned = fir.declare %x {data_attr = #cuf.cuda<pinned>, uniq_name = "p"} : (!fir.ref<f32>) -> !fir.ref<f32>
  %shared, %base = hlfir.declare %x {data_attr = #cuf.cuda<shared>, uniq_name = "s"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<f32>)
  return
}
// CHECK:      func.func @data_attributes(%x: !fir.ref<f32>) {
// CHECK-NEXT:   %constant = fir.declare %x {data_attr = #cuf.cuda<constant>, uniq_name = "c"} : (!fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   %pinned = fir.declare %x {data_attr = #cuf.cuda<pinned>, uniq_name = "p"} : (!fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   %shared, %base = hlfir.declare %x {data_attr = #cuf.cuda<shared>, uniq_name = "s"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<f32>)
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
