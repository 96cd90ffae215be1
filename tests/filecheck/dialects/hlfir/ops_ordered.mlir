// RUN: XDSL_ROUNDTRIP

!mask = !hlfir.expr<?x!fir.logical<4>>
!box = !fir.box<!fir.array<?xf32>>
func.func @where(%mask: !mask, %a: !box) {
  hlfir.where {
    hlfir.yield %mask : !mask cleanup {
      hlfir.destroy %mask : !mask
    }
  } do {
    hlfir.elsewhere mask {
      hlfir.yield %mask : !mask
    } do {
      hlfir.region_assign {
        %once = hlfir.exactly_once : !box {
          hlfir.yield %a : !box
        }
        hlfir.yield %once : !box
      } to {
        hlfir.yield %a : !box
      } user_defined_assign (%from: f32) to (%to: !fir.ref<f32>) {
        fir.store %from to %to : !fir.ref<f32>
      }
    }
  }
  return
}
// CHECK:      func.func @where(%mask: !hlfir.expr<?x!fir.logical<4>>, %a: !fir.box<!fir.array<?xf32>>) {
// CHECK-NEXT:   hlfir.where {
// CHECK-NEXT:     hlfir.yield %mask : !hlfir.expr<?x!fir.logical<4>> cleanup {
// CHECK-NEXT:       hlfir.destroy %mask : !hlfir.expr<?x!fir.logical<4>>
// CHECK-NEXT:     }
// CHECK-NEXT:   } do {
// CHECK-NEXT:     hlfir.elsewhere mask {
// CHECK-NEXT:       hlfir.yield %mask : !hlfir.expr<?x!fir.logical<4>>
// CHECK-NEXT:     } do {
// CHECK-NEXT:       hlfir.region_assign {
// CHECK-NEXT:         %once = hlfir.exactly_once : !fir.box<!fir.array<?xf32>> {
// CHECK-NEXT:           hlfir.yield %a : !fir.box<!fir.array<?xf32>>
// CHECK-NEXT:         }
// CHECK-NEXT:         hlfir.yield %once : !fir.box<!fir.array<?xf32>>
// CHECK-NEXT:       } to {
// CHECK-NEXT:         hlfir.yield %a : !fir.box<!fir.array<?xf32>>
// CHECK-NEXT:       } user_defined_assign (%from: f32) to (%to: !fir.ref<f32>) {
// CHECK-NEXT:         fir.store %from to %to : !fir.ref<f32>
// CHECK-NEXT:       }
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @forall(%n: i32, %go: i1, %x: !fir.ref<f32>, %shape: !fir.shape<1>) {
  hlfir.forall lb {
    hlfir.yield %n : i32
  } ub {
    hlfir.yield %n : i32
  } (%i: i32) {
    %index = hlfir.forall_index "i" %i : (i32) -> !fir.ref<i32>
    hlfir.forall_mask {
      hlfir.yield %go : i1
    } do {
      hlfir.region_assign {
        hlfir.yield %x : !fir.ref<f32>
      } to {
        hlfir.elemental_addr %shape : !fir.shape<1> {
        ^bb0(%j: index):
          hlfir.yield %x : !fir.ref<f32>
        }
      }
    }
  }
  return
}
// CHECK:      func.func @forall(%n: i32, %go: i1, %x: !fir.ref<f32>, %shape: !fir.shape<1>) {
// CHECK-NEXT:   hlfir.forall lb {
// CHECK-NEXT:     hlfir.yield %n : i32
// CHECK-NEXT:   } ub {
// CHECK-NEXT:     hlfir.yield %n : i32
// CHECK-NEXT:   } (%i: i32) {
// CHECK-NEXT:     %index = hlfir.forall_index "i" %i : (i32) -> !fir.ref<i32>
// CHECK-NEXT:     hlfir.forall_mask {
// CHECK-NEXT:       hlfir.yield %go : i1
// CHECK-NEXT:     } do {
// CHECK-NEXT:       hlfir.region_assign {
// CHECK-NEXT:         hlfir.yield %x : !fir.ref<f32>
// CHECK-NEXT:       } to {
// CHECK-NEXT:         hlfir.elemental_addr %shape : !fir.shape<1> {
// CHECK-NEXT:         ^bb0(%j: index):
// CHECK-NEXT:           hlfir.yield %x : !fir.ref<f32>
// CHECK-NEXT:         }
// CHECK-NEXT:       }
// CHECK-NEXT:     }
// CHECK-NEXT:   }
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
