// RUN: XDSL_ROUNDTRIP

func.func private @bounded() attributes {cuf.cluster_dims = #cuf.cluster_dims<x = 2 : i64, y = 1 : i64, z = 1 : i64>, cuf.launch_bounds = #cuf.launch_bounds<maxTPB = 128 : i64, minBPM = 4 : i64>, cuf.proc_attr = #cuf.cuda_proc<global>}
// CHECK:      func.func private @bounded() attributes {cuf.cluster_dims = #cuf.cluster_dims<x = 2 : i64, y = 1 : i64, z = 1 : i64>, cuf.launch_bounds = #cuf.launch_bounds<maxTPB = 128 : i64, minBPM = 4 : i64>, cuf.proc_attr = #cuf.cuda_proc<global>}

func.func @launches(%g: i32, %b: i32, %stream: !fir.ref<i64>) {
  cuf.kernel_launch @bounded<<<%g, %g, %g, %b, %b, %b>>>()
  cuf.kernel_launch @bounded<<<%g, %g, %g, %b, %b, %b, %g, %stream : !fir.ref<i64>>>>(%g) : (i32)
  return
}
// CHECK:      func.func @launches(%g: i32, %b: i32, %stream: !fir.ref<i64>) {
// CHECK-NEXT:   cuf.kernel_launch @bounded<<<%g, %g, %g, %b, %b, %b>>>()
// CHECK-NEXT:   cuf.kernel_launch @bounded<<<%g, %g, %g, %b, %b, %b, %g, %stream : !fir.ref<i64>>>>(%g) : (i32)
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

// The syntax has no place for a stream without the bytes before it.
func.func @stream_alone(%g: i32, %stream: !fir.ref<i64>) {
  "cuf.kernel_launch"(%g, %g, %g, %g, %g, %g, %stream) <{callee = @bounded, operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 0, 1, 0>}> : (i32, i32, i32, i32, i32, i32, !fir.ref<i64>) -> ()
  return
}
// CHECK:      func.func @stream_alone(%g: i32, %stream: !fir.ref<i64>) {
// CHECK-NEXT:   "cuf.kernel_launch"(%g, %g, %g, %g, %g, %g, %stream) <{callee = @bounded, operandSegmentSizes = array<i32: 1, 1, 1, 1, 1, 1, 0, 1, 0>}> : (i32, i32, i32, i32, i32, i32, !fir.ref<i64>) -> ()
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @loops(%g: i32, %b: i32, %n: index, %stream: !fir.ref<i64>, %total: !fir.ref<f32>) {
  cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
    "fir.end"() : () -> ()
  }
  cuf.kernel<<<%g, %b, stream = %stream : !fir.ref<i64>>>> (%j : index) = (%n : index) to (%n : index) step (%n : index) {
    "fir.end"() : () -> ()
  }
  cuf.kernel<<<(%g, %g), *>>> reduce(%total : !fir.ref<f32> : [#fir.reduce_attr<add>]) (%k : index, %l : index) = (%n, %n : index, index) to (%n, %n : index, index) step (%n, %n : index, index) {
    "fir.end"() : () -> ()
  } {n = 2 : i64}
  return
}
// CHECK:      func.func @loops(%g: i32, %b: i32, %n: index, %stream: !fir.ref<i64>, %total: !fir.ref<f32>) {
// CHECK-NEXT:   cuf.kernel<<<*, *>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
// CHECK-NEXT:     "fir.end"() : () -> ()
// CHECK-NEXT:   }
// CHECK-NEXT:   cuf.kernel<<<%g, %b, stream = %stream : !fir.ref<i64>>>> (%j : index) = (%n : index) to (%n : index) step (%n : index) {
// CHECK-NEXT:     "fir.end"() : () -> ()
// CHECK-NEXT:   }
// CHECK-NEXT:   cuf.kernel<<<(%g, %g), *>>> reduce(%total : !fir.ref<f32> : [#fir.reduce_attr<add>]) (%k : index, %l : index) = (%n, %n : index, index) to (%n, %n : index, index) step (%n, %n : index, index) {
// CHECK-NEXT:     "fir.end"() : () -> ()
// CHECK-NEXT:   } {n = 2 : i64}
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

gpu.module @kernels {
  gpu.func @scale() kernel {
    gpu.return
  }
}
func.func @registration() {
  %handle = cuf.register_module @kernels -> !llvm.ptr
  cuf.register_kernel @kernels::@scale(%handle : !llvm.ptr)
  return
}
// CHECK:      gpu.module @kernels {
// CHECK-NEXT:   gpu.func @scale() kernel {
// CHECK-NEXT:     gpu.return
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: func.func @registration() {
// CHECK-NEXT:   %handle = cuf.register_module @kernels -> !llvm.ptr
// CHECK-NEXT:   cuf.register_kernel @kernels::@scale(%handle : !llvm.ptr)
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
