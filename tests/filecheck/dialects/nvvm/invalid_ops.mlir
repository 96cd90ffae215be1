// RUN: XDSL_INVALID

// CHECK: a reduction needs an operator and a predicate
func.func @f() {
  %v = nvvm.barrier -> i32 {reductionOp = #nvvm.reduction<or>}
  return
}

// -----

// CHECK: a ballot returns an i32, and the other votes an i1
func.func @f(%k: i32, %go: i1) {
  %v = nvvm.vote.sync any %k, %go -> i32
  return
}
