# SPDX-License-Identifier: MIT OR GPL-2.0-only
cmake_minimum_required(VERSION 3.13)
project(client C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(UPMC REQUIRED IMPORTED_TARGET upmc)

add_executable(client client.c)
target_link_libraries(client PkgConfig::UPMC)
