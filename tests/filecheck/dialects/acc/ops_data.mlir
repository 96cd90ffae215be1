// RUN: XDSL_ROUNDTRIP

!ref = !fir.ref<f32>
func.func @entry_and_exit(%x: !ref, %n: index, %queue: i32) {
  %bounds = acc.bounds extent(%n : index) lowerbound(%n : index) startIdx(%n : index)
  %in = acc.copyin varPtr(%x : !ref) async(%queue : i32) bounds(%bounds) -> !ref {name = "x"}
  %new = acc.create varPtr(%x : !ref) varPtrPtr(%x : !ref) -> !ref {modifiers = #acc<data_clause_modifier zero>}
  acc.enter_data wait async dataOperands(%in, %new : !ref, !ref)
  %found = acc.getdeviceptr varPtr(%x : !ref) -> !ref
  acc.exit_data dataOperands(%found : !ref) wait(%queue : i32) wait_devnum(%queue : i32) attributes {finalize}
  acc.copyout accPtr(%found : !ref) async to varPtr(%x : !ref)
  acc.delete accPtr(%found : !ref) bounds(%bounds)
  acc.detach accPtr(%found : !ref)
  %fresh = acc.update_device varPtr(%x : !ref) -> !ref
  acc.update dataOperands(%fresh : !ref) wait({devnum: %queue : i32, %n : index} [#acc.device_type<nvidia>])
  acc.update_host accPtr(%found : !ref) to varPtr(%x : !ref)
  return
}
// CHECK:      func.func @entry_and_exit(%x: !fir.ref<f32>, %n: index, %queue: i32) {
// CHECK-NEXT:   %bounds = acc.bounds lowerbound(%n : index) extent(%n : index) startIdx(%n : index)
// CHECK-NEXT:   %in = acc.copyin varPtr(%x : !fir.ref<f32>) bounds(%bounds) async(%queue : i32) -> !fir.ref<f32> {name = "x"}
// CHECK-NEXT:   %new = acc.create varPtr(%x : !fir.ref<f32>) varPtrPtr(%x : !fir.ref<f32>) -> !fir.ref<f32> {modifiers = #acc<data_clause_modifier zero>}
// CHECK-NEXT:   acc.enter_data async wait dataOperands(%in, %new : !fir.ref<f32>, !fir.ref<f32>)
// CHECK-NEXT:   %found = acc.getdeviceptr varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   acc.exit_data wait_devnum(%queue : i32) wait(%queue : i32) dataOperands(%found : !fir.ref<f32>) attributes {finalize}
// CHECK-NEXT:   acc.copyout accPtr(%found : !fir.ref<f32>) async to varPtr(%x : !fir.ref<f32>)
// CHECK-NEXT:   acc.delete accPtr(%found : !fir.ref<f32>) bounds(%bounds)
// CHECK-NEXT:   acc.detach accPtr(%found : !fir.ref<f32>)
// CHECK-NEXT:   %fresh = acc.update_device varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   acc.update wait({devnum: %queue : i32, %n : index} [#acc.device_type<nvidia>]) dataOperands(%fresh : !fir.ref<f32>)
// CHECK-NEXT:   acc.update_host accPtr(%found : !fir.ref<f32>) to varPtr(%x : !fir.ref<f32>)
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

// A descriptor is no pointer, and an LLVM pointer does not tell what it points to.
func.func @variable_types(%box: !fir.box<f32>, %opaque: !llvm.ptr) {
  %boxed = acc.present var(%box : !fir.box<f32>) -> !fir.box<f32>
  %typed = acc.nocreate varPtr(%opaque : !llvm.ptr) varType(f32) -> !llvm.ptr
  return
}
// CHECK:      func.func @variable_types(%box: !fir.box<f32>, %opaque: !llvm.ptr) {
// CHECK-NEXT:   %boxed = acc.present var(%box : !fir.box<f32>) -> !fir.box<f32>
// CHECK-NEXT:   %typed = acc.nocreate varPtr(%opaque : !llvm.ptr) varType(f32) -> !llvm.ptr
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @regions(%x: !ref, %go: i1) {
  %attached = acc.attach varPtr(%x : !ref) -> !ref
  %raw = acc.deviceptr varPtr(%x : !ref) -> !ref
  acc.data dataOperands(%attached, %raw : !ref, !ref) if(%go) {
    cf.br ^last
  ^last:
    acc.terminator
  }
  %used = acc.use_device varPtr(%x : !ref) -> !ref
  acc.host_data dataOperands(%used : !ref) {
    acc.terminator
  }
  %resident = acc.declare_device_resident varPtr(%x : !ref) -> !ref
  %linked = acc.declare_link varPtr(%x : !ref) -> !ref
  %token = acc.declare_enter dataOperands(%resident : !ref)
  acc.declare_exit dataOperands(%resident : !ref) token(%token)
  acc.declare dataOperands(%linked : !ref) {
    acc.terminator
  }
  return
}
// CHECK:      func.func @regions(%x: !fir.ref<f32>, %go: i1) {
// CHECK-NEXT:   %attached = acc.attach varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   %raw = acc.deviceptr varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   acc.data if(%go) dataOperands(%attached, %raw : !fir.ref<f32>, !fir.ref<f32>) {
// CHECK-NEXT:     cf.br ^last
// CHECK-NEXT:   ^last:
// CHECK-NEXT:     acc.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   %used = acc.use_device varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   acc.host_data dataOperands(%used : !fir.ref<f32>) {
// CHECK-NEXT:     acc.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   %resident = acc.declare_device_resident varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   %linked = acc.declare_link varPtr(%x : !fir.ref<f32>) -> !fir.ref<f32>
// CHECK-NEXT:   %token = acc.declare_enter dataOperands(%resident : !fir.ref<f32>)
// CHECK-NEXT:   acc.declare_exit token(%token) dataOperands(%resident : !fir.ref<f32>)
// CHECK-NEXT:   acc.declare dataOperands(%linked : !fir.ref<f32>) {
// CHECK-NEXT:     acc.terminator
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @bounds(%bounds: !acc.data_bounds_ty) {
  %lower = acc.get_lowerbound %bounds : (!acc.data_bounds_ty) -> index
  %upper = acc.get_upperbound %bounds : (!acc.data_bounds_ty) -> index
  %extent = acc.get_extent %bounds : (!acc.data_bounds_ty) -> index
  %stride = acc.get_stride %bounds : (!acc.data_bounds_ty) -> index
  return
}
// CHECK:      func.func @bounds(%bounds: !acc.data_bounds_ty) {
// CHECK-NEXT:   %lower = acc.get_lowerbound %bounds : (!acc.data_bounds_ty) -> index
// CHECK-NEXT:   %upper = acc.get_upperbound %bounds : (!acc.data_bounds_ty) -> index
// CHECK-NEXT:   %extent = acc.get_extent %bounds : (!acc.data_bounds_ty) -> index
// CHECK-NEXT:   %stride = acc.get_stride %bounds : (!acc.data_bounds_ty) -> index
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
