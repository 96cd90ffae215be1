// RUN: XDSL_ROUNDTRIP

!point = !fir.type<point{tags:!fir.array<2x2x!fir.type<tag{id:i32}>>,x:f32}>
func.func @components(%p: !fir.ref<!point>, %i: index) {
  %x = fir.coordinate_of %p, x : (!fir.ref<!point>) -> !fir.ref<f32>
  %id = fir.coordinate_of %p, tags, %i, %i, id : (!fir.ref<!point>, index, index) -> !fir.ref<i32>
  %field = fir.field_index x, !point
  %length = fir.len_param_index n, !fir.type<sized(n:i32){a:f32}>
  return
}
// CHECK:      func.func @components(%p: !fir.ref<!fir.type<point{tags:!fir.array<2x2x!fir.type<tag{id:i32}>>,x:f32}>>, %i: index) {
// CHECK-NEXT:   %x = fir.coordinate_of %p, x : (!fir.ref<!fir.type<point{tags:!fir.array<2x2x!fir.type<tag{id:i32}>>,x:f32}>>) -> !fir.ref<f32>
// CHECK-NEXT:   %id = fir.coordinate_of %p, tags, %i, %i, id : (!fir.ref<!fir.type<point{tags:!fir.array<2x2x!fir.type<tag{id:i32}>>,x:f32}>>, index, index) -> !fir.ref<i32>
// CHECK-NEXT:   %field = fir.field_index x, !fir.type<point{tags:!fir.array<2x2x!fir.type<tag{id:i32}>>,x:f32}>
// CHECK-NEXT:   %length = fir.len_param_index n, !fir.type<sized(n:i32){a:f32}>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @constants(%x: f32) {
  %text = fir.string_lit "caf\C3\A9"(5) : !fir.char<1,5>
  %bytes = fir.string_lit "\FF\00"(2) : !fir.char<1,2>
  %wide = fir.string_lit dense<[937, 97]> : vector<2xi32>(2) : !fir.char<4,2>
  %zeros = fir.zero_bits !fir.array<4x2xf32>
  %filled = fir.insert_on_range %zeros, %x from (1, 0) to (3, 1) : (!fir.array<4x2xf32>, f32) -> !fir.array<4x2xf32>
  %blank = fir.undefined complex<f32>
  %z = fir.insert_value %blank, %x, [0 : index] : (complex<f32>, f32) -> complex<f32>
  %re = fir.extract_value %z, [0 : index] : (complex<f32>) -> f32
  %kept = fir.no_reassoc %re : f32
  %whole = fir.convert %kept : (f32) -> i64
  return
}
// CHECK:      func.func @constants(%x: f32) {
// CHECK-NEXT:   %text = fir.string_lit "caf\C3\A9"(5) : !fir.char<1,5>
// CHECK-NEXT:   %bytes = fir.string_lit "\FF\00"(2) : !fir.char<1,2>
// CHECK-NEXT:   %wide = fir.string_lit dense<[937, 97]> : vector<2xi32>(2) : !fir.char<4,2>
// CHECK-NEXT:   %zeros = fir.zero_bits !fir.array<4x2xf32>
// CHECK-NEXT:   %filled = fir.insert_on_range %zeros, %x from (1, 0) to (3, 1) : (!fir.array<4x2xf32>, f32) -> !fir.array<4x2xf32>
// CHECK-NEXT:   %blank = fir.undefined complex<f32>
// CHECK-NEXT:   %z = fir.insert_value %blank, %x, [0 : index] : (complex<f32>, f32) -> complex<f32>
// CHECK-NEXT:   %re = fir.extract_value %z, [0 : index] : (complex<f32>) -> f32
// CHECK-NEXT:   %kept = fir.no_reassoc %re : f32
// CHECK-NEXT:   %whole = fir.convert %kept : (f32) -> i64
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @complex(%z: complex<f32>) {
  %sum = fir.addc %z, %z {fastmath = #arith.fastmath<contract>} : complex<f32>
  %difference = fir.subc %z, %z : complex<f32>
  %product = fir.mulc %z, %z : complex<f32>
  %quotient = fir.divc %z, %z : complex<f32>
  %negated = fir.negc %z : complex<f32>
  %differ = fir.cmpc "une", %z, %sum : complex<f32>
  return
}
// CHECK:      func.func @complex(%z: complex<f32>) {
// CHECK-NEXT:   %sum = fir.addc %z, %z {fastmath = #arith.fastmath<contract>} : complex<f32>
// CHECK-NEXT:   %difference = fir.subc %z, %z : complex<f32>
// CHECK-NEXT:   %product = fir.mulc %z, %z : complex<f32>
// CHECK-NEXT:   %quotient = fir.divc %z, %z : complex<f32>
// CHECK-NEXT:   %negated = fir.negc %z : complex<f32>
// CHECK-NEXT:   %differ = fir.cmpc "une", %z, %sum : complex<f32>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

!array = !fir.array<4xf32>
func.func @array_values(%a: !fir.ref<!array>, %shape: !fir.shape<1>, %i: index) {
  %address = fir.array_coor %a(%shape) %i : (!fir.ref<!array>, !fir.shape<1>, index) -> !fir.ref<f32>
  %value = fir.array_load %a(%shape) : (!fir.ref<!array>, !fir.shape<1>) -> !array
  %x = fir.array_fetch %value, %i : (!array, index) -> f32
  %updated = fir.array_update %value, %x, %i : (!array, f32, index) -> !array
  %slot, %modified = fir.array_modify %updated, %i : (!array, index) -> (!fir.ref<f32>, !array)
  %element = fir.array_access %modified, %i : (!array, index) -> !fir.ref<f32>
  %amended = fir.array_amend %modified, %element : (!array, !fir.ref<f32>) -> !array
  fir.array_merge_store %value, %amended to %a : !array, !array, !fir.ref<!array>
  return
}
// CHECK:      func.func @array_values(%a: !fir.ref<!fir.array<4xf32>>, %shape: !fir.shape<1>, %i: index) {
// CHECK-NEXT:   %address = fir.array_coor %a(%shape) %i : (!fir.ref<!fir.array<4xf32>>, !fir.shape<1>, index) -> !fir.ref<f32>
// CHECK-NEXT:   %value = fir.array_load %a(%shape) : (!fir.ref<!fir.array<4xf32>>, !fir.shape<1>) -> !fir.array<4xf32>
// CHECK-NEXT:   %x = fir.array_fetch %value, %i : (!fir.array<4xf32>, index) -> f32
// CHECK-NEXT:   %updated = fir.array_update %value, %x, %i : (!fir.array<4xf32>, f32, index) -> !fir.array<4xf32>
// CHECK-NEXT:   %slot, %modified = fir.array_modify %updated, %i : (!fir.array<4xf32>, index) -> (!fir.ref<f32>, !fir.array<4xf32>)
// CHECK-NEXT:   %element = fir.array_access %modified, %i : (!fir.array<4xf32>, index) -> !fir.ref<f32>
// CHECK-NEXT:   %amended = fir.array_amend %modified, %element : (!fir.array<4xf32>, !fir.ref<f32>) -> !fir.array<4xf32>
// CHECK-NEXT:   fir.array_merge_store %value, %amended to %a : !fir.array<4xf32>, !fir.array<4xf32>, !fir.ref<!fir.array<4xf32>>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
