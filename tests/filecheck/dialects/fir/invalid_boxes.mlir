// RUN: XDSL_INVALID

// CHECK: shape must not be provided for a scalar
func.func @f(%ref: !fir.ref<f32>, %shape: !fir.shape<1>) {
  %b = fir.embox %ref(%shape) : (!fir.ref<f32>, !fir.shape<1>) -> !fir.box<f32>
  return
}

// -----

// CHECK: slice must not be provided for a scalar
func.func @f(%ref: !fir.ref<f32>, %slice2: !fir.slice<2>) {
  %b = fir.embox %ref [%slice2] : (!fir.ref<f32>, !fir.slice<2>) -> !fir.box<f32>
  return
}

// -----

// CHECK: LEN parameters require CHARACTER or derived type
func.func @f(%ref: !fir.ref<f32>, %k: i32) {
  %b = fir.embox %ref typeparams %k : (!fir.ref<f32>, i32) -> !fir.box<f32>
  return
}

// -----

// CHECK: source_box must be used with fir.class result type
func.func @f(%ref: !fir.ref<f32>, %box: !fir.box<!fir.array<?xf32>>) {
  %b = fir.embox %ref source_box %box : (!fir.ref<f32>, !fir.box<!fir.array<?xf32>>) -> !fir.box<f32>
  return
}

// -----

// CHECK: must not have unknown rank
func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  %b = fir.rebox %box : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<*:f32>>
  return
}

// -----

// CHECK: slice operand rank must match box operand rank
func.func @f(%box: !fir.box<!fir.array<?xf32>>, %slice2: !fir.slice<2>) {
  %b = fir.rebox %box [%slice2] : (!fir.box<!fir.array<?xf32>>, !fir.slice<2>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

// CHECK: result type and shape operand ranks must match
func.func @f(%box: !fir.box<!fir.array<?xf32>>, %shape2: !fir.shape<2>) {
  %b = fir.rebox %box(%shape2) : (!fir.box<!fir.array<?xf32>>, !fir.shape<2>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

// CHECK: input must be a box or box address
func.func @f(%ref: !fir.ref<f32>) {
  %b = fir.rebox_assumed_rank %ref lbs ones : (!fir.ref<f32>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

// CHECK: must be a reference to characters
func.func @f(%ref: !fir.ref<f32>, %k: i32) {
  %b = fir.emboxchar %ref, %k : (!fir.ref<f32>, i32) -> !fir.boxchar<1>
  return
}

// -----

// CHECK: box_ref operand must have
func.func @f(%ref: !fir.ref<f32>) {
  %p = fir.box_offset %ref base_addr : (!fir.ref<f32>) -> !fir.llvm_ptr<!fir.ref<f32>>
  return
}

// -----

// CHECK: array and result must have the same type
func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  %b = fir.pack_array %box heap whole : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xi8>>
  return
}

// -----

// CHECK: 'innermost' is invalid for 1D arrays
func.func @f(%box: !fir.box<!fir.array<?xf32>>) {
  %b = fir.pack_array %box heap innermost : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
  return
}

// -----

// CHECK: requires all operands to have the same type
func.func @f(%box: !fir.box<!fir.array<?xf32>>, %class: !fir.class<none>) {
  "fir.unpack_array"(%box, %class) : (!fir.box<!fir.array<?xf32>>, !fir.class<none>) -> ()
  return
}
