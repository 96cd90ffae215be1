// RUN: XDSL_ROUNDTRIP

func.func @memory(%n: index, %length: i32, %x: f32, %narrow: !fir.ref<!fir.char<1,4>>, %wide: !fir.ref<!fir.char<4,4>>) {
  %scalar = fir.alloca f32 {bindc_name = "s", pinned}
  %text = fir.alloca !fir.char<1,?>(%length : i32)
  %heap = fir.allocmem !fir.array<?x?xf32>, %n, %n
  fir.store %x to %scalar : !fir.ref<f32>
  %loaded = fir.load %scalar {nontemporal} : !fir.ref<f32>
  fir.freemem %heap : !fir.heap<!fir.array<?x?xf32>>
  fir.copy %narrow to %narrow no_overlap : !fir.ref<!fir.char<1,4>>, !fir.ref<!fir.char<1,4>>
  fir.char_convert %narrow for %n to %wide : !fir.ref<!fir.char<1,4>>, index, !fir.ref<!fir.char<4,4>>
  fir.prefetch %scalar {write, data, localityHint = 2 : i32} : !fir.ref<f32>
  %volatile = fir.volatile_cast %scalar : (!fir.ref<f32>) -> !fir.ref<f32, volatile>
  return
}
// CHECK:      func.func @memory(%n: index, %length: i32, %x: f32, %narrow: !fir.ref<!fir.char<1,4>>, %wide: !fir.ref<!fir.char<4,4>>) {
// CHECK-NEXT:   %scalar = fir.alloca f32 {bindc_name = "s", pinned}
// CHECK-NEXT:   %text = fir.alloca !fir.char<1,?>(%length : i32)
// CHECK-NEXT:   %heap = fir.allocmem !fir.array<?x?xf32>, %n, %n
// CHECK-NEXT:   fir.store %x to %scalar : !fir.ref<f32>
// CHECK-NEXT:   %loaded = fir.load %scalar {nontemporal} : !fir.ref<f32>
// CHECK-NEXT:   fir.freemem %heap : !fir.heap<!fir.array<?x?xf32>>
// CHECK-NEXT:   fir.copy %narrow to %narrow no_overlap : !fir.ref<!fir.char<1,4>>, !fir.ref<!fir.char<1,4>>
// CHECK-NEXT:   fir.char_convert %narrow for %n to %wide : !fir.ref<!fir.char<1,4>>, index, !fir.ref<!fir.char<4,4>>
// CHECK-NEXT:   fir.prefetch %scalar {write, data, localityHint = 2 : i32} : !fir.ref<f32>
// CHECK-NEXT:   %volatile = fir.volatile_cast %scalar : (!fir.ref<f32>) -> !fir.ref<f32, volatile>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

// MLIR's syntax takes every extent for an index, so this one stays generic.
func.func @narrow_extent(%n: i32) {
  %array = "fir.alloca"(%n) <{in_type = !fir.array<?xf32>, operandSegmentSizes = array<i32: 0, 1>}> : (i32) -> !fir.ref<!fir.array<?xf32>>
  return
}
// CHECK:      func.func @narrow_extent(%n: i32) {
// CHECK-NEXT:   %array = "fir.alloca"(%n) <{in_type = !fir.array<?xf32>, operandSegmentSizes = array<i32: 0, 1>}> : (i32) -> !fir.ref<!fir.array<?xf32>>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @declare(%x: !fir.ref<f32>, %common: !fir.ref<!fir.array<8xi8>>) {
  fir.use_stmt "m" only_symbols[[@a]] renames[[#fir.use_rename<"b", @c>]]
  %scope = fir.dummy_scope : !fir.dscope
  %dummy = fir.declare %x dummy_scope %scope arg 1 {fortran_attrs = #fir.var_attrs<intent_in, target>, uniq_name = "x"} : (!fir.ref<f32>, !fir.dscope) -> !fir.ref<f32>
  %member = fir.declare %x storage(%common[4]) {uniq_name = "y"} : (!fir.ref<f32>, !fir.ref<!fir.array<8xi8>>) -> !fir.ref<f32>
  return
}
// CHECK:      func.func @declare(%x: !fir.ref<f32>, %common: !fir.ref<!fir.array<8xi8>>) {
// CHECK-NEXT:   fir.use_stmt "m" only_symbols{{\[\[}}@a]] renames{{\[\[}}#fir.use_rename<"b", @c>]]
// CHECK-NEXT:   %scope = fir.dummy_scope : !fir.dscope
// CHECK-NEXT:   %dummy = fir.declare %x dummy_scope %scope arg 1 {fortran_attrs = #fir.var_attrs<intent_in, target>, uniq_name = "x"} : (!fir.ref<f32>, !fir.dscope) -> !fir.ref<f32>
// CHECK-NEXT:   %member = fir.declare %x storage(%common[4]) {uniq_name = "y"} : (!fir.ref<f32>, !fir.ref<!fir.array<8xi8>>) -> !fir.ref<f32>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
