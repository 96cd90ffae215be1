// RUN: XDSL_ROUNDTRIP

func.func @runtime(%n: i32, %wide: i64, %go: i1) {
  acc.init if(%go) device_num(%n : i32) attributes {device_types = [#acc.device_type<nvidia>]}
  acc.set device_num(%wide : i64) default_async(%n : i32)
  acc.wait async
  acc.wait(%n, %wide : i32, i64) wait_devnum(%n : i32) async(%n : i32)
  acc.shutdown
  return
}
// CHECK:      func.func @runtime(%n: i32, %wide: i64, %go: i1) {
// CHECK-NEXT:   acc.init device_num(%n : i32) if(%go) attributes {device_types = [#acc.device_type<nvidia>]}
// CHECK-NEXT:   acc.set default_async(%n : i32) device_num(%wide : i64)
// CHECK-NEXT:   acc.wait async
// CHECK-NEXT:   acc.wait(%n, %wide : i32, i64) async(%n : i32) wait_devnum(%n : i32)
// CHECK-NEXT:   acc.shutdown
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

acc.routine @plain func(@runtime) nohost seq
acc.routine @bound func(@runtime) bind(@other, "name" [#acc.device_type<nvidia>]) gang(dim: 2 : i64)
acc.routine @per_device func(@runtime) vector([#acc.device_type<host>]) worker([#acc.device_type<nvidia>])
acc.global_ctor @begin {
  acc.terminator
}
acc.global_dtor @end {
  acc.terminator
}
func.func private @kinds() attributes {construct = #acc<construct acc_construct_loop>, recipe = #acc.recipe_kind<private_recipe>}
// CHECK:      acc.routine @plain func(@runtime) seq nohost
// CHECK-NEXT: acc.routine @bound func(@runtime) bind(@other, "name" [#acc.device_type<nvidia>]) gang(dim: 2 : i64)
// CHECK-NEXT: acc.routine @per_device func(@runtime) worker([#acc.device_type<nvidia>]) vector([#acc.device_type<host>])
// CHECK-NEXT: acc.global_ctor @begin {
// CHECK-NEXT:   acc.terminator
// CHECK-NEXT: }
// CHECK-NEXT: acc.global_dtor @end {
// CHECK-NEXT:   acc.terminator
// CHECK-NEXT: }
// CHECK-NEXT: func.func private @kinds() attributes {construct = #acc<construct acc_construct_loop>, recipe = #acc.recipe_kind<private_recipe>}
