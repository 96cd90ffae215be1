// RUN: XDSL_ROUNDTRIP

// The region keeps its branches, though the op has no results.
func.func @branches(%again: i1) {
  scf.execute_region {
    cf.br ^round
  ^round:
    cf.cond_br %again, ^round, ^done
  ^done:
    scf.yield
  }
  return
}
// CHECK:      scf.execute_region {
// CHECK-NEXT:   cf.br ^round
// CHECK-NEXT: ^round:
// CHECK-NEXT:   cf.cond_br %again, ^round, ^done
// CHECK-NEXT: ^done:
// CHECK-NEXT:   scf.yield
