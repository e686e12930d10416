# SPDX-License-Identifier: MIT OR GPL-2.0-only
cmake_minimum_required(VERSION 3.12)
project(client C)
list(APPEND CMAKE_MODULE_PATH "${CMAKE_SOURCE_DIR}")
find_package(PAPI 5.0 REQUIRED)
add_executable(client main.c)
target_include_directories(client PRIVATE ${PAPI_INCLUDE_DIR})
target_link_libraries(client ${PAPI_LIBRARY} ${MORE_LIBRARIES})
