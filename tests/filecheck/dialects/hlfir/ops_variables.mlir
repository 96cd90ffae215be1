// RUN: XDSL_ROUNDTRIP

!array = !fir.array<?xcomplex<f32>>
!box = !fir.box<!array>
func.func @variables(%a: !box, %i: index, %shape: !fir.shape<1>, %temp: !fir.ref<!fir.box<!fir.heap<!array>>>, %x: f32) {
  %variable, %base = hlfir.declare %a {data_attr = #cuf.cuda<managed>, uniq_name = "a"} : (!box) -> (!box, !box)
  %part = hlfir.designate %variable (%i) imag : (!box, index) -> !fir.ref<f32>
  %section = hlfir.designate %variable (%i:%i:%i) shape %shape : (!box, index, index, index, !fir.shape<1>) -> !box
  hlfir.assign %section to %temp realloc : !box, !fir.ref<!fir.box<!fir.heap<!array>>>
  %copy, %copied = hlfir.copy_in %section to %temp : (!box, !fir.ref<!fir.box<!fir.heap<!array>>>) -> (!box, i1)
  hlfir.copy_out %temp, %copied to %section : (!fir.ref<!fir.box<!fir.heap<!array>>>, i1, !box) -> ()
  %kept = hlfir.no_reassoc %x : f32
  %place, %address, %free = hlfir.associate %kept : (f32) -> (!fir.ref<f32>, !fir.ref<f32>, i1)
  hlfir.end_associate %address, %free : !fir.ref<f32>, i1
  %null = hlfir.null !fir.ref<none>
  return
}
// CHECK:      func.func @variables(%a: !fir.box<!fir.array<?xcomplex<f32>>>, %i: index, %shape: !fir.shape<1>, %temp: !fir.ref<!fir.box<!fir.heap<!fir.array<?xcomplex<f32>>>>>, %x: f32) {
// CHECK-NEXT:   %variable, %base = hlfir.declare %a {data_attr = #cuf.cuda<managed>, uniq_name = "a"} : (!fir.box<!fir.array<?xcomplex<f32>>>) -> (!fir.box<!fir.array<?xcomplex<f32>>>, !fir.box<!fir.array<?xcomplex<f32>>>)
// CHECK-NEXT:   %part = hlfir.designate %variable (%i) imag : (!fir.box<!fir.array<?xcomplex<f32>>>, index) -> !fir.ref<f32>
// CHECK-NEXT:   %section = hlfir.designate %variable (%i:%i:%i) shape %shape : (!fir.box<!fir.array<?xcomplex<f32>>>, index, index, index, !fir.shape<1>) -> !fir.box<!fir.array<?xcomplex<f32>>>
// CHECK-NEXT:   hlfir.assign %section to %temp realloc : !fir.box<!fir.array<?xcomplex<f32>>>, !fir.ref<!fir.box<!fir.heap<!fir.array<?xcomplex<f32>>>>>
// CHECK-NEXT:   %copy, %copied = hlfir.copy_in %section to %temp : (!fir.box<!fir.array<?xcomplex<f32>>>, !fir.ref<!fir.box<!fir.heap<!fir.array<?xcomplex<f32>>>>>) -> (!fir.box<!fir.array<?xcomplex<f32>>>, i1)
// CHECK-NEXT:   hlfir.copy_out %temp, %copied to %section : (!fir.ref<!fir.box<!fir.heap<!fir.array<?xcomplex<f32>>>>>, i1, !fir.box<!fir.array<?xcomplex<f32>>>) -> ()
// CHECK-NEXT:   %kept = hlfir.no_reassoc %x : f32
// CHECK-NEXT:   %place, %address, %free = hlfir.associate %kept : (f32) -> (!fir.ref<f32>, !fir.ref<f32>, i1)
// CHECK-NEXT:   hlfir.end_associate %address, %free : !fir.ref<f32>, i1
// CHECK-NEXT:   %null = hlfir.null !fir.ref<none>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

!child = !fir.type<child{name:!fir.char<1,4>,age:i32}>
func.func @components(%c: !fir.ref<!child>, %i: index) {
  %initial = hlfir.designate %c{"name"} substr %i, %i typeparams %i : (!fir.ref<!child>, index, index, index) -> !fir.boxchar<1>
  %parent = hlfir.parent_comp %c : (!fir.ref<!child>) -> !fir.ref<!fir.type<parent{name:!fir.char<1,4>}>>
  return
}
// CHECK:      func.func @components(%c: !fir.ref<!fir.type<child{name:!fir.char<1,4>,age:i32}>>, %i: index) {
// CHECK-NEXT:   %initial = hlfir.designate %c{"name"} substr %i, %i typeparams %i : (!fir.ref<!fir.type<child{name:!fir.char<1,4>,age:i32}>>, index, index, index) -> !fir.boxchar<1>
// CHECK-NEXT:   %parent = hlfir.parent_comp %c : (!fir.ref<!fir.type<child{name:!fir.char<1,4>,age:i32}>>) -> !fir.ref<!fir.type<parent{name:!fir.char<1,4>}>>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
