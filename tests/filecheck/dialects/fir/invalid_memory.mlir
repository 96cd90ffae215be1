// RUN: XDSL_INVALID

// CHECK: result must point to the allocated type
func.func @f() {
  %p = "fir.alloca"() <{in_type = f32, operandSegmentSizes = array<i32: 0, 0>}> : () -> !fir.ref<i32>
  return
}

// -----

// CHECK: an extent is unknown
func.func @f() {
  %p = fir.allocmem !fir.array<?xf32>
  return
}

// -----

// CHECK: result must have the type that is loaded
func.func @f(%ref: !fir.ref<f32>) {
  %v = "fir.load"(%ref) : (!fir.ref<f32>) -> i32
  return
}

// -----

// CHECK: store value type must match memory reference type
func.func @f(%k: i32, %ref: !fir.ref<f32>) {
  "fir.store"(%k, %ref) : (i32, !fir.ref<f32>) -> ()
  return
}

// -----

// CHECK: source and destination must have the same value type
func.func @f(%array: !fir.ref<!fir.array<4xf32>>, %text: !fir.ref<!fir.char<1,4>>) {
  fir.copy %array to %text : !fir.ref<!fir.array<4xf32>>, !fir.ref<!fir.char<1,4>>
  return
}

// -----

// CHECK: value type must match memory reference type
func.func @f(%box: !fir.box<!fir.array<?xf32>>, %ref: !fir.ref<f32>) {
  fir.save_result %box to %ref : !fir.box<!fir.array<?xf32>>, !fir.ref<f32>
  return
}

// -----

// CHECK: not a reference to a character
func.func @f(%ref: !fir.ref<f32>, %k: i32, %text: !fir.ref<!fir.char<1,4>>) {
  fir.char_convert %ref for %k to %text : !fir.ref<f32>, i32, !fir.ref<!fir.char<1,4>>
  return
}

// -----

// CHECK: buffers must have different KIND values
func.func @f(%text: !fir.ref<!fir.char<1,4>>, %k: i32) {
  fir.char_convert %text for %k to %text : !fir.ref<!fir.char<1,4>>, i32, !fir.ref<!fir.char<1,4>>
  return
}

// -----

// CHECK: must have at most one length parameter
func.func @f(%text: !fir.ref<!fir.char<1,4>>, %k: i32) {
  %v = fir.declare %text typeparams %k, %k {uniq_name = "v"} : (!fir.ref<!fir.char<1,4>>, i32, i32) -> !fir.ref<!fir.char<1,4>>
  return
}

// -----

// CHECK: must be provided exactly one type parameter
func.func @f(%text: !fir.ref<!fir.char<1,4>>) {
  %v = fir.declare %text {uniq_name = "v"} : (!fir.ref<!fir.char<1,4>>) -> !fir.ref<!fir.char<1,4>>
  return
}

// -----

// CHECK: must not have length parameters
func.func @f(%ref: !fir.ref<f32>, %k: i32) {
  %v = fir.declare %ref typeparams %k {uniq_name = "v"} : (!fir.ref<f32>, i32) -> !fir.ref<f32>
  return
}

// -----

// CHECK: has conflicting shape and base operand ranks
func.func @f(%array: !fir.ref<!fir.array<4xf32>>, %shape2: !fir.shape<2>) {
  %v = fir.declare %array(%shape2) {uniq_name = "v"} : (!fir.ref<!fir.array<4xf32>>, !fir.shape<2>) -> !fir.ref<!fir.array<4xf32>>
  return
}

// -----

// CHECK: must have a shape operand that is a shape or shapeshift
func.func @f(%array: !fir.ref<!fir.array<4xf32>>, %shift: !fir.shift<1>) {
  %v = fir.declare %array(%shift) {uniq_name = "v"} : (!fir.ref<!fir.array<4xf32>>, !fir.shift<1>) -> !fir.ref<!fir.array<4xf32>>
  return
}

// -----

// CHECK: with a raw address base must have a shape operand
func.func @f(%array: !fir.ref<!fir.array<4xf32>>) {
  %v = fir.declare %array {uniq_name = "v"} : (!fir.ref<!fir.array<4xf32>>) -> !fir.ref<!fir.array<4xf32>>
  return
}

// -----

// CHECK: expected a reference, but got i32
func.func @f(%k: i32) {
  %v = "fir.load"(%k) : (i32) -> i32
  return
}
