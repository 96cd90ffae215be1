! The OpenACC runtime interface.
module openacc
  implicit none

  integer, parameter :: openacc_version = 202211
  integer, parameter :: acc_device_kind = 4, acc_handle_kind = 4
  integer(acc_device_kind), parameter :: acc_device_none = 0, acc_device_default = 1, &
                                         acc_device_host = 2, acc_device_not_host = 3, &
                                         acc_device_nvidia = 4
  integer(acc_handle_kind), parameter :: acc_async_sync = -1, acc_async_default = -3, &
                                         acc_async_noval = -4

  interface
    integer(4) function acc_get_num_devices(type) bind(c)
      integer(4), value :: type
    end function
    integer(4) function acc_get_device_type() bind(c)
    end function
    integer(4) function acc_get_device_num(type) bind(c)
      integer(4), value :: type
    end function
    subroutine acc_set_device_type(type) bind(c)
      integer(4), value :: type
    end subroutine
    subroutine acc_set_device_num(number, type) bind(c)
      integer(4), value :: number, type
    end subroutine
    subroutine acc_init(type) bind(c)
      integer(4), value :: type
    end subroutine
    subroutine acc_shutdown(type) bind(c)
      integer(4), value :: type
    end subroutine
    subroutine acc_wait(async) bind(c)
      integer(4), value :: async
    end subroutine
    subroutine acc_wait_all() bind(c)
    end subroutine
  end interface
end module
