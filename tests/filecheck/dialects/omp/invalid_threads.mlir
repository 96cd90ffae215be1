// RUN: XDSL_INVALID

// CHECK: expected equal sizes for allocate and allocator variables
func.func @f(%ref: !fir.ref<f32>) {
  "omp.parallel"(%ref) <{operandSegmentSizes = array<i32: 1, 0, 0, 0, 0, 0>}> ({
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

// CHECK: expected at least 1 entry block argument(s)
func.func @f(%ref: !fir.ref<f32>) {
  "omp.parallel"(%ref) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 1, 0>}> ({
    omp.terminator
  }) : (!fir.ref<f32>) -> ()
  return
}

// -----

// CHECK: expected symbol reference @missing to point to an 'omp.private'
func.func @f(%ref: !fir.ref<f32>) {
  omp.parallel private(@missing %ref -> %own : !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

// CHECK: expected as many reduction symbol references as reduction variables
func.func @f(%ref: !fir.ref<f32>) {
  omp.teams reduction(@sum %ref -> %part : !fir.ref<f32>) {
    omp.terminator
  } {reduction_syms = []}
  return
}

// -----

// CHECK: expected as many reduction byref flags as reduction variables
omp.declare_reduction @sum : f32 init {
^bb0(%mold: f32):
  omp.yield(%mold : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}
func.func @f(%ref: !fir.ref<f32>) {
  omp.teams reduction(@sum %ref -> %part : !fir.ref<f32>) {
    omp.terminator
  } {reduction_byref = array<i1>}
  return
}

// -----

// CHECK: accumulator variable used more than once
omp.declare_reduction @sum : f32 init {
^bb0(%mold: f32):
  omp.yield(%mold : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}
func.func @f(%ref: !fir.ref<f32>) {
  omp.teams reduction(@sum %ref -> %a, @sum %ref -> %b : !fir.ref<f32>, !fir.ref<f32>) {
    omp.terminator
  }
  return
}

// -----

// CHECK: expected to be nested inside of omp.target or not nested
func.func @f() {
  omp.parallel {
    omp.teams {
      omp.terminator
    }
    omp.terminator
  }
  return
}

// -----

// CHECK: expected num_teams upper bound of the same type as the lower bound
func.func @f(%k: i32, %wide: i64) {
  omp.teams num_teams(%k : i32 to %wide : i64) {
    omp.terminator
  }
  return
}

// -----

// CHECK: expected omp.section op or terminator op inside region
func.func @f() {
  omp.sections {
    omp.barrier
    omp.terminator
  }
  return
}

// -----

// CHECK: inconsistent number of copyprivate vars and functions
func.func @f() {
  omp.single {
    omp.terminator
  } {copyprivate_syms = [@copy]}
  return
}

// -----

// CHECK: workdistribute must be nested under teams
func.func @f() {
  omp.workdistribute {
    omp.terminator
  }
  return
}

// -----

// CHECK: cancellation of 'sections' must appear inside a region of that construct
func.func @f() {
  omp.parallel {
    omp.cancel cancellation_construct_type(sections)
    omp.terminator
  }
  return
}

// -----

// CHECK: ALIGN value must be a power of 2
func.func @f(%ref: !fir.ref<f32>) {
  omp.allocate_dir(%ref : !fir.ref<f32>) align(3)
  return
}

// -----

// CHECK: have a `copy` region
omp.private {type = firstprivate} @p : f32

// -----

// CHECK: expects init region with 2 argument(s)
omp.private {type = private} @p : f32 init {
^bb0(%mold: !fir.ref<f32>):
  omp.yield(%mold : !fir.ref<f32>)
}

// -----

// CHECK: expects non-empty initializer region
omp.declare_reduction @r : f32 init {} combiner {}

// -----

// CHECK: expects non-empty reduction region
omp.declare_reduction @r : f32 init {
^bb0(%mold: f32):
  omp.yield(%mold : f32)
} combiner {}

// -----

// CHECK: expected terminator to be a DeclareMapperInfoOp
omp.declare_mapper @m : f32 {
  omp.terminator
}
