// RUN: XDSL_INVALID

// CHECK: mask region must be terminated by an hlfir.yield
func.func @f() {
  hlfir.where {
    "fir.end"() : () -> ()
  } do {
  }
  return
}

// -----

// CHECK: body number of indices must match shape rank
func.func @f(%x: f32, %shape: !fir.shape<1>, %ref: !fir.ref<f32>) {
  hlfir.region_assign {
    hlfir.yield %x : f32
  } to {
    hlfir.elemental_addr %shape : !fir.shape<1> {
      hlfir.yield %ref : !fir.ref<f32>
    }
  }
  return
}

// -----

// CHECK: left-hand side region must be terminated by
func.func @f(%x: f32) {
  hlfir.region_assign {
    hlfir.yield %x : f32
  } to {
    "fir.end"() : () -> ()
  }
  return
}

// -----

// CHECK: user defined assignment region must have two arguments
func.func @f(%x: f32, %ref: !fir.ref<f32>) {
  hlfir.region_assign {
    hlfir.yield %x : f32
  } to {
    hlfir.yield %ref : !fir.ref<f32>
  } user_defined_assign (%from: f32) to () {
  }
  return
}

// -----

// CHECK: body region must have the index as its one argument
func.func @f(%k: i32) {
  hlfir.forall lb {
    hlfir.yield %k : i32
  } ub {
    hlfir.yield %k : i32
  } () {
  }
  return
}
