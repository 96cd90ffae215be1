! The reductions for one type of array.
interface sum
  attributes(device) pure function SPECIFIC(__xcuf_sum)(array, unused, stream) result(answer)
    import
    VALUE_TYPE, device, intent(in) :: array(..)
    type(keywords_only), intent(in), optional :: unused
    integer(8), intent(in), optional :: stream
    !dir$ ignore_tkr (c) array, (d) stream
    VALUE_TYPE :: answer
  end function
end interface
interface maxval
  attributes(device) pure function SPECIFIC(__xcuf_maxval)(array, unused, stream) result(answer)
    import
    VALUE_TYPE, device, intent(in) :: array(..)
    type(keywords_only), intent(in), optional :: unused
    integer(8), intent(in), optional :: stream
    !dir$ ignore_tkr (c) array, (d) stream
    VALUE_TYPE :: answer
  end function
end interface
interface minval
  attributes(device) pure function SPECIFIC(__xcuf_minval)(array, unused, stream) result(answer)
    import
    VALUE_TYPE, device, intent(in) :: array(..)
    type(keywords_only), intent(in), optional :: unused
    integer(8), intent(in), optional :: stream
    !dir$ ignore_tkr (c) array, (d) stream
    VALUE_TYPE :: answer
  end function
end interface
interface maxloc
  attributes(device) pure function SPECIFIC(__xcuf_maxloc)(array, unused, stream) result(answer)
    import
    VALUE_TYPE, device, intent(in) :: array(..)
    type(keywords_only), intent(in), optional :: unused
    integer(8), intent(in), optional :: stream
    !dir$ ignore_tkr (c) array, (d) stream
    integer(4), allocatable :: answer(:)
  end function
end interface
interface minloc
  attributes(device) pure function SPECIFIC(__xcuf_minloc)(array, unused, stream) result(answer)
    import
    VALUE_TYPE, device, intent(in) :: array(..)
    type(keywords_only), intent(in), optional :: unused
    integer(8), intent(in), optional :: stream
    !dir$ ignore_tkr (c) array, (d) stream
    integer(4), allocatable :: answer(:)
  end function
end interface
#undef SPECIFIC
#undef VALUE_TYPE
