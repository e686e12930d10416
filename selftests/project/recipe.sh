#!/bin/sh
# SPDX-License-Identifier: MIT OR GPL-2.0-only
# The manual's job for CI, but for its first step, which installs packages.
. "$UPMC_TEST_SUPPORT/tap.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/project.sh"
. "$UPMC_TEST_SOURCE/selftests/project/data/recipe.sh"

a_regression_fails() {
	check_out 1 1% "$regression"
	exits 1 sh job
	the_comment_names_the_function
}

an_unchanged_build_passes() {
	check_out 1 0% ''
	exits 0 sh job
	the_comment_finds_no_change
}

check a_regression_fails a_regression_fails
check an_unchanged_build_passes an_unchanged_build_passes
finish
