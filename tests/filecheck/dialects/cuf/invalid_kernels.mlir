// RUN: XDSL_INVALID

// CHECK: expect same number of values in lowerbound, upperbound and step
func.func @f(%n: index) {
  cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n, %n : index, index) step (%n : index) {
    "fir.end"() : () -> ()
  }
  return
}

// -----

// CHECK: expect one region argument for each loop
func.func @f(%n: index) {
  cuf.kernel<<<*, *>>> (%i : index, %j : index) = (%n : index) to (%n : index) step (%n : index) {
    "fir.end"() : () -> ()
  }
  return
}

// -----

// CHECK: expect same number of values in reduce operands and reduce attributes
func.func @f(%ref: !fir.ref<f32>, %n: index) {
  cuf.kernel<<<*, *>>> reduce(%ref : !fir.ref<f32> : []) (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    "fir.end"() : () -> ()
  }
  return
}

// -----

// CHECK: expect reduce attributes to be ReduceAttr
func.func @f(%ref: !fir.ref<f32>, %n: index) {
  cuf.kernel<<<*, *>>> reduce(%ref : !fir.ref<f32> : [1]) (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    "fir.end"() : () -> ()
  }
  return
}

// -----

// CHECK: stream is expected to be an i64 reference
func.func @f(%k: i32, %ref: !fir.ref<f32>) {
  cuf.kernel_launch @k<<<%k, %k, %k, %k, %k, %k, %k, %ref : !fir.ref<f32>>>>()
  return
}

// -----

// CHECK: '>' expected
func.func @f(%k: i32) {
  cuf.kernel_launch @k<<<%k, %k, %k, %k, %k, %k>>()
  return
}

// -----

// CHECK: expect a module and a kernel name
func.func @f(%ptr: !llvm.ptr) {
  cuf.register_kernel @k(%ptr : !llvm.ptr)
  return
}

// -----

// CHECK: gpu module not found
func.func @f(%ptr: !llvm.ptr) {
  cuf.register_kernel @m::@k(%ptr : !llvm.ptr)
  return
}

// -----

// CHECK: device function not found
gpu.module @m {
}
func.func @f(%ptr: !llvm.ptr) {
  cuf.register_kernel @m::@k(%ptr : !llvm.ptr)
  return
}

// -----

// CHECK: only kernel gpu.func can be registered
gpu.module @m {
  gpu.func @k() {
    gpu.return
  }
}
func.func @f(%ptr: !llvm.ptr) {
  cuf.register_kernel @m::@k(%ptr : !llvm.ptr)
  return
}

// -----

// CHECK: only gpu.kernel llvm.func can be registered
gpu.module @m {
  llvm.func @k()
}
func.func @f(%ptr: !llvm.ptr) {
  cuf.register_kernel @m::@k(%ptr : !llvm.ptr)
  return
}
