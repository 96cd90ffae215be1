// RUN: xdsl-opt %s -p convert-scf-to-openmp | xdsl-opt | filecheck %s

// The ops that xDSL's own pass builds are read back as ours.
func.func @fill(%cells: memref<?xf32>, %x: f32, %n: index) {
  "scf.parallel"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^bb0(%i: index):
    memref.store %x, %cells[%i] : memref<?xf32>
    scf.reduce
  }) : (index, index, index) -> ()
  return
}
// CHECK:      omp.parallel {
// CHECK-NEXT:   omp.wsloop {
// CHECK-NEXT:     omp.loop_nest (%{{.*}}) : index = (%n) to (%n) step (%n) {
