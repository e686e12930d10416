! SPDX-License-Identifier: MIT OR GPL-2.0-only
! Event sets and timers. Prints statuses, a name, counts and a time.
      program sets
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
      character(len=PAPI_MAX_STR_LEN) :: name = 'perf::INSTRUCTIONS'
      integer :: check(16), set = PAPI_NULL, code, codes(1)
      integer(8) :: values(2), before, after

      check(1) = PAPI_VER_CURRENT
      call PAPIf_library_init(check(1))
      check(1) = check(1) - PAPI_VER_CURRENT
      call PAPIf_create_eventset(set, check(2))
      call PAPIf_add_event(set, PAPI_TOT_CYC, check(3))
      call PAPIf_add_named_event(set, name, check(4))
      call PAPIf_event_name_to_code('PAPI_TOT_CYC ', code, check(5))
      call PAPIf_remove_event(set, code, check(6))
      call PAPIf_event_code_to_name(PAPI_L1_DCM, name, check(7))
      call PAPIf_get_real_usec(before)
      call PAPIf_start(set, check(8))
      call spin(1000_c_long)
      call PAPIf_read(set, values(1), check(9))
      call PAPIf_stop(set, values(2), check(10))
      call PAPIf_get_real_usec(after)
      call PAPIf_stop(set, values(2), check(11))
      call PAPIf_cleanup_eventset(set, check(12))
      call PAPIf_destroy_eventset(set, check(13))
      codes(1) = PAPI_TOT_INS
      call PAPIf_start_counters(codes, 1, check(14))
      call spin(1000_c_long)
      call PAPIf_stop_counters(values(2), 1, check(15))
      call PAPIf_query_event(PAPI_TLB_SD, check(16))
      call PAPIf_shutdown()

      write (*, '(*(I0, :, " "))') check
      write (*, '(A, 3(" ", I0))') trim(name), values, after - before
      end program
