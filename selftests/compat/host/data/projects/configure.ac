# SPDX-License-Identifier: MIT OR GPL-2.0-only
AC_INIT([client], [1])
AC_PROG_CC
AC_ARG_WITH([papi], [], [
	CPPFLAGS="-I$withval/include"
	LDFLAGS="-L$withval/lib -Wl,-rpath,$withval/lib"
])
AC_CHECK_HEADER([papi.h], [], [AC_MSG_ERROR([no papi.h])])
AC_CHECK_LIB([papi], [PAPI_library_init], [], [AC_MSG_ERROR([no libpapi])])
AC_CHECK_FUNC([PAPI_overflow], [], [AC_MSG_ERROR([no PAPI_overflow])])
AC_CONFIG_FILES([configured.mk])
AC_OUTPUT
