/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* A sub-command is one file that defines itself with COMMAND(). */
#ifndef UPMC_TOOL_COMMAND_H
#define UPMC_TOOL_COMMAND_H

#include "util.h"

#define MAX_OPTIONS 20
#define MAX_FORMATS 4
#define ANY_NUMBER (-1)

struct command_option {
	const char *name;
	char letter; /* or 0 */
	const char *argument; /* its name in the help, or NULL if the option takes none */
	const char *help;
	/* One of these four. An option with a @value may be given once. */
	bool *flag;
	const char **value;
	char **list; /* each time that it is given adds to this, after a comma */
	int (*parse)(const char *argument); /* returns 0 or an exit status */
};

/* An option that users know from another tool, and that this command lacks. */
struct absent_option {
	const char *name;
	char letter; /* or 0 */
	const char *advice;
};

/* --help, --version and --json come with every command. */
struct command {
	const char *name;
	const char *operands; /* for the usage line, such as "FILE..."; or NULL */
	int min_operands;
	int max_operands; /* or ANY_NUMBER */
	bool runs_operands; /* the first operand ends the options */
	const char *summary; /* one line */
	const char *details; /* further lines for --help, or NULL */
	const struct writer *formats[MAX_FORMATS]; /* besides the table and JSON */
	struct command_option options[MAX_OPTIONS];
	const struct absent_option *absent_options; /* or NULL; one without a name ends them */
	int (*run)(int nr_operands, char **operands); /* returns the exit status */
};

/* COMMAND(name) = { .name = "name", ... }; the linker gathers them for main(). */
#define COMMAND(id)                                                                               \
	static const struct command id##_command;                                                 \
	static const struct command *id##_entry __attribute__((section("upmc_commands"), used)) = \
		&id##_command;                                                                    \
	static const struct command id##_command

/* Reads @command's options and runs it. @argv[0] is the command's name. */
int run_command(const struct command *command, int argc, char **argv);

int print_version(void);

#endif /* UPMC_TOOL_COMMAND_H */
