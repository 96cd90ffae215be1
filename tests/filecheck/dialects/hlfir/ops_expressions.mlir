// RUN: XDSL_ROUNDTRIP

!vector = !hlfir.expr<?xf32>
func.func @arrays(%a: !fir.box<!fir.array<?xf32>>, %shape: !fir.shape<1>) {
  %value = hlfir.as_expr %a : (!fir.box<!fir.array<?xf32>>) -> !vector
  %copy = hlfir.elemental %shape unordered : (!fir.shape<1>) -> !vector {
  ^bb0(%i: index):
    %x = hlfir.apply %value, %i : (!vector, index) -> f32
    hlfir.yield_element %x : f32
  }
  %returned = hlfir.eval_in_mem shape %shape : (!fir.shape<1>) -> !vector {
  ^bb0(%buffer: !fir.ref<!fir.array<?xf32>>):
    fir.call @fill(%buffer) : (!fir.ref<!fir.array<?xf32>>) -> ()
  }
  %extents = hlfir.shape_of %copy : (!vector) -> !fir.shape<1>
  %extent = hlfir.get_extent %extents {dim = 0 : index} : (!fir.shape<1>) -> index
  hlfir.destroy %copy : !vector
  return
}
// CHECK:      func.func @arrays(%a: !fir.box<!fir.array<?xf32>>, %shape: !fir.shape<1>) {
// CHECK-NEXT:   %value = hlfir.as_expr %a : (!fir.box<!fir.array<?xf32>>) -> !hlfir.expr<?xf32>
// CHECK-NEXT:   %copy = hlfir.elemental %shape unordered : (!fir.shape<1>) -> !hlfir.expr<?xf32> {
// CHECK-NEXT:   ^bb0(%i: index):
// CHECK-NEXT:     %x = hlfir.apply %value, %i : (!hlfir.expr<?xf32>, index) -> f32
// CHECK-NEXT:     hlfir.yield_element %x : f32
// CHECK-NEXT:   }
// CHECK-NEXT:   %returned = hlfir.eval_in_mem shape %shape : (!fir.shape<1>) -> !hlfir.expr<?xf32> {
// CHECK-NEXT:   ^bb0(%buffer: !fir.ref<!fir.array<?xf32>>):
// CHECK-NEXT:     fir.call @fill(%buffer) : (!fir.ref<!fir.array<?xf32>>) -> ()
// CHECK-NEXT:   }
// CHECK-NEXT:   %extents = hlfir.shape_of %copy : (!hlfir.expr<?xf32>) -> !fir.shape<1>
// CHECK-NEXT:   %extent = hlfir.get_extent %extents {dim = 0 : index} : (!fir.shape<1>) -> index
// CHECK-NEXT:   hlfir.destroy %copy : !hlfir.expr<?xf32>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

!text = !hlfir.expr<!fir.char<1,?>>
func.func @strings(%s: !text, %n: index, %any: !hlfir.expr<?x!fir.type<base{x:i32}>?>) {
  %joined = hlfir.concat %s, %s len %n : (!text, !text, index) -> !text
  %padded = hlfir.set_length %s len %n : (!text, index) -> !text
  %length = hlfir.get_length %s : (!text) -> index
  %trimmed = hlfir.char_trim %s : (!text) -> !text
  %at = hlfir.index %s in %joined : (!text, !text) -> i32
  %before = hlfir.cmpchar slt %s %joined : (!text, !text) -> i1
  %later = hlfir.char_extremum max, %s, %joined : (!text, !text) -> !text
  return
}
// CHECK:      func.func @strings(%s: !hlfir.expr<!fir.char<1,?>>, %n: index, %any: !hlfir.expr<?x!fir.type<base{x:i32}>?>) {
// CHECK-NEXT:   %joined = hlfir.concat %s, %s len %n : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>, index) -> !hlfir.expr<!fir.char<1,?>>
// CHECK-NEXT:   %padded = hlfir.set_length %s len %n : (!hlfir.expr<!fir.char<1,?>>, index) -> !hlfir.expr<!fir.char<1,?>>
// CHECK-NEXT:   %length = hlfir.get_length %s : (!hlfir.expr<!fir.char<1,?>>) -> index
// CHECK-NEXT:   %trimmed = hlfir.char_trim %s : (!hlfir.expr<!fir.char<1,?>>) -> !hlfir.expr<!fir.char<1,?>>
// CHECK-NEXT:   %at = hlfir.index %s in %joined : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>) -> i32
// CHECK-NEXT:   %before = hlfir.cmpchar slt %s %joined : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>) -> i1
// CHECK-NEXT:   %later = hlfir.char_extremum max, %s, %joined : (!hlfir.expr<!fir.char<1,?>>, !hlfir.expr<!fir.char<1,?>>) -> !hlfir.expr<!fir.char<1,?>>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

!matrix = !hlfir.expr<?x?xf32>
!mask = !hlfir.expr<?x!fir.logical<4>>
func.func @intrinsics(%v: !vector, %m: !matrix, %mask: !mask, %k: i32, %extents: !hlfir.expr<2xi32>) {
  %all = hlfir.all %mask : (!mask) -> !fir.logical<4>
  %any = hlfir.any %mask : (!mask) -> !fir.logical<4>
  %count = hlfir.count %mask : (!mask) -> i32
  %sum = hlfir.sum %m dim %k : (!matrix, i32) -> !vector
  %product = hlfir.product %v mask %mask : (!vector, !mask) -> f32
  %largest = hlfir.maxval %v : (!vector) -> f32
  %least = hlfir.minval %v : (!vector) -> f32
  %top = hlfir.maxloc %m : (!matrix) -> !hlfir.expr<2xi32>
  %bottom = hlfir.minloc %v dim %k : (!vector, i32) -> i32
  %dot = hlfir.dot_product %v %v : (!vector, !vector) -> f32
  %image = hlfir.matmul %m %v : (!matrix, !vector) -> !vector
  %gram = hlfir.matmul_transpose %m %m : (!matrix, !matrix) -> !matrix
  %flipped = hlfir.transpose %m : (!matrix) -> !matrix
  %rotated = hlfir.cshift %v %k : (!vector, i32) -> !vector
  %shifted = hlfir.eoshift %v %k boundary %dot : (!vector, i32, f32) -> !vector
  %folded = hlfir.reshape %v %extents pad %v : (!vector, !hlfir.expr<2xi32>, !vector) -> !matrix
  return
}
// CHECK:      func.func @intrinsics(%v: !hlfir.expr<?xf32>, %m: !hlfir.expr<?x?xf32>, %mask: !hlfir.expr<?x!fir.logical<4>>, %k: i32, %extents: !hlfir.expr<2xi32>) {
// CHECK-NEXT:   %all = hlfir.all %mask : (!hlfir.expr<?x!fir.logical<4>>) -> !fir.logical<4>
// CHECK-NEXT:   %any = hlfir.any %mask : (!hlfir.expr<?x!fir.logical<4>>) -> !fir.logical<4>
// CHECK-NEXT:   %count = hlfir.count %mask : (!hlfir.expr<?x!fir.logical<4>>) -> i32
// CHECK-NEXT:   %sum = hlfir.sum %m dim %k : (!hlfir.expr<?x?xf32>, i32) -> !hlfir.expr<?xf32>
// CHECK-NEXT:   %product = hlfir.product %v mask %mask : (!hlfir.expr<?xf32>, !hlfir.expr<?x!fir.logical<4>>) -> f32
// CHECK-NEXT:   %largest = hlfir.maxval %v : (!hlfir.expr<?xf32>) -> f32
// CHECK-NEXT:   %least = hlfir.minval %v : (!hlfir.expr<?xf32>) -> f32
// CHECK-NEXT:   %top = hlfir.maxloc %m : (!hlfir.expr<?x?xf32>) -> !hlfir.expr<2xi32>
// CHECK-NEXT:   %bottom = hlfir.minloc %v dim %k : (!hlfir.expr<?xf32>, i32) -> i32
// CHECK-NEXT:   %dot = hlfir.dot_product %v %v : (!hlfir.expr<?xf32>, !hlfir.expr<?xf32>) -> f32
// CHECK-NEXT:   %image = hlfir.matmul %m %v : (!hlfir.expr<?x?xf32>, !hlfir.expr<?xf32>) -> !hlfir.expr<?xf32>
// CHECK-NEXT:   %gram = hlfir.matmul_transpose %m %m : (!hlfir.expr<?x?xf32>, !hlfir.expr<?x?xf32>) -> !hlfir.expr<?x?xf32>
// CHECK-NEXT:   %flipped = hlfir.transpose %m : (!hlfir.expr<?x?xf32>) -> !hlfir.expr<?x?xf32>
// CHECK-NEXT:   %rotated = hlfir.cshift %v %k : (!hlfir.expr<?xf32>, i32) -> !hlfir.expr<?xf32>
// CHECK-NEXT:   %shifted = hlfir.eoshift %v %k boundary %dot : (!hlfir.expr<?xf32>, i32, f32) -> !hlfir.expr<?xf32>
// CHECK-NEXT:   %folded = hlfir.reshape %v %extents pad %v : (!hlfir.expr<?xf32>, !hlfir.expr<2xi32>, !hlfir.expr<?xf32>) -> !hlfir.expr<?x?xf32>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
