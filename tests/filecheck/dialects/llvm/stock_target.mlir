// RUN: xdsl-opt %s -t llvm | filecheck %s

// xDSL's own back end takes the ops that xcuf amends.
llvm.mlir.global internal constant @greeting("hi\00")
llvm.func @copy(%from: !llvm.ptr, %to: !llvm.ptr) {
  %value = llvm.load %from : !llvm.ptr -> i32
  llvm.store %value, %to : i32, !llvm.ptr
  llvm.return
}
// CHECK: greeting{{.*}} = internal constant [3 x i8]
// CHECK: define void @"copy"
// CHECK:   load i32
// CHECK:   store i32
