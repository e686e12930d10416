!// clang-format off
! SPDX-License-Identifier: MIT OR GPL-2.0-only
! The constants of PAPI, for Fortran in fixed or free form.
      integer, parameter :: PAPI_MAX_STR_LEN = 128
      integer, parameter :: PAPI_OK = 0
      integer, parameter :: PAPI_EINVAL = -1
      integer, parameter :: PAPI_ENOMEM = -2
      integer, parameter :: PAPI_ESYS = -3
      integer, parameter :: PAPI_ECMP = -4
      integer, parameter :: PAPI_ECLOST = -5
      integer, parameter :: PAPI_EBUG = -6
      integer, parameter :: PAPI_ENOEVNT = -7
      integer, parameter :: PAPI_ECNFLCT = -8
      integer, parameter :: PAPI_ENOTRUN = -9
      integer, parameter :: PAPI_EISRUN = -10
      integer, parameter :: PAPI_ENOEVST = -11
      integer, parameter :: PAPI_ENOTPRESET = -12
      integer, parameter :: PAPI_ENOCNTR = -13
      integer, parameter :: PAPI_EMISC = -14
      integer, parameter :: PAPI_EPERM = -15
      integer, parameter :: PAPI_ENOINIT = -16
      integer, parameter :: PAPI_ENOCMP = -17
      integer, parameter :: PAPI_ENOSUPP = -18
