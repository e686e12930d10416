! SPDX-License-Identifier: MIT OR GPL-2.0-only
! The calls of helpers/twin.c. The source suits fixed and free form.
      program twin
      use iso_c_binding
      implicit none
#ifdef CONSTANTS_BY_CPP
#include "fpapi.h"
#else
      include 'f90papi.h'
#endif
      interface
        subroutine spin(rounds) bind(c)
          import c_long
          integer(c_long), value :: rounds
        end subroutine
      end interface
      character(len=PAPI_MAX_STR_LEN) :: padded = 'inner loop'
      integer :: check(11)
      integer(c_long) :: i

      call PAPIf_hl_read('outer', check(1))
      call PAPIf_hl_region_begin('outer', check(2))
      call PAPIf_hl_read('outer', check(3))
      do i = 1, 2
        call PAPIf_hl_region_begin(padded, check(2 + 2 * i))
        call spin(1000 * i)
        call PAPIf_hl_region_end(padded, check(3 + 2 * i))
      end do
      call PAPIf_hl_region_end('outer   ', check(8))
      call PAPIf_hl_stop(check(9))
      call PAPIf_hl_stop(check(10))
      call PAPIf_hl_region_end('outer', check(11))

      write (*, '(*(I0, :, " "))') check
      if (check(1) /= PAPI_EMISC .or. check(2) /= PAPI_OK) stop 1
      if (check(10) /= PAPI_ENOEVNT) stop 1
      if (check(11) /= PAPI_EINVAL) stop 1
      end program
