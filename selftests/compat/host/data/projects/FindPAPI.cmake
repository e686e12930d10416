# SPDX-License-Identifier: MIT OR GPL-2.0-only
# CMake itself looks in PAPI_ROOT. NAMES lets a test prefer the static library.
find_path(PAPI_INCLUDE_DIR papi.h HINTS ${PAPI_DIR} ENV PAPI_DIR PATH_SUFFIXES include)
find_library(PAPI_LIBRARY NAMES ${NAMES} papi HINTS ${PAPI_DIR} ENV PAPI_DIR PATH_SUFFIXES lib)

file(STRINGS "${PAPI_INCLUDE_DIR}/papi.h" line REGEX "^#define PAPI_VERSION[ \t]")
string(REGEX REPLACE ".*NUMBER\\(([0-9]+),([0-9]+),.*" "\\1.\\2" PAPI_VERSION "${line}")

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(PAPI
  REQUIRED_VARS PAPI_LIBRARY PAPI_INCLUDE_DIR VERSION_VAR PAPI_VERSION)
