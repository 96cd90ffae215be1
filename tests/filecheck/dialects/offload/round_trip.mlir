// RUN: XDSL_ROUNDTRIP

func.func @sum(%a: !llvm.ptr, %n: i64, %x: f32) {
  %map = offload.map "a" <to,from> %a bytes %n bounds(%n, %n, %n, %n) : !llvm.ptr
  %token, %copy = offload.enter on %n queue %n(%map) -> (!llvm.ptr)
  offload.compute loops on %n queue %n shape(%n, %n, %n, %n, %n, %n) trips(%n, %n, %n) memory %n {
    %own = offload.accumulator %n of %x : f32 -> !llvm.ptr
    offload.loop <gang,vector>(%n) {
    ^bb0(%i: i64):
      offload.yield
    }
    offload.combine %own into %copy from %n count %n {
    ^bb0(%left: f32, %right: f32):
      offload.yield %left : f32
    } {across_gangs} : !llvm.ptr, !llvm.ptr
    offload.yield
  }
  offload.update on %n queue %n(%map)
  offload.leave %token
  return
}
// CHECK:      %map = offload.map "a" <to,from> %a bytes %n bounds(%n, %n, %n, %n) : !llvm.ptr
// CHECK-NEXT: %token, %copy = offload.enter on %n queue %n(%map) -> (!llvm.ptr)
// CHECK-NEXT: offload.compute loops on %n queue %n shape(%n, %n, %n, %n, %n, %n) trips(%n, %n, %n) memory %n {
// CHECK-NEXT:   %own = offload.accumulator %n of %x : f32 -> !llvm.ptr
// CHECK-NEXT:   offload.loop <gang,vector>(%n) {
// CHECK:        offload.combine %own into %copy from %n count %n {
// CHECK:        } {across_gangs} : !llvm.ptr, !llvm.ptr
// CHECK:      offload.update on %n queue %n(%map)
// CHECK-NEXT: offload.leave %token
