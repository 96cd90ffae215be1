// RUN: XDSL_ROUNDTRIP

!shape = !fir.type<shape{sides:i32}>
fir.global @elsewhere : i32
fir.global internal @table(dense<[1, 2]> : tensor<2xi32>) {alignment = 8 : i64} constant target : !fir.array<2xi32>
fir.global linkonce_odr @sized : !fir.type<sized(n:i32){a:f32}> {
  fir.global_len n, 4 : i32
  %blank = fir.undefined !fir.type<sized(n:i32){a:f32}>
  fir.has_value %blank : !fir.type<sized(n:i32){a:f32}>
}
fir.type_info @shape abstract nofinal : !shape dispatch_table {
  fir.dt_entry "area", @area deferred
} component_info {
  fir.dt_component "sides" lbs [0] init @elsewhere
}
func.func private @area(!fir.class<!shape> {fir.bindc_name = "self"}) -> f32
func.func @calls(%self: !fir.class<!shape>) {
  %direct = fir.call @area(%self) proc_attrs<pure> fastmath<contract> : (!fir.class<!shape>) -> f32
  %pointer = fir.address_of(@area) : (!fir.class<!shape>) -> f32
  %indirect = fir.call %pointer(%self) : (!fir.class<!shape>) -> f32
  %bound = fir.dispatch "area"(%self : !fir.class<!shape>) (%self : !fir.class<!shape>) -> f32 {pass_arg_pos = 0 : i32}
  %description = fir.type_desc !shape
  return
}
// CHECK:      fir.global @elsewhere : i32
// CHECK-NEXT: fir.global internal @table(dense<[1, 2]> : tensor<2xi32>) {alignment = 8 : i64} constant target : !fir.array<2xi32>
// CHECK-NEXT: fir.global linkonce_odr @sized : !fir.type<sized(n:i32){a:f32}> {
// CHECK-NEXT:   fir.global_len "n", 4 : i32
// CHECK-NEXT:   %blank = fir.undefined !fir.type<sized(n:i32){a:f32}>
// CHECK-NEXT:   fir.has_value %blank : !fir.type<sized(n:i32){a:f32}>
// CHECK-NEXT: }
// CHECK-NEXT: fir.type_info @shape abstract nofinal : !fir.type<shape{sides:i32}> dispatch_table {
// CHECK-NEXT:   fir.dt_entry "area", @area deferred
// CHECK-NEXT: } component_info {
// CHECK-NEXT:   fir.dt_component "sides" lbs [0] init @elsewhere
// CHECK-NEXT: }
// CHECK-NEXT: func.func private @area(!fir.class<!fir.type<shape{sides:i32}>> {fir.bindc_name = "self"}) -> f32
// CHECK-NEXT: func.func @calls(%self: !fir.class<!fir.type<shape{sides:i32}>>) {
// CHECK-NEXT:   %direct = fir.call @area(%self) proc_attrs<pure> fastmath<contract> : (!fir.class<!fir.type<shape{sides:i32}>>) -> f32
// CHECK-NEXT:   %pointer = fir.address_of(@area) : (!fir.class<!fir.type<shape{sides:i32}>>) -> f32
// CHECK-NEXT:   %indirect = fir.call %pointer(%self) : (!fir.class<!fir.type<shape{sides:i32}>>) -> f32
// CHECK-NEXT:   %bound = fir.dispatch "area"(%self : !fir.class<!fir.type<shape{sides:i32}>>) (%self : !fir.class<!fir.type<shape{sides:i32}>>) -> f32 {pass_arg_pos = 0 : i32}
// CHECK-NEXT:   %description = fir.type_desc !fir.type<shape{sides:i32}>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
