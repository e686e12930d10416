# SPDX-License-Identifier: MIT OR GPL-2.0-only
# What every command of the tests starts with: the guests of tools/vm, and the suites.

# shellcheck source=tools/vm/common.bash
. "$(dirname "${BASH_SOURCE[0]}")/../../tools/vm/common.bash"
. selftests/rig/suites.bash
. selftests/rig/jobs.bash

boot_folders+=(selftests/rig/boots)
