// RUN: XDSL_ROUNDTRIP

!ref = !fir.ref<f32>
omp.private {type = private} @own : f32
omp.declare_mapper @whole : f32 {
^bb0(%variable: !ref):
  %map = omp.map.info var_ptr(%variable : !ref, f32) map_clauses(tofrom) capture(ByRef) -> !ref
  omp.declare_mapper.info map_entries(%map : !ref)
}
// CHECK:      omp.private {type = private} @own : f32
// CHECK-NEXT: omp.declare_mapper @whole : f32 {
// CHECK-NEXT: ^bb0(%variable: !fir.ref<f32>):
// CHECK-NEXT:   %map = omp.map.info var_ptr(%variable : !fir.ref<f32>, f32) map_clauses(tofrom) capture(ByRef) -> !fir.ref<f32>
// CHECK-NEXT:   omp.declare_mapper.info map_entries(%map : !fir.ref<f32>)
// CHECK-NEXT: }

func.func @data(%x: !ref, %n: index, %device: i32) {
  %bounds = omp.map.bounds extent(%n : index) lower_bound(%n : index) {stride_in_bytes = true}
  %to = omp.map.info var_ptr(%x : !ref, f32) map_clauses(present, to) capture(ByRef) bounds(%bounds) -> !ref {name = "x"}
  %from = omp.map.info var_ptr(%x : !ref, f32) map_clauses(from, delete) capture(ByRef) mapper(@whole) members(%to : [0, 1] : !ref) -> !ref
  omp.target_enter_data nowait map_entries(%to : !ref) depend(taskdependout -> %x : !ref)
  omp.target_update map_entries(%to : !ref) device(%device : i32)
  omp.target_data map_entries(%to : !ref) use_device_addr(%to -> %address : !ref) {
    omp.terminator
  }
  omp.target map_entries(%to -> %mapped : !ref) private(@own %x -> %private [map_idx=0] : !ref) {
    omp.terminator
  }
  omp.target_exit_data map_entries(%from : !ref)
  %memory = omp.target_allocmem %device : i32, !fir.array<?xf32>, %n
  omp.target_freemem %device, %memory : i32, i64
  return
}
// CHECK:      func.func @data(%x: !fir.ref<f32>, %n: index, %device: i32) {
// CHECK-NEXT:   %bounds = omp.map.bounds lower_bound(%n : index) extent(%n : index) {stride_in_bytes = true}
// CHECK-NEXT:   %to = omp.map.info var_ptr(%x : !fir.ref<f32>, f32) map_clauses(present, to) capture(ByRef) bounds(%bounds) -> !fir.ref<f32> {name = "x"}
// CHECK-NEXT:   %from = omp.map.info var_ptr(%x : !fir.ref<f32>, f32) map_clauses(from, delete) capture(ByRef) mapper(@whole) members(%to : [0, 1] : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   omp.target_enter_data depend(taskdependout -> %x : !fir.ref<f32>) map_entries(%to : !fir.ref<f32>) nowait
// CHECK-NEXT:   omp.target_update device(%device : i32) map_entries(%to : !fir.ref<f32>)
// CHECK-NEXT:   omp.target_data map_entries(%to : !fir.ref<f32>) use_device_addr(%to -> %address : !fir.ref<f32>) {
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.target map_entries(%to -> %mapped : !fir.ref<f32>) private(@own %x -> %private [map_idx=0] : !fir.ref<f32>) {
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   omp.target_exit_data map_entries(%from : !fir.ref<f32>)
// CHECK-NEXT:   %memory = omp.target_allocmem %device : i32, !fir.array<?xf32>, %n
// CHECK-NEXT:   omp.target_freemem %device, %memory : i32, i64
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

llvm.func @spmd(%n: i32) {
  omp.target host_eval(%n -> %bound, %n -> %teams, %n -> %threads : i32, i32, i32) {
    omp.teams num_teams(to %teams : i32) {
      omp.parallel num_threads(%threads : i32) {
        omp.distribute dist_schedule_static {
          omp.wsloop {
            omp.loop_nest (%i, %j) : i32 = (%bound, %bound) to (%bound, %bound) inclusive step (%bound, %bound) collapse(2) {
              omp.yield
            }
          } {omp.composite}
        } {omp.composite}
        omp.terminator
      } {omp.composite}
      omp.terminator
    }
    omp.terminator
  }
  llvm.return
}
// CHECK:      llvm.func @spmd(%n: i32) {
// CHECK-NEXT:   omp.target host_eval(%n -> %bound, %n -> %teams, %n -> %threads : i32, i32, i32) {
// CHECK-NEXT:     omp.teams num_teams(to %teams : i32) {
// CHECK-NEXT:       omp.parallel num_threads(%threads : i32) {
// CHECK-NEXT:         omp.distribute dist_schedule_static {
// CHECK-NEXT:           omp.wsloop {
// CHECK-NEXT:             omp.loop_nest (%i, %j) : i32 = (%bound, %bound) to (%bound, %bound) inclusive step (%bound, %bound) collapse(2) {
// CHECK-NEXT:               omp.yield
// CHECK-NEXT:             }
// CHECK-NEXT:           } {omp.composite}
// CHECK-NEXT:         } {omp.composite}
// CHECK-NEXT:         omp.terminator
// CHECK-NEXT:       } {omp.composite}
// CHECK-NEXT:       omp.terminator
// CHECK-NEXT:     }
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   llvm.return
// CHECK-NEXT: }

// The syntax gives an argument the type of its map, so this one stays generic.
func.func @argument_of_another_type(%x: !ref) {
  %map = omp.map.info var_ptr(%x : !ref, f32) map_clauses(implicit, storage) capture(ByCopy) -> !ref
  "omp.target"(%map) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0>}> ({
  ^bb0(%box: !fir.box<f32>):
    omp.terminator
  }) : (!ref) -> ()
  return
}
// CHECK:      func.func @argument_of_another_type(%x: !fir.ref<f32>) {
// CHECK-NEXT:   %map = omp.map.info var_ptr(%x : !fir.ref<f32>, f32) map_clauses(implicit, storage) capture(ByCopy) -> !fir.ref<f32>
// CHECK-NEXT:   "omp.target"(%map) <{operandSegmentSizes = array<i32: 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0>}> ({
// CHECK-NEXT:   ^bb0(%box: !fir.box<f32>):
// CHECK-NEXT:     omp.terminator
// CHECK-NEXT:   }) : (!fir.ref<f32>) -> ()
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func private @attributes() attributes {flags = #omp.flags<debug_kind = 1, no_gpu_lib = true>, omp.declare_target = #omp.declaretarget<device_type = (nohost), capture_clause = (none)>, requires = #omp<clause_requires unified_address|unified_shared_memory>}
// CHECK:      func.func private @attributes() attributes {flags = #omp.flags<debug_kind = 1, no_gpu_lib = true>, omp.declare_target = #omp.declaretarget<device_type = (nohost), capture_clause = (none)>, requires = #omp<clause_requires unified_address|unified_shared_memory>}
