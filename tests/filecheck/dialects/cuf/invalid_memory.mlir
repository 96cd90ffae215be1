// RUN: XDSL_INVALID

// CHECK: the texture attribute is obsolete and not supported
func.func @f(%ref: !fir.ref<f32>) {
  %v = fir.declare %ref {data_attr = #cuf.cuda<texture>, uniq_name = "v"} : (!fir.ref<f32>) -> !fir.ref<f32>
  return
}

// -----

// CHECK: expect device, managed, pinned or unified cuda attribute
func.func @f() {
  %p = cuf.alloc f32 {data_attr = #cuf.cuda<constant>} -> !fir.ref<f32>
  return
}

// -----

// CHECK: expect box to be a reference to a class or box type value
func.func @f(%ref: !fir.ref<f32>) {
  %s = cuf.deallocate %ref : !fir.ref<f32> {data_attr = #cuf.cuda<device>} -> i32
  return
}

// -----

// CHECK: expect errmsg to be a reference to/or a box type value
func.func @f(%slot: !fir.ref<!fir.box<!fir.heap<f32>>>, %text: !fir.ref<!fir.char<1,4>>) {
  %s = cuf.allocate %slot : !fir.ref<!fir.box<!fir.heap<f32>>> errmsg(%text : !fir.ref<!fir.char<1,4>>) {hasStat} -> i32
  return
}

// -----

// CHECK: expect stat attribute when errmsg is provided
func.func @f(%slot: !fir.ref<!fir.box<!fir.heap<f32>>>, %box: !fir.box<!fir.array<?xf32>>) {
  %s = cuf.allocate %slot : !fir.ref<!fir.box<!fir.heap<f32>>> errmsg(%box : !fir.box<!fir.array<?xf32>>) -> i32
  return
}

// -----

// CHECK: expect source to be a reference to/or a class or box type value
func.func @f(%slot: !fir.ref<!fir.box<!fir.heap<f32>>>, %ref: !fir.ref<f32>) {
  %s = cuf.allocate %slot : !fir.ref<!fir.box<!fir.heap<f32>>> source(%ref : !fir.ref<f32>) -> i32
  return
}

// -----

// CHECK: pinned and stream cannot appear at the same time
func.func @f(%slot: !fir.ref<!fir.box<!fir.heap<f32>>>, %ref: !fir.ref<f32>) {
  %s = cuf.allocate %slot : !fir.ref<!fir.box<!fir.heap<f32>>> stream(%ref : !fir.ref<f32>) pinned(%ref : !fir.ref<f32>) -> i32
  return
}

// -----

// CHECK: stream is expected to be an i64 reference
func.func @f(%slot: !fir.ref<!fir.box<!fir.heap<f32>>>, %ref: !fir.ref<f32>) {
  %s = cuf.allocate %slot : !fir.ref<!fir.box<!fir.heap<f32>>> stream(%ref : !fir.ref<f32>) -> i32
  return
}

// -----

// CHECK: shape can only be specified on data transfer with references
func.func @f(%box: !fir.box<!fir.array<?xf32>>, %shape: !fir.shape<1>) {
  cuf.data_transfer %box to %box, %shape : !fir.shape<1> {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.box<!fir.array<?xf32>>, !fir.box<!fir.array<?xf32>>
  return
}

// -----

// CHECK: expect src and dst to be references or descriptors or src to be a constant
func.func @f(%value: !fir.array<2x2xf32>, %array: !fir.ref<!fir.array<4xf32>>) {
  cuf.data_transfer %value to %array {transfer_kind = #cuf.cuda_transfer<host_device>} : !fir.array<2x2xf32>, !fir.ref<!fir.array<4xf32>>
  return
}

// -----

// CHECK: struct is missing required parameter: minBPM
func.func private @f() attributes {cuf.launch_bounds = #cuf.launch_bounds<maxTPB = 1 : i64>}
