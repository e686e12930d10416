! SPDX-License-Identifier: MIT OR GPL-2.0-only
! Options, descriptions and rates. It prints the same with both PAPIs.
      program options
      use iso_c_binding
      implicit none
      include 'f77papi.h'
      interface
        subroutine spin(rounds) bind(c)
          import c_long
          integer(c_long), value :: rounds
        end subroutine
      end interface
      character(len=PAPI_MAX_STR_LEN) :: text, other, long, note
      integer :: check, set = PAPI_NULL, n(5), codes(2), i
      integer(8) :: values(2), cycles, edges(6)
      real :: time, cpu, rate, revision, mhz

      check = PAPI_VER_CURRENT
      call PAPIf_library_init(check)
      call PAPIf_get_hardware_info(n(1), n(2), n(3), n(4), text, n(5),
     &                             other, revision, mhz)
      call PAPIf_get_clockrate(i)
      print *, n, trim(text), revision, i == nint(mhz), other /= ' '
      call PAPIf_get_exe_info(text, other, edges(1), edges(2), edges(3),
     &                        edges(4), edges(5), edges(6), check)
      print *, check, other(1:8), text(1:1), edges(1) < edges(2),
     &         edges(2) <= edges(3), edges(3) < edges(4)
      call PAPIf_get_preload(text, check)
      print *, check, trim(text)
      call PAPIf_num_cmp_hwctrs(0, i)
      print *, i >= 4
      call PAPIf_get_event_info(PAPI_TOT_INS, text, long, other, i,
     &                          note, n(1), check)
      print *, check, trim(text), i, long /= ' ', other /= ' '
      i = PAPI_TOT_INS
      call PAPIf_enum_event(i, 0, check)
      print *, check, i
      call PAPIf_thread_id(cycles)
      print *, cycles

      call PAPIf_set_debug(PAPI_VERB_ECONT, n(1))
      call PAPIf_set_granularity(PAPI_GRN_THR, n(2))
      call PAPIf_set_cmp_granularity(PAPI_GRN_PROC, 0, n(3))
      call PAPIf_lock(PAPI_USR1_LOCK, n(4))
      call PAPIf_unlock(PAPI_USR1_LOCK, n(5))
      print *, n
      call PAPIf_set_cmp_domain(PAPI_DOM_ALL, 0, n(1))
      call PAPIf_get_domain(set, n(2), PAPI_DEFDOM, n(3))
      call PAPIf_set_domain(PAPI_DOM_KERNEL, n(4))
      call PAPIf_multiplex_init(n(5))
      print *, n

      call PAPIf_create_eventset(set, check)
      call PAPIf_assign_eventset_component(set, 0, n(1))
      call PAPIf_get_domain(set, n(2), PAPI_DOMAIN, n(3))
      call PAPIf_get_granularity(set, n(4), PAPI_GRANUL, n(5))
      print *, n
      call PAPIf_set_event_domain(set, PAPI_DOM_USER, check)
      print *, check
      codes = (/ PAPI_TOT_INS, PAPI_TOT_CYC /)
      call PAPIf_add_events(set, codes, 2, n(1))
      call PAPIf_remove_events(set, codes(2:), 1, n(2))
      n(3) = 2
      codes = 0
      call PAPIf_list_events(set, codes, n(3), n(4))
      print *, n(1:4), codes(1) == PAPI_TOT_INS
      call PAPIf_start(set, n(1))
      call spin(40000_c_long)
      call PAPIf_read_ts(set, values, cycles, n(2))
      print *, n(1:2), nint(values(1) / 1d6), cycles > 0
      call PAPIf_stop(set, values, n(1))
      call PAPIf_set_multiplex(set, n(2))
      call PAPIf_get_multiplex(set, n(3))
      call PAPIf_state(set, n(4), n(5))
      print *, n
      call PAPIf_get_virt_cyc(cycles)
      print *, cycles > 0

      call PAPIf_set_domain(PAPI_DOM_USER, check)
      call PAPIf_ipc(time, cpu, values(1), rate, n(1))
      call spin(40000_c_long)
      call PAPIf_ipc(time, cpu, values(1), rate, n(2))
      call PAPIf_rate_stop(n(3))
      print *, n(1:3), nint(values(1) / 1d6), nint(rate),
     &         nint(cpu * 100)
      end program
