// RUN: xdsl-opt %s -p offload-schedule-cpu --split-input-file | filecheck %s

// A sum that the kernel never reads waits in the core's table.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @count(%sum: !llvm.ptr, %x: f64) attributes {offload.kernel = #offload<launch_kind grid>} {
    %old = llvm.atomicrmw fadd %sum, %x monotonic : !llvm.ptr, f64
    llvm.return
  }
}
// CHECK:     gpu.module @xcuf_cpu
// CHECK-NOT: llvm.atomicrmw
// CHECK:     llvm.call @xcuf_hold_sum(

// -----

// One that another access may reach is made at once.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @count(%sum: !llvm.ptr, %other: !llvm.ptr) attributes {offload.kernel = #offload<launch_kind loops>} {
    %x = llvm.load %other : !llvm.ptr -> f64
    %old = llvm.atomicrmw fadd %sum, %x monotonic : !llvm.ptr, f64
    llvm.return
  }
}
// CHECK: gpu.module @xcuf_cpu
// CHECK: llvm.atomicrmw fadd

// -----

// One core runs a whole gang, so the gang's own memory needs no lock.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @count(%out: !llvm.ptr, %x: i32) attributes {offload.kernel = #offload<launch_kind loops>} {
    %one = llvm.mlir.constant(1 : i32) : i32
    %own = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    %old = llvm.atomicrmw max %own, %x monotonic : !llvm.ptr, i32
    llvm.store %old, %out : i32, !llvm.ptr
    llvm.return
  }
}
// CHECK:     gpu.module @xcuf_cpu
// CHECK-NOT: llvm.atomicrmw
// CHECK:     "llvm.smax"

// -----

// A result counts as unread if its variable is assigned again before every read.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @count(%sum: !llvm.ptr, %x: i32) attributes {offload.kernel = #offload<launch_kind loops>} {
    %one = llvm.mlir.constant(1 : i32) : i32
    %bin = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %x, %bin : i32, !llvm.ptr
    %amount = llvm.load %bin : !llvm.ptr -> i32
    %old = llvm.atomicrmw add %sum, %amount monotonic : !llvm.ptr, i32
    llvm.store %old, %bin : i32, !llvm.ptr
    llvm.return
  }
}
// CHECK:     gpu.module @xcuf_cpu
// CHECK-NOT: llvm.atomicrmw
// CHECK:     llvm.call @xcuf_hold_sum(

// -----

// The next round of a loop may read it.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @count(%sum: !llvm.ptr, %x: i32, %again: i1) attributes {offload.kernel = #offload<launch_kind loops>} {
    %one = llvm.mlir.constant(1 : i32) : i32
    %bin = llvm.alloca %one x i32 : (i32) -> !llvm.ptr
    llvm.store %x, %bin : i32, !llvm.ptr
    llvm.br ^round
  ^round:
    %amount = llvm.load %bin : !llvm.ptr -> i32
    %old = llvm.atomicrmw add %sum, %amount monotonic : !llvm.ptr, i32
    llvm.store %old, %bin : i32, !llvm.ptr
    llvm.cond_br %again, ^round, ^done
  ^done:
    llvm.return
  }
}
// CHECK: gpu.module @xcuf_cpu
// CHECK: llvm.atomicrmw add

// -----

// A minimum waits like a sum, but not beside one, since the two do not commute.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @least(%own: !llvm.ptr {llvm.noalias}, %both: !llvm.ptr {llvm.noalias}, %x: i32) attributes {offload.kernel = #offload<launch_kind loops>} {
    %a = llvm.atomicrmw min %own, %x monotonic : !llvm.ptr, i32
    %b = llvm.atomicrmw add %both, %x monotonic : !llvm.ptr, i32
    %c = llvm.atomicrmw min %both, %x monotonic : !llvm.ptr, i32
    llvm.return
  }
}
// CHECK:     gpu.module @xcuf_cpu
// CHECK-NOT: llvm.atomicrmw
// CHECK:     llvm.call @xcuf_hold_sum(
// CHECK-DAG: llvm.atomicrmw add
// CHECK-DAG: llvm.load %both atomic
// CHECK-DAG: llvm.atomicrmw min
