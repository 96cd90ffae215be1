// RUN: XDSL_INVALID

// CHECK: `if` clause can appear at most once
func.func @f(%go: i1) {
  acc.init if(%go) if(%go)
  return
}

// -----

// CHECK: num_workers operands count must match num_workers device_type count
func.func @f(%k: i32) {
  acc.kernels num_workers(%k : i32) {
  } attributes {numWorkersDeviceType = []}
  return
}

// -----

// CHECK: num_gangs operand count does not match count in segments
func.func @f(%k: i32) {
  acc.kernels num_gangs({%k : i32}) {
  } attributes {numGangsSegments = array<i32: 2>}
  return
}

// -----

// CHECK: num_gangs segment count does not match device_type count
func.func @f(%k: i32) {
  acc.kernels num_gangs({%k : i32}) {
  } attributes {numGangsDeviceType = []}
  return
}

// -----

// CHECK: num_gangs expects a maximum of 3 values per segment
func.func @f(%k: i32) {
  acc.parallel num_gangs({%k : i32, %k : i32, %k : i32, %k : i32}) {
  }
  return
}

// -----

// CHECK: async attribute cannot appear with asyncOperands
func.func @f(%k: i32) {
  acc.serial async(%k : i32) {
  } attributes {asyncOnly = [#acc.device_type<none>]}
  return
}

// -----

// CHECK: expect data entry/exit operation or acc.getdeviceptr as defining op
func.func @f() {
  %v = fir.alloca f32
  acc.parallel dataOperands(%v : !fir.ref<f32>) {
  }
  return
}

// -----

// CHECK: data clause associated with present operation must match its intent
func.func @f(%ref: !fir.ref<f32>) {
  %v = acc.present varPtr(%ref : !fir.ref<f32>) -> !fir.ref<f32> {dataClause = #acc<data_clause acc_copyin>}
  return
}

// -----

// CHECK: input and output types must match
func.func @f(%ref: !fir.ref<f32>) {
  %v = acc.copyin varPtr(%ref : !fir.ref<f32>) -> !fir.ref<i32>
  return
}

// -----

// CHECK: expects non-empty init region
acc.private.recipe @p : !fir.ref<f32> init {}

// -----

// CHECK: expects copy region to begin with 2 argument(s) of the recipe's type
acc.firstprivate.recipe @p : !fir.ref<f32> init {
^bb0(%mold: !fir.ref<f32>):
  acc.yield %mold : !fir.ref<f32>
} copy {
  acc.terminator
}

// -----

// CHECK: expects combiner region to yield a value of the reduction type
acc.reduction.recipe @r : !fir.ref<f32> reduction_operator <add> init {
^bb0(%mold: !fir.ref<f32>):
  acc.yield %mold : !fir.ref<f32>
} combiner {
^bb0(%a: !fir.ref<f32>, %b: !fir.ref<f32>):
  acc.yield
}

// -----

// CHECK: at least one of auto, independent, seq must be present
func.func @f() {
  acc.loop {
    acc.yield
  }
  return
}

// -----

// CHECK: cannot be nested in a compute operation
func.func @f() {
  acc.parallel {
    acc.shutdown
    acc.yield
  }
  return
}

// -----

// CHECK: at least one default_async, device_num, or device_type
func.func @f() {
  acc.set
  return
}
