// RUN: XDSL_ROUNDTRIP

llvm.mlir.global internal constant @image("\FF\00caf\C3\A9") {alignment = 8 : i64}
llvm.mlir.global weak_odr protected @tile() {addr_space = 3 : i32} : !llvm.array<4 x f32>
llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
llvm.mlir.global_dtors dtors = [@start], priorities = [0 : i32], data = [#llvm.zero]
llvm.func @declared(!llvm.ptr {llvm.noalias}, ...) -> (i32 {llvm.noundef}) attributes {convergent, note = "kept"}
llvm.func internal @start() {
  llvm.return
}
// CHECK:      llvm.mlir.global internal constant @image("\FF\00caf\C3\A9") {addr_space = 0 : i32, alignment = 8 : i64}
// CHECK-NEXT: llvm.mlir.global weak_odr protected @tile() {addr_space = 3 : i32} : !llvm.array<4 x f32>
// CHECK-NEXT: llvm.mlir.global_ctors ctors = [@start], priorities = [0 : i32], data = [#llvm.zero]
// CHECK-NEXT: llvm.mlir.global_dtors dtors = [@start], priorities = [0 : i32], data = [#llvm.zero]
// CHECK-NEXT: llvm.func @declared(!llvm.ptr {llvm.noalias}, ...) -> (i32 {llvm.noundef}) attributes {convergent, note = "kept"}
// CHECK-NEXT: llvm.func internal @start() {
// CHECK-NEXT:   llvm.return
// CHECK-NEXT: }

llvm.func @memory(%p: !llvm.ptr {llvm.noalias}, %k: i32, %byte: i8) {
  %seen = llvm.load volatile %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
  llvm.store %seen, %p atomic syncscope("block") release {alignment = 4 : i64} : i32, !llvm.ptr
  %old = llvm.atomicrmw _xor %p, %k monotonic : !llvm.ptr, i32
  %pair = llvm.cmpxchg %p, %old, %k acq_rel monotonic : !llvm.ptr, i32
  llvm.fence syncscope("device") seq_cst
  %shared = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
  "llvm.intr.memcpy"(%p, %p, %k) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
  "llvm.intr.memset"(%p, %byte, %k) <{isVolatile = true}> : (!llvm.ptr, i8, i32) -> ()
  llvm.return
}
// CHECK:      llvm.func @memory(%p: !llvm.ptr {llvm.noalias}, %k: i32, %byte: i8) {
// CHECK-NEXT:   %seen = llvm.load volatile %p atomic acquire {alignment = 4 : i64} : !llvm.ptr -> i32
// CHECK-NEXT:   llvm.store %seen, %p atomic syncscope("block") release {alignment = 4 : i64} : i32, !llvm.ptr
// CHECK-NEXT:   %old = llvm.atomicrmw _xor %p, %k monotonic : !llvm.ptr, i32
// CHECK-NEXT:   %pair = llvm.cmpxchg %p, %old, %k acq_rel monotonic : !llvm.ptr, i32
// CHECK-NEXT:   llvm.fence syncscope("device") seq_cst
// CHECK-NEXT:   %shared = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>
// CHECK-NEXT:   "llvm.intr.memcpy"(%p, %p, %k) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i32) -> ()
// CHECK-NEXT:   "llvm.intr.memset"(%p, %byte, %k) <{isVolatile = true}> : (!llvm.ptr, i8, i32) -> ()
// CHECK-NEXT:   llvm.return
// CHECK-NEXT: }

llvm.func @values(%x: f32, %v: vector<2xf32>) {
  %rounded = llvm.intr.round(%x) : (f32) -> f32
  %signed = llvm.fptosi %rounded : f32 to i32
  %unsigned = llvm.fptoui %x : f32 to i32
  %back = llvm.uitofp nneg %unsigned : i32 to f32
  %larger = llvm.intr.smax(%signed, %unsigned) : (i32, i32) -> i32
  %poison = llvm.mlir.poison : i32
  %fixed = llvm.freeze %poison : i32
  %lane = llvm.extractelement %v[%fixed : i32] : vector<2xf32>
  llvm.switch %larger : i32, ^done [-1: ^taken(%x : f32), 2: ^done]
^taken(%y: f32):
  llvm.return
^done:
  llvm.return
}
// CHECK:      llvm.func @values(%x: f32, %v: vector<2xf32>) {
// CHECK-NEXT:   %rounded = llvm.intr.round(%x) : (f32) -> f32
// CHECK-NEXT:   %signed = llvm.fptosi %rounded : f32 to i32
// CHECK-NEXT:   %unsigned = llvm.fptoui %x : f32 to i32
// CHECK-NEXT:   %back = llvm.uitofp nneg %unsigned : i32 to f32
// CHECK-NEXT:   %larger = llvm.intr.smax(%signed, %unsigned) : (i32, i32) -> i32
// CHECK-NEXT:   %poison = llvm.mlir.poison : i32
// CHECK-NEXT:   %fixed = llvm.freeze %poison : i32
// CHECK-NEXT:   %lane = llvm.extractelement %v[%fixed : i32] : vector<2xf32>
// CHECK-NEXT:   llvm.switch %larger : i32, ^done [-1: ^taken(%x : f32), 2: ^done]
// CHECK-NEXT: ^taken(%y: f32):
// CHECK-NEXT:   llvm.return
// CHECK-NEXT: ^done:
// CHECK-NEXT:   llvm.return
// CHECK-NEXT: }
