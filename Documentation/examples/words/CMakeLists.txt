# SPDX-License-Identifier: MIT OR GPL-2.0-only
cmake_minimum_required(VERSION 3.13)
project(words C)

add_library(words SHARED words.c)

find_package(upmc REQUIRED)
add_executable(bench bench.c)
target_link_libraries(bench words upmc::upmc)
