// RUN: XDSL_ROUNDTRIP

!ref = !fir.ref<f32>
omp.declare_reduction @sum : f32 init {
^bb0(%mold: f32):
  omp.yield(%mold : f32)
} combiner {
^bb0(%a: f32, %b: f32):
  omp.yield(%a : f32)
}
// CHECK:      omp.declare_reduction @sum : f32 init {
// CHECK-NEXT: ^bb0(%mold: f32):
// CHECK-NEXT:   omp.yield(%mold : f32)
// CHECK-NEXT: } combiner {
// CHECK-NEXT: ^bb0(%a: f32, %b: f32):
// CHECK-NEXT:   omp.yield(%a : f32)
// CHECK-NEXT: }

func.func @wrappers(%x: !ref, %n: i32, %k: !fir.ref<i32>) {
  omp.wsloop schedule(guided = %n : i32, nonmonotonic, simd) order(reproducible:concurrent) reduction(mod: inscan, @sum %x -> %part : !ref) {
    omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
      omp.scan inclusive(%part : !ref)
      omp.yield
    }
  }
  omp.wsloop ordered(1) {
    omp.loop_nest (%j) : i32 = (%n) to (%n) step (%n) tiles(4) {
      omp.ordered depend_type(dependsink) depend_vec(%j : i32) {doacross_num_loops = 1 : i64}
      omp.yield
    }
  }
  omp.taskloop grainsize(strict, %n : i32) nogroup {
    omp.simd aligned(%x : !ref -> 32 : i64) linear(%k = %n : !fir.ref<i32>) nontemporal(%x, %k : !ref, !fir.ref<i32>) simdlen(4) {
      omp.loop_nest (%l) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    } {linear_var_types = [i32], omp.composite}
  } {omp.composite}
  omp.loop bind(thread) {
    omp.loop_nest (%m) : i32 = (%n) to (%n) step (%n) {
      omp.yield
    }
  }
  omp.workshare nowait {
    omp.workshare.loop_wrapper {
      omp.loop_nest (%o) : i32 = (%n) to (%n) step (%n) {
        omp.yield
      }
    }
    omp.terminator
  }
  return
}
// CHECK:      func.func @wrappers(%x: !fir.ref<f32>, %n: i32, %k: !fir.ref<i32>) {
// CHECK-NEXT:   omp.wsloop order(reproducible:concurrent) schedule(guided = %n : i32, nonmonotonic, simd) reduction(mod: inscan, @sum %x -> %part : !fir.ref<f32>) {
// CHECK-NEXT:     omp.loop_nest (%i) : i32 = (%n) to (%n) step (%n) {
// CHECK-NEXT:       omp.scan inclusive(%part : !fir.ref<f32>)
// CHECK-NEXT:       omp.yield
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.wsloop ordered(1) {
// CHECK-NEXT:     omp.loop_nest (%j) : i32 = (%n) to (%n) step (%n) tiles(4) {
// CHECK-NEXT:       omp.ordered depend_type(dependsink) depend_vec(%j : i32) {doacross_num_loops = 1 : i64}
// CHECK-NEXT:       omp.yield
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.taskloop grainsize(strict, %n : i32) nogroup {
// CHECK-NEXT:     omp.simd aligned(%x : !fir.ref<f32> -> 32 : i64) linear(%k = %n : !fir.ref<i32>) nontemporal(%x, %k : !fir.ref<f32>, !fir.ref<i32>) simdlen(4) {
// CHECK-NEXT:       omp.loop_nest (%l) : i32 = (%n) to (%n) step (%n) {
// CHECK-NEXT:         omp.yield
// CHECK-NEXT:       }
// CHECK-NEXT:     } {linear_var_types = [i32], omp.composite}
// CHECK-NEXT:   } {omp.composite}
// CHECK-NEXT:   omp.loop bind(thread) {
// CHECK-NEXT:     omp.loop_nest (%m) : i32 = (%n) to (%n) step (%n) {
// CHECK-NEXT:       omp.yield
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.workshare nowait {
// CHECK-NEXT:     omp.workshare.loop_wrapper {
// CHECK-NEXT:       omp.loop_nest (%o) : i32 = (%n) to (%n) step (%n) {
// CHECK-NEXT:         omp.yield
// CHECK-NEXT:       }
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @transformations(%n: i32) {
  %loop = omp.new_cli
  %grid = omp.new_cli
  %tile = omp.new_cli
  omp.canonical_loop(%loop) %i : i32 in range(%n) {
    omp.terminator
  }
  omp.tile (%grid, %tile) <- (%loop) sizes(%n : i32)
  omp.unroll_heuristic(%tile)
  return
}
// CHECK:      func.func @transformations(%n: i32) {
// CHECK-NEXT:   %loop = omp.new_cli
// CHECK-NEXT:   %grid = omp.new_cli
// CHECK-NEXT:   %tile = omp.new_cli
// CHECK-NEXT:   omp.canonical_loop(%loop) %i : i32 in range(%n) {
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.tile (%grid, %tile) <- (%loop) sizes(%n : i32)
// CHECK-NEXT:   omp.unroll_heuristic(%tile)
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
