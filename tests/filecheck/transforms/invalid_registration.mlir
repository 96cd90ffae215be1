// RUN: xdsl-opt %s -p convert-cuf-to-llvm --verify-diagnostics | filecheck %s

gpu.module @solver {
}
llvm.func @start() {
  // CHECK: invalid_registration.mlir:7:{{\d+}}: error: the module 'solver' has no image: expected the global 'solver_bin_cst'
  %module = cuf.register_module @solver -> !llvm.ptr
  llvm.return
}
