! The CUDA Fortran runtime interface.
module cudafor
  use __fortran_builtins, only: dim3 => __builtin_dim3, c_devptr => __builtin_c_devptr, &
                                c_devloc => __builtin_c_devloc
  implicit none
  private :: error_text

  integer, parameter :: cuda_stream_kind = 8, cuda_count_kind = 8
  integer, parameter :: cudaSuccess = 0, cudaErrorInvalidValue = 1, cudaErrorMemoryAllocation = 2, &
                        cudaErrorInvalidConfiguration = 9, cudaErrorInvalidDevice = 101

  interface
    integer(4) function cudaGetDeviceCount(count) bind(c, name='xcuf_cudaGetDeviceCount')
      integer(4), intent(out) :: count
    end function
    integer(4) function cudaGetDevice(device) bind(c, name='xcuf_cudaGetDevice')
      integer(4), intent(out) :: device
    end function
    integer(4) function cudaSetDevice(device) bind(c, name='xcuf_cudaSetDevice')
      integer(4), value :: device
    end function
    integer(4) function cudaDeviceSynchronize() bind(c, name='xcuf_cudaDeviceSynchronize')
    end function
    integer(4) function cudaGetLastError() bind(c, name='xcuf_cudaGetLastError')
    end function
    integer(4) function cudaPeekAtLastError() bind(c, name='xcuf_cudaPeekAtLastError')
    end function
    function error_text(status) bind(c, name='xcuf_error_text')
      use iso_c_binding, only: c_ptr
      integer(4), value :: status
      type(c_ptr) :: error_text
    end function
  end interface

contains

  function cudaGetErrorString(status) result(text)
    use iso_c_binding, only: c_f_pointer, c_null_char
    integer, intent(in) :: status
    character(:), allocatable :: text
    character, pointer :: letters(:)
    call c_f_pointer(error_text(status), letters, [huge(0)])
    text = ''
    do while (letters(len(text) + 1) /= c_null_char)
      text = text//letters(len(text) + 1)
    end do
  end function
end module
