// RUN: XDSL_ROUNDTRIP

!array = !fir.array<?xf32>
!box = !fir.box<!array>
func.func @make(%a: !fir.ref<!array>, %n: index, %any: !fir.box<!fir.array<*:f32>>, %slot: !fir.ref<!box>) {
  %shape = fir.shape %n : (index) -> !fir.shape<1>
  %bounds = fir.shape_shift %n, %n : (index, index) -> !fir.shapeshift<1>
  %shift = fir.shift %n : (index) -> !fir.shift<1>
  %slice = fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<1>
  %box = fir.embox %a(%shape) [%slice] {allocator_idx = 2 : i32} : (!fir.ref<!array>, !fir.shape<1>, !fir.slice<1>) -> !box
  %again = fir.rebox %box(%shift) : (!box, !fir.shift<1>) -> !box
  %ones = fir.rebox_assumed_rank %any lbs ones : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<*:f32>>
  %packed = fir.pack_array %box stack whole no_copy constraints {max_size = 64 : ui64, min_stride = 2 : ui64} heuristics <loop_only> is_safe [#fir.omp_safe_temp_array_copy] : (!box) -> !box
  fir.unpack_array %packed to %box stack no_copy is_safe [#fir.omp_safe_temp_array_copy] : !box
  fir.save_result %box to %slot : !box, !fir.ref<!box>
  %address = fir.box_offset %slot base_addr : (!fir.ref<!box>) -> !fir.llvm_ptr<!fir.ref<!array>>
  %absent = fir.absent !box
  return
}
// CHECK:      func.func @make(%a: !fir.ref<!fir.array<?xf32>>, %n: index, %any: !fir.box<!fir.array<*:f32>>, %slot: !fir.ref<!fir.box<!fir.array<?xf32>>>) {
// CHECK-NEXT:   %shape = fir.shape %n : (index) -> !fir.shape<1>
// CHECK-NEXT:   %bounds = fir.shape_shift %n, %n : (index, index) -> !fir.shapeshift<1>
// CHECK-NEXT:   %shift = fir.shift %n : (index) -> !fir.shift<1>
// CHECK-NEXT:   %slice = fir.slice %n, %n, %n : (index, index, index) -> !fir.slice<1>
// CHECK-NEXT:   %box = fir.embox %a(%shape) [%slice] {allocator_idx = 2 : i32} : (!fir.ref<!fir.array<?xf32>>, !fir.shape<1>, !fir.slice<1>) -> !fir.box<!fir.array<?xf32>>
// CHECK-NEXT:   %again = fir.rebox %box(%shift) : (!fir.box<!fir.array<?xf32>>, !fir.shift<1>) -> !fir.box<!fir.array<?xf32>>
// CHECK-NEXT:   %ones = fir.rebox_assumed_rank %any lbs ones : (!fir.box<!fir.array<*:f32>>) -> !fir.box<!fir.array<*:f32>>
// CHECK-NEXT:   %packed = fir.pack_array %box stack whole no_copy constraints {max_size = 64 : ui64, min_stride = 2 : ui64} heuristics <loop_only> is_safe [#fir.omp_safe_temp_array_copy] : (!fir.box<!fir.array<?xf32>>) -> !fir.box<!fir.array<?xf32>>
// CHECK-NEXT:   fir.unpack_array %packed to %box stack no_copy is_safe [#fir.omp_safe_temp_array_copy] : !fir.box<!fir.array<?xf32>>
// CHECK-NEXT:   fir.save_result %box to %slot : !fir.box<!fir.array<?xf32>>, !fir.ref<!fir.box<!fir.array<?xf32>>>
// CHECK-NEXT:   %address = fir.box_offset %slot base_addr : (!fir.ref<!fir.box<!fir.array<?xf32>>>) -> !fir.llvm_ptr<!fir.ref<!fir.array<?xf32>>>
// CHECK-NEXT:   %absent = fir.absent !fir.box<!fir.array<?xf32>>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @ask(%box: !box, %dim: index) {
  %data = fir.box_addr %box : (!box) -> !fir.ref<!array>
  %lower, %extent, %stride = fir.box_dims %box, %dim : (!box, index) -> (index, index, index)
  %size = fir.box_elesize %box : (!box) -> index
  %rank = fir.box_rank %box : (!box) -> i32
  %count = fir.box_total_elements %box : (!box) -> index
  %code = fir.box_typecode %box : (!box) -> i32
  %type = fir.box_tdesc %box : (!box) -> !fir.tdesc<f32>
  %allocatable = fir.box_isalloc %box : (!box) -> i1
  %array = fir.box_isarray %box : (!box) -> i1
  %pointer = fir.box_isptr %box : (!box) -> i1
  %present = fir.is_present %box : (!box) -> i1
  %contiguous = fir.is_contiguous_box %box whole : (!box) -> i1
  %assumed = fir.is_assumed_size %box : (!box) -> i1
  %star = fir.assumed_size_extent : index
  %is_star = fir.is_assumed_size_extent %star : (index) -> i1
  return
}
// CHECK:      func.func @ask(%box: !fir.box<!fir.array<?xf32>>, %dim: index) {
// CHECK-NEXT:   %data = fir.box_addr %box : (!fir.box<!fir.array<?xf32>>) -> !fir.ref<!fir.array<?xf32>>
// CHECK-NEXT:   %lower, %extent, %stride = fir.box_dims %box, %dim : (!fir.box<!fir.array<?xf32>>, index) -> (index, index, index)
// CHECK-NEXT:   %size = fir.box_elesize %box : (!fir.box<!fir.array<?xf32>>) -> index
// CHECK-NEXT:   %rank = fir.box_rank %box : (!fir.box<!fir.array<?xf32>>) -> i32
// CHECK-NEXT:   %count = fir.box_total_elements %box : (!fir.box<!fir.array<?xf32>>) -> index
// CHECK-NEXT:   %code = fir.box_typecode %box : (!fir.box<!fir.array<?xf32>>) -> i32
// CHECK-NEXT:   %type = fir.box_tdesc %box : (!fir.box<!fir.array<?xf32>>) -> !fir.tdesc<f32>
// CHECK-NEXT:   %allocatable = fir.box_isalloc %box : (!fir.box<!fir.array<?xf32>>) -> i1
// CHECK-NEXT:   %array = fir.box_isarray %box : (!fir.box<!fir.array<?xf32>>) -> i1
// CHECK-NEXT:   %pointer = fir.box_isptr %box : (!fir.box<!fir.array<?xf32>>) -> i1
// CHECK-NEXT:   %present = fir.is_present %box : (!fir.box<!fir.array<?xf32>>) -> i1
// CHECK-NEXT:   %contiguous = fir.is_contiguous_box %box whole : (!fir.box<!fir.array<?xf32>>) -> i1
// CHECK-NEXT:   %assumed = fir.is_assumed_size %box : (!fir.box<!fir.array<?xf32>>) -> i1
// CHECK-NEXT:   %star = fir.assumed_size_extent : index
// CHECK-NEXT:   %is_star = fir.is_assumed_size_extent %star : (index) -> i1
// CHECK-NEXT:   func.return
// CHECK-NEXT: }

func.func @pairs(%text: !fir.ref<!fir.char<1,?>>, %n: index, %f: () -> (), %host: !fir.ref<tuple<i32>>) {
  %pair = fir.emboxchar %text, %n : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
  %start, %length = fir.unboxchar %pair : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index)
  %same = fir.boxchar_len %pair : (!fir.boxchar<1>) -> index
  %closure = fir.emboxproc %f, %host : (() -> (), !fir.ref<tuple<i32>>) -> !fir.boxproc<() -> ()>
  %code, %context = fir.unboxproc %closure : (!fir.boxproc<() -> ()>) -> (() -> (), !fir.ref<tuple<i32>>)
  %outer = fir.boxproc_host %closure : (!fir.boxproc<() -> ()>) -> !fir.ref<tuple<i32>>
  return
}
// CHECK:      func.func @pairs(%text: !fir.ref<!fir.char<1,?>>, %n: index, %f: () -> (), %host: !fir.ref<tuple<i32>>) {
// CHECK-NEXT:   %pair = fir.emboxchar %text, %n : (!fir.ref<!fir.char<1,?>>, index) -> !fir.boxchar<1>
// CHECK-NEXT:   %start, %length = fir.unboxchar %pair : (!fir.boxchar<1>) -> (!fir.ref<!fir.char<1,?>>, index)
// CHECK-NEXT:   %same = fir.boxchar_len %pair : (!fir.boxchar<1>) -> index
// CHECK-NEXT:   %closure = fir.emboxproc %f, %host : (() -> (), !fir.ref<tuple<i32>>) -> !fir.boxproc<() -> ()>
// CHECK-NEXT:   %code, %context = fir.unboxproc %closure : (!fir.boxproc<() -> ()>) -> (() -> (), !fir.ref<tuple<i32>>)
// CHECK-NEXT:   %outer = fir.boxproc_host %closure : (!fir.boxproc<() -> ()>) -> !fir.ref<tuple<i32>>
// CHECK-NEXT:   func.return
// CHECK-NEXT: }
