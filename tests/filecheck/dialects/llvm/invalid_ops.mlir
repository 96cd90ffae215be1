// RUN: XDSL_INVALID

// CHECK: expected at least 'monotonic' ordering
func.func @f(%ptr: !llvm.ptr, %k: i32) {
  %v = llvm.atomicrmw add %ptr, %k unordered : !llvm.ptr, i32
  return
}

// -----

// CHECK: result must have the type of the value
func.func @f(%ptr: !llvm.ptr, %k: i32) {
  %v = "llvm.atomicrmw"(%ptr, %k) <{bin_op = 1, ordering = 2}> : (!llvm.ptr, i32) -> i64
  return
}

// -----

// CHECK: ordering must be at least 'monotonic'
func.func @f(%ptr: !llvm.ptr, %k: i32) {
  %v = llvm.cmpxchg %ptr, %k, %k not_atomic monotonic : !llvm.ptr, i32
  return
}

// -----

// CHECK: the compared and the new value must have the same type
func.func @f(%ptr: !llvm.ptr, %k: i32, %wide: i64) {
  %v = "llvm.cmpxchg"(%ptr, %k, %wide) <{success_ordering = 2, failure_ordering = 2}> : (!llvm.ptr, i32, i64) -> !llvm.struct<(i64, i1)>
  return
}

// -----

// CHECK: can be given only acquire, release, acq_rel, and seq_cst orderings
func.func @f() {
  llvm.fence monotonic
  return
}

// -----

// CHECK: expected 2 operand(s)
func.func @f(%k: i32) {
  %v = llvm.intr.smax(%k) : (i32) -> i32
  return
}

// -----

// CHECK: expects number of case values to match number of case destinations
func.func @f(%k: i32) {
  "llvm.switch"(%k) [^end] <{case_operand_segments = array<i32>, case_values = dense<1> : vector<1xi32>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^end:
  return
}

// -----

// CHECK: ctors, priorities, and data must have the same number of elements
llvm.mlir.global_ctors ctors = [], priorities = [0 : i32], data = []
