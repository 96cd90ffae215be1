// RUN: XDSL_INVALID

// CHECK: an indirect call must have a callee operand
func.func @f() {
  "fir.call"() : () -> ()
  return
}

// -----

// CHECK: pass_arg_pos must be smaller than the number of operands
func.func @f(%class: !fir.class<none>) {
  fir.dispatch "m"(%class : !fir.class<none>) {pass_arg_pos = 0 : i32}
  return
}

// -----

// CHECK: wrapped type mismatched
func.func @f() {
  %d = "fir.type_desc"() <{in_type = f32}> : () -> !fir.tdesc<i32>
  return
}

// -----

// CHECK: type must be a fir.type
fir.type_info @t : i32

// -----

// CHECK: parent_type must be a fir.type
fir.type_info @t extends i32 : !fir.type<t>

// -----

// CHECK: dispatch table must contain dt_entry
fir.type_info @t : !fir.type<t> dispatch_table {
  fir.dt_component "x"
}

// -----

// CHECK: region must have at most one block
fir.global @g : i32 {
  fir.unreachable
^more:
  fir.unreachable
}

// -----

// CHECK: have a `copy` region
fir.local {type = local_init} @l : f32

// -----

// CHECK: expects non-empty initializer region
fir.declare_reduction @r : f32 init {} combiner {}

// -----

// CHECK: expects non-empty reduction region
fir.declare_reduction @r : f32 init {
^bb0(%mold: f32):
  fir.yield(%mold : f32)
} combiner {}
