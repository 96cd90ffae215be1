// RUN: XDSL_ROUNDTRIP

!ref = !fir.ref<f32>
omp.critical.declare @lock hint(contended, speculative)
func.func private @copy(!ref, !ref)
// CHECK:      omp.critical.declare @lock hint(contended, speculative)
// CHECK-NEXT: func.func private @copy(!fir.ref<f32>, !fir.ref<f32>)

func.func @sharing(%x: !ref, %n: i32, %go: i1, %allocator: i64) {
  %own = omp.threadprivate %x : !ref -> !ref
  omp.allocate_dir(%x : !ref) align(16) allocator(%allocator)
  omp.parallel proc_bind(spread) if(%go) allocate(%allocator : i64 -> %x : !ref) {
    omp.sections nowait {
      omp.section {
        omp.terminator
      }
      omp.terminator
    }
    omp.single copyprivate(%x -> @copy : !ref) {
      omp.terminator
    }
    omp.master {
      omp.terminator
    }
    omp.masked filter(%n : i32) {
      omp.terminator
    }
    omp.critical(@lock) {
      omp.terminator
    }
    omp.cancel cancellation_construct_type(parallel) if(%go)
    omp.cancellation_point cancellation_construct_type(parallel)
    omp.barrier
    omp.flush(%x : !ref)
    omp.terminator
  }
  omp.ordered.region {
    omp.terminator
  }
  omp.teams {
    omp.workdistribute {
      omp.terminator
    }
    omp.terminator
  }
  return
}
// CHECK:      func.func @sharing(%x: !fir.ref<f32>, %n: i32, %go: i1, %allocator: i64) {
// CHECK-NEXT:   %own = omp.threadprivate %x : !fir.ref<f32> -> !fir.ref<f32>
// CHECK-NEXT:   omp.allocate_dir(%x : !fir.ref<f32>) align(16) allocator(%allocator)
// CHECK-NEXT:   omp.parallel allocate(%allocator : i64 -> %x : !fir.ref<f32>) if(%go) proc_bind(spread) {
// CHECK-NEXT:     omp.sections nowait {
// CHECK-NEXT:       omp.section {
// CHECK-NEXT:         omp.terminator
// CHECK-NEXT:       }
// CHECK-NEXT:       omp.terminator
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.single copyprivate(%x -> @copy : !fir.ref<f32>) {
// CHECK-NEXT:       omp.terminator
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.master {
// CHECK-NEXT:       omp.terminator
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.masked filter(%n : i32) {
// CHECK-NEXT:       omp.terminator
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.critical(@lock) {
// CHECK-NEXT:       omp.terminator
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.cancel cancellation_construct_type(parallel) if(%go)
// CHECK-NEXT:     omp.cancellation_point cancellation_construct_type(parallel)
// CHECK-NEXT:     omp.barrier
// CHECK-NEXT:     omp.flush(%x : !fir.ref<f32>)
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.ordered.region {
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.teams {
// CHECK-NEXT:     omp.workdistribute {
// CHECK-NEXT:       omp.terminator
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @tasks(%x: !ref, %n: i32, %go: i1) {
  omp.taskgroup {
    omp.task untied final(%go) priority(%n : i32) depend(taskdependin -> %x : !ref) detach(%x : !ref) {
      omp.taskyield
      omp.terminator
    }
    omp.terminator
  }
  omp.taskwait
  return
}
// CHECK:      func.func @tasks(%x: !fir.ref<f32>, %n: i32, %go: i1) {
// CHECK-NEXT:   omp.taskgroup {
// CHECK-NEXT:     omp.task depend(taskdependin -> %x : !fir.ref<f32>) final(%go) priority(%n : i32) untied detach(%x : !fir.ref<f32>) {
// CHECK-NEXT:       omp.taskyield
// CHECK-NEXT:       omp.terminator
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.taskwait
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @atomics(%x: !ref, %v: !ref, %value: f32) {
  omp.atomic.write %x = %value memory_order(release) hint(none) : !ref, f32
  omp.atomic.capture memory_order(seq_cst) {
    omp.atomic.read %v = %x : !ref, !ref, f32
    omp.atomic.update %x : !ref {
    ^bb0(%old: f32):
      omp.yield(%value : f32)
    } {atomic_control = #omp.atomic_control<remote_memory = true>}
  }
  return
}
// CHECK:      func.func @atomics(%x: !fir.ref<f32>, %v: !fir.ref<f32>, %value: f32) {
// CHECK-NEXT:   omp.atomic.write %x = %value hint(none) memory_order(release) : !fir.ref<f32>, f32
// CHECK-NEXT:   omp.atomic.capture memory_order(seq_cst) {
// CHECK-NEXT:     omp.atomic.read %v = %x : !fir.ref<f32>, !fir.ref<f32>, f32
// CHECK-NEXT:     omp.atomic.update %x : !fir.ref<f32> {
// CHECK-NEXT:     ^bb0(%old: f32):
// CHECK-NEXT:       omp.yield(%value : f32)
// CHECK-NEXT:     } {atomic_control = #omp.atomic_control<remote_memory = true>}
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
