// RUN: xdsl-opt %s | filecheck %s

// The names from before CUDA Fortran had a dialect are read, and printed as LLVM 22's.
func.func @early(%x: !fir.ref<f32> {fir.cuda_attr = #fir.cuda<device>}, %g: i32, %n: index) {
  %gain:2 = hlfir.declare %x {cuda_attr = #fir.cuda<managed>, uniq_name = "gain"} : (!fir.ref<f32>) -> (!fir.ref<f32>, !fir.ref<f32>)
  %bias = "fir.declare"(%x) <{cuda_attr = #fir.cuda<constant>, operandSegmentSizes = array<i32: 1, 0, 0, 0, 0>, uniq_name = "bias"}> : (!fir.ref<f32>) -> !fir.ref<f32>
  fir.cuda_kernel<<<*, (%g, %g)>>> (%i : index) = (%n : index) to (%n : index)  step (%n : index) {
    "fir.end"() : () -> ()
  } {n = 1 : i64}
  return
}
// CHECK:      func.func @early(%x: !fir.ref<f32> {cuf.data_attr = #cuf.cuda<device>}
// CHECK-NEXT:   hlfir.declare %x {data_attr = #cuf.cuda<managed>, uniq_name = "gain"}
// CHECK-NEXT:   fir.declare %x {data_attr = #cuf.cuda<constant>, uniq_name = "bias"}
// CHECK-NEXT:   cuf.kernel<<<*, (%g, %g)>>> (%i : index) = (%n : index) to (%n : index) step (%n : index) {
