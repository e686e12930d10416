! SPDX-License-Identifier: MIT OR GPL-2.0-only
! The rates of an event. PAPI's own take its address for the event, and
! so cannot be the oracle. Prints statuses, and millions of events.
      program rates
      use iso_c_binding
      implicit none
      include 'f90papi.h'
      interface
        subroutine spin(rounds) bind(c)
          import c_long
          integer(c_long), value :: rounds
        end subroutine
      end interface
      integer(8) :: counts(3), reference, cycles
      integer :: check(3), i
      real :: time, cpu, rate

      do i = 1, 2
        call spin(4000_c_long)
        call PAPIf_flops_rate(PAPI_FP_OPS, time, cpu, counts(1), rate,
     &                        check(1))
      end do
      do i = 1, 2
        call spin(4000_c_long)
        call PAPIf_flips_rate(PAPI_FP_INS, time, cpu, counts(2), rate,
     &                        check(2))
      end do
      do i = 1, 2
        call spin(4000_c_long)
        call PAPIf_epc(PAPI_TOT_INS, time, cpu, reference, cycles,
     &                 counts(3), rate, check(3))
      end do
      write (*, '(*(I0, :, " "))') check, nint(counts / 1d6)
      end program
