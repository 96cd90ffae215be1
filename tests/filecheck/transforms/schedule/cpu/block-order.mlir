// RUN: xdsl-opt %s -p offload-schedule-cpu --split-input-file | filecheck %s

// Blocks that only load and store may start in any order.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @fill(%a: !llvm.ptr, %x: f64) attributes {offload.kernel = #offload<launch_kind grid>} {
    llvm.store %x, %a : f64, !llvm.ptr
    llvm.return
  }
}
// CHECK: gpu.module @xcuf_cpu
// CHECK: @fill({{.*}} offload.flags = 36864

// -----

// Those that draw tickets, even in a callee, start in the order of their numbers.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @draw(%counter: !llvm.ptr, %x: i32) -> i32 {
    %ticket = llvm.atomicrmw add %counter, %x monotonic : !llvm.ptr, i32
    llvm.return %ticket : i32
  }
  llvm.func @scan(%counter: !llvm.ptr, %x: i32) attributes {offload.kernel = #offload<launch_kind grid>} {
    %ticket = llvm.call @draw(%counter, %x) : (!llvm.ptr, i32) -> i32
    llvm.return
  }
}
// CHECK:     gpu.module @xcuf_cpu
// CHECK-NOT: offload.flags
