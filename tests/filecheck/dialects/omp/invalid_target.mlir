// RUN: XDSL_INVALID

// CHECK: host_eval argument illegal use in 'arith.addi' operation
func.func @f(%k: i32) {
  omp.target host_eval(%k -> %bound : i32) {
    %sum = arith.addi %bound, %bound : i32
    omp.terminator
  }
  return
}

// -----

// CHECK: host_eval argument only legal as 'num_teams' and 'thread_limit' in 'omp.teams'
func.func @f(%go: i1) {
  omp.target host_eval(%go -> %when : i1) {
    omp.teams if(%when) {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

// CHECK: host_eval argument only legal as 'num_threads' in 'omp.parallel' when representing target SPMD
func.func @f(%k: i32) {
  omp.target host_eval(%k -> %threads : i32) {
    omp.parallel num_threads(%threads : i32) {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

// CHECK: host_eval argument only legal as loop bounds and steps in 'omp.loop_nest'
func.func @f(%k: i32) {
  omp.target host_eval(%k -> %b : i32) {
    omp.wsloop {
      omp.loop_nest (%i) : i32 = (%b) to (%b) step (%b) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}

// -----

// CHECK: target containing multiple 'omp.teams' nested ops
func.func @f() {
  omp.target {
    omp.teams {
      omp.terminator
    }
    omp.teams {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

// CHECK: `private_maps` attribute mismatch
func.func @f() {
  omp.target {
    omp.terminator
  } {private_maps = array<i64: 0>}
  return
}

// -----

// CHECK: map argument is not a map entry operation
func.func @f() {
  %v = fir.alloca f32
  omp.target_enter_data map_entries(%v : !fir.ref<f32>)
  return
}

// -----

// CHECK: to and alloc map types are permitted
func.func @f(%ref: !fir.ref<f32>) {
  %map = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(from) capture(ByRef) -> !fir.ref<f32>
  omp.target_enter_data map_entries(%map : !fir.ref<f32>)
  return
}

// -----

// CHECK: from, release and delete map types are permitted
func.func @f(%ref: !fir.ref<f32>) {
  %map = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(to) capture(ByRef) -> !fir.ref<f32>
  omp.target_exit_data map_entries(%map : !fir.ref<f32>)
  return
}

// -----

// CHECK: to, from, tofrom and alloc map types are permitted
func.func @f(%ref: !fir.ref<f32>) {
  %map = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(delete) capture(ByRef) -> !fir.ref<f32>
  omp.target_data map_entries(%map : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

// CHECK: exactly one of the to and from map types must be specified
func.func @f(%ref: !fir.ref<f32>) {
  %map = omp.map.info var_ptr(%ref : !fir.ref<f32>, f32) map_clauses(tofrom) capture(ByRef) -> !fir.ref<f32>
  omp.target_update map_entries(%map : !fir.ref<f32>)
  return
}

// -----

// CHECK: At least one of map, use_device_ptr_vars, or use_device_addr_vars
func.func @f() {
  omp.target_data {
    omp.terminator
  }
  return
}

// -----

// CHECK: expected extent or upperbound
func.func @f(%n: index) {
  %b = omp.map.bounds lower_bound(%n : index)
  return
}

// -----

// CHECK: expected a pointer-like type
func.func @f(%k: i32) {
  %p = omp.threadprivate %k : i32 -> i32
  return
}
