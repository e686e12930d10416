# SPDX-License-Identifier: MIT OR GPL-2.0-only
cmake_minimum_required(VERSION 3.13)
project(client C)

find_package(PkgConfig REQUIRED)
pkg_check_modules(UPMC REQUIRED IMPORTED_TARGET upmc)

add_executable(client client.c)
target_link_libraries(client PkgConfig::UPMC)

find_package(upmc 1.0 REQUIRED)

add_executable(found client.c)
target_link_libraries(found upmc::upmc)

add_executable(core client.c)
target_link_libraries(core upmc::core)

add_executable(regions ${EXAMPLES}/regions.c)
target_link_libraries(regions upmc::upmc)

add_executable(drop_in drop_in.c)
target_link_libraries(drop_in upmc::compat)
