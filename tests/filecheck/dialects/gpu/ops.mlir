// RUN: XDSL_ROUNDTRIP

gpu.module @kernels [#nvvm.target<chip = "sm_80">] attributes {note = "kept"} {
  fir.global @table : f32
  gpu.func @twice(%x: f32 {llvm.noundef}) -> f32 {
    gpu.return %x : f32
  }
  gpu.func @scale() kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    gpu.return
  }
}
gpu.module @empty {
}
gpu.binary @image [#gpu.object<#nvvm.target, assembly = ".version 8.0">, #gpu.object<#nvvm.target, "\FF\00">]
// CHECK:      gpu.module @kernels [#nvvm.target<chip = "sm_80">] attributes {note = "kept"} {
// CHECK-NEXT:   fir.global @table : f32
// CHECK-NEXT:   gpu.func @twice(%x: f32 {llvm.noundef}) -> f32 {
// CHECK-NEXT:     gpu.return %x : f32
// CHECK-NEXT:   }
// CHECK-NEXT:   gpu.func @scale() kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
// CHECK-NEXT:     gpu.return
// CHECK-NEXT:   }
// CHECK-NEXT: }
// CHECK-NEXT: gpu.module @empty {
// CHECK-NEXT: }
// CHECK-NEXT: gpu.binary @image [#gpu.object<#nvvm.target, assembly = ".version 8.0">, #gpu.object<#nvvm.target, "\FF\00">]
