// RUN: XDSL_INVALID

// CHECK: result must be polymorphic when mold is present
func.func @f(%shape: !fir.shape<1>, %class: !fir.class<none>, %x: f32) {
  %e = hlfir.elemental %shape mold %class : (!fir.shape<1>, !fir.class<none>) -> !hlfir.expr<?xf32> {
  ^bb0(%i: index):
    hlfir.yield_element %x : f32
  }
  return
}

// -----

// CHECK: shape rank must match the result rank
func.func @f() {
  %e = hlfir.eval_in_mem : () -> !hlfir.expr<?xf32> {
  }
  return
}

// -----

// CHECK: result rank and expr rank do not match
func.func @f(%expr: !hlfir.expr<?xf32>) {
  %s = hlfir.shape_of %expr : (!hlfir.expr<?xf32>) -> !fir.shape<2>
  return
}

// -----

// CHECK: dimension index out of bounds
func.func @f(%shape: !fir.shape<1>) {
  %e = hlfir.get_extent %shape {dim = 1 : index} : (!fir.shape<1>) -> index
  return
}

// -----

// CHECK: must be provided at least two string operands
func.func @f(%text: !fir.ref<!fir.char<1,4>>, %n: index) {
  %e = hlfir.concat %text len %n : (!fir.ref<!fir.char<1,4>>, index) -> !hlfir.expr<!fir.char<1,4>>
  return
}

// -----

// CHECK: expected a character entity
func.func @f(%ref: !fir.ref<f32>) {
  %e = hlfir.char_trim %ref : (!fir.ref<f32>) -> !hlfir.expr<!fir.char<1,?>>
  return
}

// -----

// CHECK: expected an array
func.func @f(%ref: !fir.ref<f32>) {
  %v = hlfir.sum %ref : (!fir.ref<f32>) -> f32
  return
}

// -----

// CHECK: MASK must be conformable to ARRAY
func.func @f(%expr: !hlfir.expr<?xf32>, %mask2: !hlfir.expr<?x?x!fir.logical<4>>) {
  %v = hlfir.sum %expr mask %mask2 : (!hlfir.expr<?xf32>, !hlfir.expr<?x?x!fir.logical<4>>) -> f32
  return
}

// -----

// CHECK: result rank must be 0
func.func @f(%expr: !hlfir.expr<?xf32>) {
  %v = hlfir.sum %expr : (!hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

// CHECK: both arrays must have rank 1
func.func @f(%expr: !hlfir.expr<?xf32>) {
  %v = hlfir.dot_product %expr %expr : (!hlfir.expr<?xf32>, !hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

// CHECK: the ranks must be those of a matrix product
func.func @f(%expr: !hlfir.expr<?xf32>) {
  %v = hlfir.matmul %expr %expr : (!hlfir.expr<?xf32>, !hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

// CHECK: input and output arrays should have rank 2
func.func @f(%expr: !hlfir.expr<?xf32>) {
  %v = hlfir.transpose %expr : (!hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
  return
}

// -----

// CHECK: input and output arrays should have the same rank
func.func @f(%expr: !hlfir.expr<?xf32>, %k: i32) {
  %v = hlfir.cshift %expr %k : (!hlfir.expr<?xf32>, i32) -> !hlfir.expr<?x?xf32>
  return
}

// -----

// CHECK: SHAPE must be an array of rank 1
func.func @f(%expr: !hlfir.expr<?xf32>, %mask2: !hlfir.expr<?x?x!fir.logical<4>>) {
  %v = hlfir.reshape %expr %mask2 : (!hlfir.expr<?xf32>, !hlfir.expr<?x?x!fir.logical<4>>) -> !hlfir.expr<?xf32>
  return
}
