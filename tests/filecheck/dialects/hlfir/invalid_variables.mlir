// RUN: XDSL_INVALID

// CHECK: second result type must match input memref type
func.func @f(%ref: !fir.ref<f32>) {
  %v:2 = hlfir.declare %ref {uniq_name = "v"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<i32>)
  return
}

// -----

// CHECK: is_triplet must account for every index
func.func @f(%box: !fir.box<!fir.array<?xf32>>, %k: i32) {
  %p = "hlfir.designate"(%box, %k) <{is_triplet = array<i1: true>, operandSegmentSizes = array<i32: 1, 0, 1, 0, 0, 0>}> : (!fir.box<!fir.array<?xf32>>, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: substring must have 2 indices when provided
func.func @f(%text: !fir.ref<!fir.char<1,4>>, %k: i32) {
  %p = hlfir.designate %text substr %k : (!fir.ref<!fir.char<1,4>>, i32) -> !fir.ref<!fir.char<1,4>>
  return
}

// -----

// CHECK: component y is not a component of memref element type
func.func @f(%record: !fir.ref<!fir.type<point{x:f32}>>) {
  %p = hlfir.designate %record{"y"} : (!fir.ref<!fir.type<point{x:f32}>>) -> !fir.ref<f32>
  return
}

// -----

// CHECK: indices number must match memref rank
func.func @f(%box: !fir.box<!fir.array<?xf32>>, %k: i32) {
  %p = hlfir.designate %box (%k, %k) : (!fir.box<!fir.array<?xf32>>, i32, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: memref must be a derived type
func.func @f(%ref: !fir.ref<f32>) {
  %p = hlfir.parent_comp %ref : (!fir.ref<f32>) -> !fir.ref<!fir.type<point{x:f32}>>
  return
}

// -----

// CHECK: lhs must be an allocatable when `realloc` is set
func.func @f(%x: f32, %ref: !fir.ref<f32>) {
  hlfir.assign %x to %ref realloc : f32, !fir.ref<f32>
  return
}

// -----

// CHECK: `realloc` must be set when `keep_lhs_length_if_realloc` is set
func.func @f(%text: !fir.ref<!fir.char<1,4>>) {
  hlfir.assign %text to %text keep_lhs_len : !fir.ref<!fir.char<1,4>>, !fir.ref<!fir.char<1,4>>
  return
}
