// RUN: XDSL_ROUNDTRIP

func.func @loops(%n: index, %x: f32, %go: i1, %total: !fir.ref<f32>) {
  fir.do_loop %i = %n to %n step %n unordered reduce(#fir.reduce_attr<add> -> %total : !fir.ref<f32>) {
  }
  %last = fir.do_loop %j = %n to %n step %n -> index {
    fir.result %j : index
  }
  %end, %sum = fir.do_loop %k = %n to %n step %n iter_args(%partial = %x) -> (index, f32) attributes {loopAnnotation = #llvm.loop_annotation<unroll = <count = 4 : i64>>} {
    fir.result %k, %partial : index, f32
  }
  %done = fir.iterate_while (%l = %n to %n step %n) and (%ok = %go) {
    fir.result %ok : i1
  }
  %still, %value = fir.iterate_while (%m = %n to %n step %n) and (%more = %go) iter_args(%carried = %x) -> (f32) {
    fir.result %more, %carried : i1, f32
  }
  return
}
// CHECK:      func.func @loops(%n: index, %x: f32, %go: i1, %total: !fir.ref<f32>) {
// CHECK-NEXT:   fir.do_loop %i = %n to %n step %n unordered reduce(#fir.reduce_attr<add> -> %total : !fir.ref<f32>) {
// CHECK-NEXT:   }
// CHECK-NEXT:   %last = fir.do_loop %j = %n to %n step %n -> index {
// CHECK-NEXT:     fir.result %j : index
// CHECK-NEXT:   }
// CHECK-NEXT:   %end, %sum = fir.do_loop %k = %n to %n step %n iter_args(%partial = %x) -> (index, f32) attributes {loopAnnotation = #llvm.loop_annotation<unroll = <count = 4 : i64>>} {
// CHECK-NEXT:     fir.result %k, %partial : index, f32
// CHECK-NEXT:   }
// CHECK-NEXT:   %done = fir.iterate_while (%l = %n to %n step %n) and (%ok = %go) {
// CHECK-NEXT:     fir.result %ok : i1
// CHECK-NEXT:   }
// CHECK-NEXT:   %still, %value = fir.iterate_while (%m = %n to %n step %n) and (%more = %go) iter_args(%carried = %x) -> (f32) {
// CHECK-NEXT:     fir.result %more, %carried : i1, f32
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @conditionals(%go: i1, %x: f32) {
  fir.if %go weights([9, 1]) {
  }
  %chosen = fir.if %go -> (f32) {
    fir.result %x : f32
  } else {
    fir.result %x : f32
  }
  fir.unreachable
}
// CHECK:      func.func @conditionals(%go: i1, %x: f32) {
// CHECK-NEXT:   fir.if %go weights([9, 1]) {
// CHECK-NEXT:   }
// CHECK-NEXT:   %chosen = fir.if %go -> (f32) {
// CHECK-NEXT:     fir.result %x : f32
// CHECK-NEXT:   } else {
// CHECK-NEXT:     fir.result %x : f32
// CHECK-NEXT:   }
// CHECK-NEXT:   fir.unreachable
// CHECK-NEXT: }

func.func @selects(%k: i32, %any: !fir.class<none>) {
  fir.select %k : i32 [1, ^cases(%k : i32), unit, ^ranks]
^cases(%v: i32):
  fir.select_case %k : i32 [#fir.point, %v, ^ranks, #fir.interval, %v, %k, ^cases(%v : i32), #fir.lower, %v, ^types, unit, ^end]
^ranks:
  fir.select_rank %k : i32 [0, ^types, unit, ^end]
^types:
  fir.select_type %any : !fir.class<none> [#fir.type_is<i32>, ^end, #fir.class_is<!fir.type<base{x:i32}>>, ^end, unit, ^end]
^end:
  return
}
// CHECK:      func.func @selects(%k: i32, %any: !fir.class<none>) {
// CHECK-NEXT:   fir.select %k : i32 [1 : i64, ^cases(%k : i32), unit, ^ranks]
// CHECK-NEXT: ^cases(%v: i32):
// CHECK-NEXT:   fir.select_case %k : i32 [#fir.point, %v, ^ranks, #fir.interval, %v, %k, ^cases(%v : i32), #fir.lower, %v, ^types, unit, ^end]
// CHECK-NEXT: ^ranks:
// CHECK-NEXT:   fir.select_rank %k : i32 [0 : i64, ^types, unit, ^end]
// CHECK-NEXT: ^types:
// CHECK-NEXT:   fir.select_type %any : !fir.class<none> [#fir.type_is<i32>, ^end, #fir.class_is<!fir.type<base{x:i32}>>, ^end, unit, ^end]
// CHECK-NEXT: ^end:
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

fir.local {type = local} @scratch : f32
fir.declare_reduction @sum : f32 init {
^bb0(%mold: f32):
  fir.yield(%mold : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  fir.yield(%a : f32)
}
func.func @concurrent(%n: index, %t: !fir.ref<f32>, %s: !fir.ref<f32>) {
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) local(@scratch %t -> %own : !fir.ref<f32>) reduce(@sum #fir.reduce_attr<add> %s -> %part : !fir.ref<f32>) {
    }
  }
  return
}
// CHECK:      fir.local {type = local} @scratch : f32
// CHECK-NEXT: fir.declare_reduction @sum : f32 init {
// CHECK-NEXT: ^bb0(%mold: f32):
// CHECK-NEXT:   fir.yield(%mold : f32)
// CHECK-NEXT: } combiner {
// CHECK-NEXT: ^bb0(%a: f32, %b: f32):
// CHECK-NEXT:   fir.yield(%a : f32)
// CHECK-NEXT: }
// CHECK-NEXT: func.func @concurrent(%n: index, %t: !fir.ref<f32>, %s: !fir.ref<f32>) {
// CHECK-NEXT:   fir.do_concurrent {
// CHECK-NEXT:     fir.do_concurrent.loop (%i) = (%n) to (%n) step (%n) local(@scratch %t -> %own : !fir.ref<f32>) reduce(@sum #fir.reduce_attr<add> %s -> %part : !fir.ref<f32>) {
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
