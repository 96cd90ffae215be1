// RUN: XDSL_INVALID

// CHECK: must represent at least one loop
func.func @f() {
  omp.wsloop {
    omp.loop_nest () : i32 = () to () step () {
      omp.yield
    }
  }
  return
}

// -----

// CHECK: number of range arguments and IVs do not match
func.func @f(%k: i32) {
  omp.wsloop {
    "omp.loop_nest"(%k, %k, %k) ({
      omp.yield
    }) : (i32, i32, i32) -> ()
  }
  return
}

// -----

// CHECK: range argument type does not match corresponding IV type
func.func @f(%k: i32) {
  omp.wsloop {
    "omp.loop_nest"(%k, %k, %k) ({
    ^bb0(%i: i64):
      omp.yield
    }) : (i32, i32, i32) -> ()
  }
  return
}

// -----

// CHECK: collapse value is larger than the number of loops
func.func @f(%k: i32) {
  omp.wsloop {
    omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) collapse(2) {
      omp.yield
    }
  }
  return
}

// -----

// CHECK: too few canonical loops for tile dimensions
func.func @f(%k: i32) {
  omp.wsloop {
    omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) tiles(2, 2) {
      omp.yield
    }
  }
  return
}

// -----

// CHECK: expects parent op to be a loop wrapper
func.func @f(%k: i32) {
  omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
    omp.yield
  }
  return
}

// -----

// CHECK: only supported nested wrappers are: omp.simd
func.func @f(%k: i32) {
  omp.wsloop {
    omp.distribute {
      omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
        omp.yield
      }
    } {omp.composite}
  } {omp.composite}
  return
}

// -----

// CHECK: 'omp.composite' attribute missing from composite operation
func.func @f(%k: i32) {
  omp.wsloop {
    omp.simd {
      omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
        omp.yield
      }
    }
  }
  return
}

// -----

// CHECK: 'omp.composite' attribute present in non-composite operation
func.func @f(%k: i32) {
  omp.wsloop {
    omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
      omp.yield
    }
  } {omp.composite}
  return
}

// -----

// CHECK: only allowed when a composite 'omp.parallel' is the direct parent
func.func @f(%k: i32) {
  omp.distribute {
    omp.wsloop {
      omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
        omp.yield
      }
    } {omp.composite}
  } {omp.composite}
  return
}

// -----

// CHECK: the simdlen value is not less than or equal to safelen value
func.func @f(%k: i32) {
  omp.simd safelen(2) simdlen(4) {
    omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
      omp.yield
    }
  }
  return
}

// -----

// CHECK: chunk size set without dist_schedule_static being present
func.func @f(%k: i32) {
  omp.distribute dist_schedule_chunk_size(%k : i32) {
    omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
      omp.yield
    }
  }
  return
}

// -----

// CHECK: the grainsize clause and num_tasks clause are mutually exclusive
func.func @f(%k: i32) {
  omp.taskloop grainsize(%k : i32) num_tasks(%k : i32) {
    omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
      omp.yield
    }
  }
  return
}

// -----

// CHECK: the nogroup clause must not be specified
omp.declare_reduction @sum : f32 init {
^bb0(%mold: f32):
  omp.yield(%mold : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}
func.func @f(%ref: !fir.ref<f32>, %k: i32) {
  omp.taskloop nogroup reduction(@sum %ref -> %part : !fir.ref<f32>) {
    omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
      omp.yield
    }
  }
  return
}

// -----

// CHECK: must be nested in an omp.workshare
func.func @f(%k: i32) {
  omp.workshare.loop_wrapper {
    omp.loop_nest (%i) : i32 = (%k) to (%k) step (%k) {
      omp.yield
    }
  }
  return
}

// -----

// CHECK: Exactly one of EXCLUSIVE or INCLUSIVE clause is expected
func.func @f() {
  omp.scan
  return
}

// -----

// CHECK: Region argument must be the same type as the trip count
func.func @f(%k: i32) {
  "omp.canonical_loop"(%k) ({
  ^bb0(%i: i64):
    omp.terminator
  }) : (i32) -> ()
  return
}

// -----

// CHECK: must apply to at least one loop
func.func @f() {
  omp.tile <- ()
  return
}

// -----

// CHECK: there must be one tile size for each applyee
func.func @f() {
  %loop = omp.new_cli
  omp.tile <- (%loop)
  return
}

// -----

// CHECK: expecting two times the number of generatees than applyees
func.func @f(%k: i32) {
  %loop = omp.new_cli
  omp.tile (%loop) <- (%loop) sizes(%k : i32)
  return
}
