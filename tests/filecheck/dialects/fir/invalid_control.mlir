// RUN: XDSL_INVALID

// CHECK: parent of result must have same arity
func.func @f(%go: i1, %k: i32) {
  fir.if %go {
    fir.result %k : i32
  }
  return
}

// -----

// CHECK: types mismatch between result op and its parent
func.func @f(%go: i1, %k: i32) {
  %v = fir.if %go -> (f32) {
    fir.result %k : i32
  } else {
    fir.result %k : i32
  }
  return
}

// -----

// CHECK: must have an else block if defining values
func.func @f(%go: i1, %k: i32) {
  %v = fir.if %go -> (i32) {
    fir.result %k : i32
  }
  return
}

// -----

// CHECK: unordered loop has no final value
func.func @f(%n: index) {
  %v = fir.do_loop %i = %n to %n step %n unordered -> index {
    fir.result %i : index
  }
  return
}

// -----

// CHECK: expected body first argument to be an index argument
func.func @f(%n: index) {
  "fir.do_loop"(%n, %n, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 0, 0>}> ({
    fir.result
  }) : (index, index, index) -> ()
  return
}

// -----

// CHECK: loop-carried values and the block arguments
func.func @f(%n: index, %go: i1) {
  "fir.iterate_while"(%n, %n, %n, %go) ({
  ^bb0(%i: index):
    fir.result
  }) : (index, index, index, i1) -> ()
  return
}

// -----

// CHECK: loop-carried values and the defined values
func.func @f(%n: index, %go: i1) {
  "fir.iterate_while"(%n, %n, %n, %go) ({
  ^bb0(%i: index, %ok: i1):
    fir.result
  }) : (index, index, index, i1) -> ()
  return
}

// -----

// CHECK: mismatch in number of reduction variables and reduction attributes
func.func @f(%n: index) {
  fir.do_loop %i = %n to %n step %n attributes {reduceAttrs = [#fir.reduce_attr<add>]} {
  }
  return
}

// -----

// CHECK: must be terminated by 'fir.do_concurrent.loop'
func.func @f() {
  fir.do_concurrent {
    "fir.end"() : () -> ()
  }
  return
}

// -----

// CHECK: needs at least one tuple element
func.func @f() {
  fir.do_concurrent {
    fir.do_concurrent.loop () = () to () step () {
    ^bb0:
    }
  }
  return
}

// -----

// CHECK: different number of tuple elements
func.func @f(%n: index) {
  fir.do_concurrent {
    fir.do_concurrent.loop (%i) = (%n, %n) to (%n) step (%n) {
    }
  }
  return
}

// -----

// CHECK: expects one block argument for each index
func.func @f(%n: index) {
  fir.do_concurrent {
    fir.do_concurrent.loop (%i, %j) = (%n) to (%n) step (%n) {
    }
  }
  return
}

// -----

// CHECK: must be an integer
func.func @f(%x: f32) {
  fir.select %x : f32 [unit, ^end]
^end:
  return
}

// -----

// CHECK: must have at least one successor
func.func @f(%k: i32) {
  fir.select %k : i32 []
^end:
  return
}

// -----

// CHECK: invalid case alternative
func.func @f(%k: i32) {
  fir.select_case %k : i32 [1, ^end]
^end:
  return
}

// -----

// CHECK: must be a fir.class or fir.box type
func.func @f(%k: i32) {
  fir.select_type %k : i32 [unit, ^end]
^end:
  return
}

// -----

// CHECK: number of cases and targets don't match
func.func @f(%k: i32) {
  fir.select %k : i32 [unit, ^end] {case_tags = []}
^end:
  return
}

// -----

// CHECK: incorrect number of successor operand groups
func.func @f(%k: i32) {
  "fir.select"(%k) [^end] <{operandSegmentSizes = array<i32: 1, 0, 0>}> {case_tags = [unit], target_operand_offsets = array<i32>} : (i32) -> ()
^end:
  return
}

// -----

// CHECK: incorrect number of compare operand groups
func.func @f(%k: i32) {
  fir.select_case %k : i32 [unit, ^end] {case_tags = [#fir.point]}
^end:
  return
}
