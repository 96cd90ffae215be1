// A whole program as IR, which needs no flang: it squares 0 to 99 on the device.
llvm.mlir.global internal constant @format("99 squared = %d\0A\00")
llvm.func @printf(!llvm.ptr, ...) -> i32

llvm.func @main() -> i32 {
  %zero = llvm.mlir.constant(0 : i32) : i32
  %one = llvm.mlir.constant(1 : i32) : i32
  %count = llvm.mlir.constant(100 : i32) : i32
  %squares = llvm.alloca %count x i32 : (i32) -> !llvm.ptr
  %map = omp.map.info var_ptr(%squares : !llvm.ptr, !llvm.array<100 x i32>) map_clauses(from) capture(ByRef) -> !llvm.ptr {name = "squares"}
  omp.target host_eval(%zero -> %first, %count -> %end, %one -> %step : i32, i32, i32) map_entries(%map -> %cells : !llvm.ptr) {
    omp.teams {
      omp.parallel {
        omp.distribute {
          omp.wsloop {
            omp.loop_nest (%i) : i32 = (%first) to (%end) step (%step) {
              %square = llvm.mul %i, %i : i32
              %cell = llvm.getelementptr %cells[%i] : (!llvm.ptr, i32) -> !llvm.ptr, i32
              llvm.store %square, %cell : i32, !llvm.ptr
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
  %last = llvm.getelementptr %squares[99] : (!llvm.ptr) -> !llvm.ptr, i32
  %value = llvm.load %last : !llvm.ptr -> i32
  %format = llvm.mlir.addressof @format : !llvm.ptr
  %written = llvm.call @printf(%format, %value) vararg(!llvm.func<i32 (!llvm.ptr, ...)>) : (!llvm.ptr, i32) -> i32
  llvm.return %zero : i32
}
