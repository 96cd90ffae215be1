// RUN: XDSL_INVALID

func.func @indices(%n: i64) {
  // CHECK: expected one i64 index for each trip count
  offload.loop <gang>(%n, %n) {
  ^bb0(%i: i64):
    offload.yield
  }
  return
}

// -----

func.func @bounds(%a: !llvm.ptr, %n: i64) {
  // CHECK: expected four bounds for each dimension
  %map = offload.map "a" <to> %a bytes %n bounds(%n, %n) : !llvm.ptr
  return
}

// -----

func.func @addresses(%n: i64) {
  // CHECK: expected one address for each map
  %token, %copy = offload.enter on %n queue %n() -> (!llvm.ptr)
  return
}

// -----

func.func @token(%a: !llvm.ptr) {
  // CHECK: expected the token of an 'offload.enter'
  offload.leave %a
  return
}

// -----

func.func @shape(%n: i64) {
  // CHECK: expected three values each for the grid, block and trips
  offload.compute loops on %n queue %n shape(%n) trips(%n) memory %n {
    offload.yield
  }
  return
}

// -----

func.func @accumulator(%a: !llvm.ptr, %n: i64) {
  // CHECK: expected the result of an 'offload.accumulator'
  offload.combine %a into %a from %n count %n {
  ^bb0(%left: f32, %right: f32):
    offload.yield %left : f32
  } : !llvm.ptr, !llvm.ptr
  return
}
