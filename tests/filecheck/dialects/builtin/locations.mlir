// RUN: xdsl-opt %s --print-debuginfo | xdsl-opt --print-debuginfo | filecheck %s

// An alias may be defined after its use, and may use another.
#before = loc("a.f90":1:2)
func.func @located(%x: f32 loc(#before)) {
  %a = fir.no_reassoc %x : f32 loc(#included)
  %b = "fir.no_reassoc"(%x) : (f32) -> f32 loc(callsite(#after at "caf\C3\A9.f90":5:6))
  %c = fir.no_reassoc %x : f32 loc(unknown)
  return
}
#after = loc("b.inc":3:4)
#included = loc(fused<#fir<loc_kind_array[ base,  inclusion]>>[#after, #before])

// CHECK:      func.func @located(%x: f32 loc("a.f90":1:2)) {
// CHECK-NEXT:   loc(fused<#fir<loc_kind_array[base, inclusion]>>["b.inc":3:4, "a.f90":1:2])
// CHECK-NEXT:   loc(callsite("b.inc":3:4 at "caf\C3\A9.f90":5:6))
// CHECK-NEXT:   loc(unknown)
// CHECK-NEXT:   func.return loc("{{.*}}locations.mlir":9:3)
