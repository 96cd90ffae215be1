// RUN: XDSL_INVALID

// CHECK: Hexadecimal float constant out of range for type
func.func @f() {
  %v = arith.constant dense<[0x1FFFFFFFF]> : tensor<1xf32>
  return
}

// -----

// CHECK: Shape mismatch in dense literal
func.func @f() {
  %v = arith.constant dense<[1, 2, 3]> : tensor<2xi32>
  return
}

// -----

// CHECK: Tensor literal has inconsistent ranks between elements
func.func @f() {
  %v = arith.constant dense<[[1], 2]> : tensor<2x1xi32>
  return
}

// -----

// CHECK: Expected integer value
func.func @f() {
  %v = arith.constant dense<[1.5]> : tensor<1xi32>
  return
}

// -----

// CHECK: out of range for type i8
func.func @f() {
  %v = arith.constant dense<[300]> : tensor<1xi8>
  return
}

// -----

// CHECK: undefined symbol alias '#nowhere'
func.func @f() {
  fir.unreachable loc(#nowhere)
^end:
  return
}
