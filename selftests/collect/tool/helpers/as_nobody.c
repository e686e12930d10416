// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* as_nobody COMMAND...: runs a command without privilege. */
#include <unistd.h>

#include "machine.h"

int main(int argc, char **argv)
{
	if (argc > 1 && !drop_privileges())
		execvp(argv[1], argv + 1);
	return 126;
}
