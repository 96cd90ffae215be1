// RUN: XDSL_ROUNDTRIP

// A hexadecimal element is the bits of a float, and zeros keep their signs.
fir.global @bits(dense<[0x4B800000, 0x7F800000, 0x7FA00001]> : tensor<3xf32>) : !fir.array<3xf32>
fir.global @zeros(dense<[0.0, -0.0]> : tensor<2xf64>) : !fir.array<2xf64>
fir.global @pairs(dense<[(0x4B800000, -0.0), (1.0, 0.5)]> : tensor<2xcomplex<f32>>) : !fir.array<2xcomplex<f32>>
fir.global @long(dense<[170141183460469231731687303715884105727, -1]> : tensor<2xi128>) : !fir.array<2xi128>
// CHECK:      fir.global @bits(dense<[0x4B800000, 0x7f800000, 0x7fa00001]> : tensor<3xf32>) : !fir.array<3xf32>
// CHECK-NEXT: fir.global @zeros(dense<[0.000000e+00, -0.000000e+00]> : tensor<2xf64>) : !fir.array<2xf64>
// CHECK-NEXT: fir.global @pairs(dense<[(0x4B800000,-0.000000e+00), (1.000000e+00,5.000000e-01)]> : tensor<2xcomplex<f32>>) : !fir.array<2xcomplex<f32>>
// CHECK-NEXT: fir.global @long(dense<[170141183460469231731687303715884105727, -1]> : tensor<2xi128>) : !fir.array<2xi128>

// Constants that a Python float cannot hold.
func.func @scalars() {
  %signalling = arith.constant 0x7FA00001 : f32
  %extended = arith.constant 0x7FFF8000000000000000 : f80
  %quadruple = arith.constant 0.333333333333333333333333333333333317 : f128
  return
}
// CHECK:      func.func @scalars() {
// CHECK-NEXT:   %signalling = arith.constant 0x7fa00001 : f32
// CHECK-NEXT:   %extended = arith.constant 0x7FFF8000000000000000 : f80
// CHECK-NEXT:   %quadruple = arith.constant 0.333333333333333333333333333333333317 : f128
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

// An attribute that goes on after its brackets is read in full each time.
module attributes {x.a = #complex.number<:f32 1.0, 2.0> : complex<f32>, x.b = #complex.number<:f32 1.0, 2.0> : complex<f32>} {
}
// CHECK: x.b = #complex.number<:f32 1.000000e+00, 2.000000e+00> : complex<f32>}
