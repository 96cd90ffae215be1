// RUN: XDSL_INVALID

// CHECK: one dynamic entry for each coordinate
func.func @f(%record: !fir.ref<!fir.type<point{x:f32}>>, %k: i32) {
  %p = "fir.coordinate_of"(%record, %k) <{baseType = !fir.ref<!fir.type<point{x:f32}>>, field_indices = array<i32: 0>}> : (!fir.ref<!fir.type<point{x:f32}>>, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: cannot apply to this element type
func.func @f(%ref: !fir.ref<f32>, %k: i32) {
  %p = fir.coordinate_of %ref, %k : (!fir.ref<f32>, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: 'y' is not a component of the type
func.func @f(%record: !fir.ref<!fir.type<point{x:f32}>>) {
  %p = fir.coordinate_of %record, y : (!fir.ref<!fir.type<point{x:f32}>>) -> !fir.ref<f32>
  return
}

// -----

// CHECK: must be a reference to an array
func.func @f(%ref: !fir.ref<f32>, %k: i32) {
  %p = fir.array_coor %ref %k : (!fir.ref<f32>, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: rank of dimension mismatched
func.func @f(%array: !fir.ref<!fir.array<4xf32>>, %shape2: !fir.shape<2>, %k: i32) {
  %p = fir.array_coor %array(%shape2) %k : (!fir.ref<!fir.array<4xf32>>, !fir.shape<2>, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: rank of dimension in slice mismatched
func.func @f(%box: !fir.box<!fir.array<?xf32>>, %slice2: !fir.slice<2>, %k: i32) {
  %p = fir.array_coor %box [%slice2] %k : (!fir.box<!fir.array<?xf32>>, !fir.slice<2>, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: number of indices do not match dim rank
func.func @f(%array: !fir.ref<!fir.array<4xf32>>, %shape: !fir.shape<1>, %k: i32) {
  %p = fir.array_coor %array(%shape) %k, %k : (!fir.ref<!fir.array<4xf32>>, !fir.shape<1>, i32, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: shape type rank mismatch
func.func @f(%k: i32) {
  %s = fir.shape %k : (i32) -> !fir.shape<2>
  return
}

// -----

// CHECK: requires a multiple of 2 args
func.func @f(%k: i32) {
  %s = fir.shape_shift %k : (i32) -> !fir.shapeshift<1>
  return
}

// -----

// CHECK: shift type rank mismatch
func.func @f(%k: i32) {
  %s = fir.shift %k : (i32) -> !fir.shift<2>
  return
}

// -----

// CHECK: requires a multiple of 3 args
func.func @f(%k: i32) {
  %s = fir.slice %k : (i32) -> !fir.slice<1>
  return
}

// -----

// CHECK: slice type rank mismatch
func.func @f(%k: i32) {
  %s = fir.slice %k, %k, %k : (i32, i32, i32) -> !fir.slice<2>
  return
}

// -----

// CHECK: number of indices != dimension of array
func.func @f(%value: !fir.array<2x2xf32>, %k: i32) {
  %v = fir.array_fetch %value, %k : (!fir.array<2x2xf32>, i32) -> f32
  return
}

// -----

// CHECK: must be result of a fir.array_load op
func.func @f(%value: !fir.array<2x2xf32>, %array: !fir.ref<!fir.array<4xf32>>) {
  fir.array_merge_store %value, %value to %array : !fir.array<2x2xf32>, !fir.array<2x2xf32>, !fir.ref<!fir.array<4xf32>>
  return
}

// -----

// CHECK: invalid type conversion from f32 to !fir.ref<f32>
func.func @f(%x: f32) {
  %p = fir.convert %x : (f32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: types must be identical except for volatility
func.func @f(%ref: !fir.ref<f32>) {
  %p = fir.volatile_cast %ref : (!fir.ref<f32>) -> !fir.ref<i32, volatile>
  return
}

// -----

// CHECK: must have either a value or an xlist
func.func @f() {
  %s = "fir.string_lit"() {size = 0 : i64} : () -> !fir.char<1,0>
  return
}

// -----

// CHECK: size must be non-negative
func.func @f() {
  %s = fir.string_lit ""(-1) : !fir.char<1,0>
  return
}

// -----

// CHECK: has uneven number of values in ranges
func.func @f(%value: !fir.array<2x2xf32>, %x: f32) {
  %v = "fir.insert_on_range"(%value, %x) <{coor = dense<0> : tensor<1xindex>}> : (!fir.array<2x2xf32>, f32) -> !fir.array<2x2xf32>
  return
}

// -----

// CHECK: negative range bound
func.func @f(%value: !fir.array<2x2xf32>, %x: f32) {
  %v = fir.insert_on_range %value, %x from (-1, 0) to (1, 1) : (!fir.array<2x2xf32>, f32) -> !fir.array<2x2xf32>
  return
}

// -----

// CHECK: derived type 't' is already defined differently
func.func @f() {
  %v = fir.undefined tuple<!fir.type<t{a:i8}>, !fir.type<t{b:i8}>>
  return
}
