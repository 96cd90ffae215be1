// RUN: xdsl-opt %s -p offload-schedule-cpu | filecheck %s

// Gangs share the long dimension alone, and each iteration takes its three components.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @fill(%a: !llvm.ptr, %n: i64) attributes {offload.kernel = #offload<launch_kind loops>} {
    %three = llvm.mlir.constant(3 : i64) : i64
    offload.loop <gang,vector>(%n, %three) {
    ^bb0(%i: i64, %k: i64):
      %row = llvm.mul %i, %three : i64
      %place = llvm.add %row, %k : i64
      %cell = llvm.getelementptr %a[%place] : (!llvm.ptr, i64) -> !llvm.ptr, i64
      llvm.store %k, %cell : i64, !llvm.ptr
      offload.yield
    }
    llvm.return
  }
}
// CHECK:     gpu.module @xcuf_cpu
// CHECK-NOT: llvm.mul %n, %three
// CHECK:     llvm.icmp "slt" %{{.*}}, %three
