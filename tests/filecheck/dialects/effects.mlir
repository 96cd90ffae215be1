// RUN: xdsl-opt %s -p cse,dce,canonicalize | filecheck %s

// An address is computed once, and a load is repeated only after a store.
func.func @loads(%p: !fir.ref<!fir.type<point{x:f32}>>, %x: f32) -> (f32, f32, f32) {
  %address = fir.coordinate_of %p, x : (!fir.ref<!fir.type<point{x:f32}>>) -> !fir.ref<f32>
  %same = fir.coordinate_of %p, x : (!fir.ref<!fir.type<point{x:f32}>>) -> !fir.ref<f32>
  %first = fir.load %address : !fir.ref<f32>
  %second = fir.load %same : !fir.ref<f32>
  fir.store %x to %same : !fir.ref<f32>
  %third = fir.load %address : !fir.ref<f32>
  return %first, %second, %third : f32, f32, f32
}
// CHECK-LABEL: @loads
// CHECK-NEXT:    %address = fir.coordinate_of
// CHECK-NEXT:    %first = fir.load %address
// CHECK-NEXT:    fir.store %x to %address
// CHECK-NEXT:    %third = fir.load %address
// CHECK-NEXT:    return %first, %first, %third

// Conversions of one value to addresses of different types stay apart.
func.func @conversions(%bits: i64) -> (!fir.ref<f32>, !fir.ref<i32>) {
  %real = fir.convert %bits : (i64) -> !fir.ref<f32>
  %integer = fir.convert %bits : (i64) -> !fir.ref<i32>
  return %real, %integer : !fir.ref<f32>, !fir.ref<i32>
}
// CHECK-LABEL: @conversions
// CHECK:         return %real, %integer

// Two allocations are two variables, and one that nothing uses goes.
func.func @allocations() -> (!fir.ref<f32>, !fir.ref<f32>) {
  %a = fir.alloca f32
  %b = fir.alloca f32
  %unused = fir.alloca f32
  return %a, %b : !fir.ref<f32>, !fir.ref<f32>
}
// CHECK-LABEL: @allocations
// CHECK-NEXT:    %a = fir.alloca
// CHECK-NEXT:    %b = fir.alloca
// CHECK-NEXT:    return %a, %b

// These act on memory or on other threads though nothing uses their results.
func.func @kept(%v: !fir.ref<f32, volatile>, %x: !fir.ref<f32>, %p: !llvm.ptr, %k: i32) {
  %volatile = fir.load %v : !fir.ref<f32, volatile>
  %old = llvm.atomicrmw add %p, %k seq_cst : !llvm.ptr, i32
  nvvm.barrier0
  acc.atomic.update %x : !fir.ref<f32> {
  ^bb0(%before: f32):
    acc.yield %before : f32
  }
  omp.atomic.update %x : !fir.ref<f32> {
  ^bb0(%before: f32):
    omp.yield(%before : f32)
  }
  acc.parallel wait {
    acc.yield
  }
  return
}
// CHECK-LABEL: @kept
// CHECK-NEXT:    fir.load
// CHECK-NEXT:    llvm.atomicrmw
// CHECK-NEXT:    nvvm.barrier0
// CHECK-NEXT:    acc.atomic.update
// CHECK:         omp.atomic.update
// CHECK:         acc.parallel

// Folding in double precision would make these two equal.
func.func @wide() -> (f128, f128, f128) {
  %one = arith.constant 1.0 : f128
  %next = arith.constant 0x3FFF0000000000000000000000000001 : f128
  %gap = arith.subf %next, %one : f128
  return %one, %next, %gap : f128, f128, f128
}
// CHECK-LABEL: @wide
// CHECK:         %gap = arith.subf %next, %one
