/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* The constants of PAPI, for C and for preprocessed Fortran. */
#ifndef UPMC_COMPAT_FPAPI_H
#define UPMC_COMPAT_FPAPI_H

#define PAPI_MAX_STR_LEN 128

#define PAPI_OK 0
#define PAPI_EINVAL (-1)
#define PAPI_ENOMEM (-2)
#define PAPI_ESYS (-3)
#define PAPI_ECMP (-4)
#define PAPI_ECLOST (-5)
#define PAPI_EBUG (-6)
#define PAPI_ENOEVNT (-7)
#define PAPI_ECNFLCT (-8)
#define PAPI_ENOTRUN (-9)
#define PAPI_EISRUN (-10)
#define PAPI_ENOEVST (-11)
#define PAPI_ENOTPRESET (-12)
#define PAPI_ENOCNTR (-13)
#define PAPI_EMISC (-14)
#define PAPI_EPERM (-15)
#define PAPI_ENOINIT (-16)
#define PAPI_ENOCMP (-17)
#define PAPI_ENOSUPP (-18)

#endif
