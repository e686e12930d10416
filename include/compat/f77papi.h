! // clang-format off
! SPDX-License-Identifier: MIT OR GPL-2.0-only
! Every compiler of Fortran 77 that is still in use takes these too.
      include 'f90papi.h'
