! The intrinsic reductions, extended to device arrays. The compiler expands calls of these.
! They are declared as device procedures: then flang matches them with device arrays in host code,
! and still lets device code use the names.
module xcuf_cuda_reductions
  implicit none
  private
  public :: sum, maxval, minval, maxloc, minloc

  ! An argument of this type keeps a DIM from being taken for a stream.
  type keywords_only
  end type

#define SPECIFIC(routine) routine##_i4
#define VALUE_TYPE integer(4)
#include "cuda_reductions.inc"
#define SPECIFIC(routine) routine##_i8
#define VALUE_TYPE integer(8)
#include "cuda_reductions.inc"
#define SPECIFIC(routine) routine##_r4
#define VALUE_TYPE real(4)
#include "cuda_reductions.inc"
#define SPECIFIC(routine) routine##_r8
#define VALUE_TYPE real(8)
#include "cuda_reductions.inc"
end module
