// RUN: xdsl-opt %s -p offload-schedule-cpu --split-input-file | filecheck %s

// Blocks are joined if threads only use their place in the grid, and the bound ends their loop.
// The flags are those for any order, 4096, and for joining, 32768.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @fill(%x: !llvm.ptr {llvm.noalias}, %n: i32) attributes {offload.kernel = #offload<launch_kind grid>} {
    %thread = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.tid.x"() : () -> i32
    %block = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.ctaid.x"() : () -> i32
    %width = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.ntid.x"() : () -> i32
    %first = llvm.mul %block, %width : i32
    %i = llvm.add %first, %thread : i32
    %is_inside = llvm.icmp "slt" %i, %n : i32
    llvm.cond_br %is_inside, ^work, ^done
  ^work:
    %element = llvm.getelementptr %x[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %i, %element : i32, !llvm.ptr
    llvm.br ^done
  ^done:
    llvm.return
  }
}
// CHECK: gpu.module @xcuf_cpu
// CHECK: offload.flags = 36864
// CHECK: "llvm.ssub.sat"

// -----

// A thread that uses its place in the block keeps that block.
gpu.module @xcuf_device attributes {offload.lowered, offload.linked} {
  llvm.func @fill(%x: !llvm.ptr {llvm.noalias}, %n: i32) attributes {offload.kernel = #offload<launch_kind grid>} {
    %thread = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.tid.x"() : () -> i32
    %block = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.ctaid.x"() : () -> i32
    %width = llvm.call_intrinsic "llvm.nvvm.read.ptx.sreg.ntid.x"() : () -> i32
    %first = llvm.mul %block, %width : i32
    %i = llvm.add %first, %thread : i32
    %is_inside = llvm.icmp "slt" %i, %n : i32
    llvm.cond_br %is_inside, ^work, ^done
  ^work:
    %element = llvm.getelementptr %x[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
    llvm.store %thread, %element : i32, !llvm.ptr
    llvm.br ^done
  ^done:
    llvm.return
  }
}
// CHECK: gpu.module @xcuf_cpu
// CHECK: offload.flags = 4096
