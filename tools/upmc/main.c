// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* The upmc command: finds the sub-command, and makes sure that its output was written. */
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "command.h"
#include "output.h"

/* The linker marks the ends of the section that COMMAND() fills. */
extern const struct command *commands[] __asm__("__start_upmc_commands");
extern const struct command *commands_end[] __asm__("__stop_upmc_commands");

static int by_name(const void *a, const void *b)
{
	return strcmp((*(const struct command *const *)a)->name,
		      (*(const struct command *const *)b)->name);
}

static void print_commands(FILE *file)
{
	fputs("usage: upmc COMMAND [OPTION]...\n\n"
	      "Performance counters, read from user mode.\n\n",
	      file);
	qsort(commands, commands_end - commands, sizeof(void *), by_name);
	for (const struct command **command = commands; command < commands_end; command++)
		fprintf(file, "  %-12s %s\n", (*command)->name, (*command)->summary);
	fputs("\nEvery command takes --help, --version and --json.\n", file);
}

static bool is_either(const char *word, const char *one, const char *other)
{
	return !strcmp(word, one) || !strcmp(word, other);
}

static int dispatch(int argc, char **argv)
{
	if (argc && !strcmp(argv[0], "--json")) {
		output_choose(&json_writer);
		argc--;
		argv++;
	}
	if (!argc) {
		print_commands(stderr);
		return EXIT_USAGE;
	}
	if (argc == 2 && !strcmp(argv[0], "help")) {
		argv[0] = argv[1];
		argv[1] = "--help";
	}
	if (is_either(argv[0], "--help", "-h") || !strcmp(argv[0], "help")) {
		print_commands(stdout);
		return EXIT_SUCCESS;
	}
	if (is_either(argv[0], "--version", "-V")) {
		if (argc > 1 && !strcmp(argv[1], "--json"))
			output_choose(&json_writer);
		return print_version();
	}

	for (const struct command **command = commands; command < commands_end; command++)
		if (!strcmp((*command)->name, argv[0]))
			return run_command(*command, argc, argv);
	return usage_error("unknown %s \"%s\"", argv[0][0] == '-' ? "option" : "command", argv[0]);
}

static void *allocate(size_t size)
{
	return must(malloc(size));
}

/*
 * Otherwise the tool's next file would take the number of a closed stream, and get its output. These
 * stand-ins can be neither read nor written, and a command finds the streams closed.
 */
static void reserve_closed_streams(void)
{
	for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
		if (fcntl(fd, F_GETFD) < 0 && open("/", O_PATH | O_CLOEXEC) < 0)
			return;
}

int main(int argc, char **argv)
{
	int status;

	reserve_closed_streams();
	json_set_alloc_funcs(allocate, free);
	status = dispatch(argc > 0 ? argc - 1 : 0, argv + 1);
	output_finish();

	if (fflush(stdout) || ferror(stdout)) {
		print_error("cannot write the output: %m");
		return EXIT_USAGE;
	}
	return status;
}
