// RUN: XDSL_ROUNDTRIP

!ref = !fir.ref<f32>
acc.private.recipe @own : !ref init {
^bb0(%mold: !ref):
  acc.yield %mold : !ref
}
acc.firstprivate.recipe @copied : !ref init {
^bb0(%mold: !ref):
  acc.yield %mold : !ref
} copy {
^bb0(%from: !ref, %to: !ref):
  acc.terminator
}
acc.reduction.recipe @sum : !ref reduction_operator <add> init {
^bb0(%mold: !ref):
  acc.yield %mold : !ref
} combiner {
^bb0(%a: !ref, %b: !ref):
  acc.yield %a : !ref
}
// CHECK:      acc.private.recipe @own : !fir.ref<f32> init {
// CHECK-NEXT: ^bb0(%mold: !fir.ref<f32>):
// CHECK-NEXT:   acc.yield %mold : !fir.ref<f32>
// CHECK-NEXT: }
// CHECK-NEXT: acc.firstprivate.recipe @copied : !fir.ref<f32> init {
// CHECK-NEXT: ^bb0(%mold: !fir.ref<f32>):
// CHECK-NEXT:   acc.yield %mold : !fir.ref<f32>
// CHECK-NEXT: } copy {
// CHECK-NEXT: ^bb0(%from: !fir.ref<f32>, %to: !fir.ref<f32>):
// CHECK-NEXT:   acc.terminator
// CHECK-NEXT: }
// CHECK-NEXT: acc.reduction.recipe @sum : !fir.ref<f32> reduction_operator <add> init {
// CHECK-NEXT: ^bb0(%mold: !fir.ref<f32>):
// CHECK-NEXT:   acc.yield %mold : !fir.ref<f32>
// CHECK-NEXT: } combiner {
// CHECK-NEXT: ^bb0(%a: !fir.ref<f32>, %b: !fir.ref<f32>):
// CHECK-NEXT:   acc.yield %a : !fir.ref<f32>
// CHECK-NEXT: }

func.func @compute(%x: !ref, %n: i32, %go: i1) {
  %private = acc.private varPtr(%x : !ref) recipe(@own) -> !ref
  %first = acc.firstprivate varPtr(%x : !ref) recipe(@copied) -> !ref
  %mapped = acc.firstprivate_map varPtr(%x : !ref) -> !ref
  %reduced = acc.reduction varPtr(%x : !ref) recipe(@sum) -> !ref
  acc.parallel combined(loop) vector_length(%n : i32, %n : i32 [#acc.device_type<nvidia>]) num_gangs({%n : i32, %n : i32}) firstprivate(%first : !ref) async {
    %cached = acc.cache varPtr(%x : !ref) -> !ref
    acc.loop combined(parallel) vector gang({num=%n : i32, static=%n : i32}) worker(%n : i32) tile({%n : i32}) private(%private : !ref) reduction(%reduced : !ref) cache(%cached : !ref) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      acc.yield
    } attributes {independent = [#acc.device_type<none>]}
    acc.yield
  }
  acc.serial self(%go) wait {
    acc.loop control(%j : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
      acc.yield
    } attributes {seq = [#acc.device_type<none>]}
    acc.yield
  }
  acc.kernels num_workers(%n : i32) {
    acc.terminator
  } attributes {asyncOnly = [#acc.device_type<nvidia>]}
  acc.kernel_environment async(%n : i32) {
    acc.wait
  }
  return
}
// CHECK:      func.func @compute(%x: !fir.ref<f32>, %n: i32, %go: i1) {
// CHECK-NEXT:   %private = acc.private varPtr(%x : !fir.ref<f32>) recipe(@own) -> !fir.ref<f32>
// CHECK-NEXT:   %first = acc.firstprivate varPtr(%x : !fir.ref<f32>) recipe(@copied) -> !fir.ref<f32>
// CHECK-NEXT:   %mapped = acc.firstprivate_map varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   %reduced = acc.reduction varPtr(%x : !fir.ref<f32>) recipe(@sum) -> !fir.ref<f32>
// CHECK-NEXT:   acc.parallel combined(loop) async firstprivate(%first : !fir.ref<f32>) num_gangs({%n : i32, %n : i32}) vector_length(%n : i32, %n : i32 [#acc.device_type<nvidia>]) {
// CHECK-NEXT:     %cached = acc.cache varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:     acc.loop combined(parallel) gang({num=%n : i32, static=%n : i32}) worker(%n : i32) vector private(%private : !fir.ref<f32>) tile({%n : i32}) reduction(%reduced : !fir.ref<f32>) cache(%cached : !fir.ref<f32>) control(%i : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
// CHECK-NEXT:       acc.yield
// CHECK-NEXT:     } attributes {independent = [#acc.device_type<none>]}
// CHECK-NEXT:     acc.yield
// CHECK-NEXT:   }
// CHECK-NEXT:   acc.serial wait self(%go) {
// CHECK-NEXT:     acc.loop control(%j : i32) = (%n : i32) to (%n : i32) step (%n : i32) {
// CHECK-NEXT:       acc.yield
// CHECK-NEXT:     } attributes {seq = [#acc.device_type<none>]}
// CHECK-NEXT:     acc.yield
// CHECK-NEXT:   }
// CHECK-NEXT:   acc.kernels num_workers(%n : i32) {
// CHECK-NEXT:     acc.terminator
// CHECK-NEXT:   } attributes {asyncOnly = [#acc.device_type<nvidia>]}
// CHECK-NEXT:   acc.kernel_environment async(%n : i32) {
// CHECK-NEXT:     acc.wait
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @atomics(%x: !ref, %v: !ref, %value: f32, %go: i1) {
  acc.atomic.write if(%go) %x = %value : !ref, f32
  acc.atomic.capture {
    acc.atomic.update %x : !ref {
    ^bb0(%old: f32):
      acc.yield %value : f32
    }
    acc.atomic.read %v = %x : !ref, !ref, f32
  }
  return
}
// CHECK:      func.func @atomics(%x: !fir.ref<f32>, %v: !fir.ref<f32>, %value: f32, %go: i1) {
// CHECK-NEXT:   acc.atomic.write if(%go) %x = %value : !fir.ref<f32>, f32
// CHECK-NEXT:   acc.atomic.capture {
// CHECK-NEXT:     acc.atomic.update %x : !fir.ref<f32> {
// CHECK-NEXT:     ^bb0(%old: f32):
// CHECK-NEXT:       acc.yield %value : f32
// CHECK-NEXT:     }
// CHECK-NEXT:     acc.atomic.read %v = %x : !fir.ref<f32>, !fir.ref<f32>, f32
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
