// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Runs the system's assembler. Its input and output are in memory, so it needs no temporary folder. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "asm/child.h"
#include "asm/code.h"
#include "util.h"

#define EXIT_CANNOT_RUN 127
#define MAX_MEMORY_BYTES (256 * MIB)
#define MAX_MESSAGES 10

/* What the assembler's messages call the two texts. */
#define CODE_SOURCE "CODE"
#define INIT_SOURCE "--init"

struct assembler {
	char *words; /* $AS, cut up */
	const char **argv;
	size_t nr_arguments;
	char *object_path;
	int source, object, messages;
};

static void add_argument(struct assembler *as, const char *argument)
{
	as->argv = grow(as->argv, as->nr_arguments, sizeof(*as->argv));
	as->argv[as->nr_arguments++] = argument;
}

static void make_arguments(struct assembler *as, const struct isa *isa)
{
	char *rest, *word;

	as->words = must(strdup(environment("AS") ?: ""));
	add_argument(as, strtok_r(as->words, " \t", &rest) ?: "as");
	/* These come first, so that the user's options win. */
	for (size_t i = 0; i < MAX_ISA_OPTIONS && isa->options[i]; i++)
		add_argument(as, isa->options[i]);
	while ((word = strtok_r(NULL, " \t", &rest)))
		add_argument(as, word);
	as->object_path = text_printf("/proc/self/fd/%d", as->object);
	add_argument(as, "-o");
	add_argument(as, as->object_path);
	add_argument(as, "-");
	add_argument(as, NULL);
}

/* The assembler takes a lone carriage return for a space, and a comment would run on past it. */
static char *with_unix_lines(const char *text)
{
	char *copy = must(strdup(text));

	for (char *c = strchr(copy, '\r'); c; c = strchr(c, '\r')) {
		if (c[1] == '\n')
			*c = ' ';
		else
			*c = '\n';
	}
	return copy;
}

/* The line that starts with "#" makes the assembler's messages count the user's lines. */
static int write_source(int fd, const struct code *code, const struct isa *isa, const char *text)
{
	const char *name = CODE_SOURCE, *after = "";
	char *lines = with_unix_lines(text);
	int written;

	if (code->is_init) {
		name = INIT_SOURCE;
		after = isa->after_init;
	}
	written = dprintf(fd, "%s# 1 \"%s\"\n%s\n.text\n%s" END_LABEL ":\n", isa->before_text, name,
			  lines, after);
	free(lines);
	if (written < 0)
		return fail("cannot pass %s to the assembler: %m", code->role);
	lseek(fd, 0, SEEK_SET);
	return 0;
}

static void lower_limit(int resource, rlim_t most)
{
	struct rlimit limit;

	if (getrlimit(resource, &limit) || limit.rlim_cur <= most)
		return;
	limit.rlim_cur = most;
	setrlimit(resource, &limit);
}

static int execute(void *arg)
{
	const struct assembler *as = arg;

	dup2(STDOUT_FILENO, STDERR_FILENO);
	fcntl(as->object, F_SETFD, 0);
	/* One .fill or .rept can ask for more than the machine has. */
	signal(SIGXFSZ, SIG_DFL);
	lower_limit(RLIMIT_FSIZE, MAX_OBJECT_BYTES);
	lower_limit(RLIMIT_DATA, MAX_MEMORY_BYTES);
	execvp(as->argv[0], (char *const *)as->argv);
	dprintf(STDERR_FILENO, "%s: %m\n", as->argv[0]);
	return EXIT_CANNOT_RUN;
}

/*
 * They quote the user's text, so they are escaped like the tool's own. Returns whether one is about
 * a line of that text.
 */
static bool relay_messages(int fd)
{
	char text[4096], *rest, *line;
	ssize_t length = pread(fd, text, sizeof(text) - 1, 0);
	bool names_a_line;
	int nr = 0;

	if (length <= 0)
		return false;
	text[length] = '\0';
	names_a_line = strstr(text, CODE_SOURCE ":") || strstr(text, INIT_SOURCE ":");
	for (line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
		if (strstr(line, ": Assembler messages:"))
			continue;
		if (nr++ == MAX_MESSAGES) {
			print_error("the assembler's further messages are left out");
			break;
		}
		print_error("%s", line);
	}
	return names_a_line;
}

static void give_hint(const struct isa *isa, const char *text)
{
	for (const char *c = text; *c; c++) {
		int length = 1;

		if (!(*c & 0x80))
			continue;
		while ((c[length] & 0xc0) == 0x80)
			length++;
		print_error(
			"\"%.*s\", at byte %td, is not ASCII; text from a document may have typographic quotes, dashes or spaces",
			length, c, c - text + 1);
		return;
	}
	if (isa->usual_slip && !strchr(text, '%') && !strstr(text, "noprefix"))
		print_error("%s", isa->usual_slip);
}

static int check_end(const struct child_end *end, const struct code *code, uint64_t timeout_us)
{
	char *signal_name;

	if (end->timed_out)
		return fail("the assembler did not finish %s within %g s; --timeout allows more",
			    code->role, (double)timeout_us / 1e6);
	if (end->signal == SIGXFSZ)
		return fail("%s is over the limit of %zu MiB", code->role, MAX_CODE_BYTES / MIB);
	if (end->status == EXIT_CANNOT_RUN)
		return fail(
			"cannot run the assembler; install binutils, name one in the variable AS, or give machine code with --file and --init-file");
	if (!end->signal)
		return 0;
	signal_name = describe_signal(end->signal);
	print_error("the assembler died of %s", signal_name);
	free(signal_name);
	return EXIT_FAILURE;
}

static int run(struct assembler *as, struct code *code, const struct isa *isa, const char *text,
	       uint64_t timeout_us)
{
	const struct child child = { .run = execute,
				     .arg = as,
				     .input = as->source,
				     .output = as->messages,
				     .timeout_us = timeout_us };
	struct child_end end;
	bool names_a_line;
	int status;

	if (write_source(as->source, code, isa, text))
		return EXIT_FAILURE;
	end = supervise(&child);
	names_a_line = relay_messages(as->messages);
	if (check_end(&end, code, timeout_us))
		return EXIT_FAILURE;
	if (end.status) {
		print_error("cannot assemble %s", code->role);
		if (names_a_line)
			give_hint(isa, text);
		return EXIT_FAILURE;
	}
	status = load_object(code, isa, as->object);
	/* To the assembler, a misspelt register is a symbol that the linker is to find. */
	if (code->needs_linker)
		give_hint(isa, text);
	return status;
}

int assemble(struct code *code, const struct isa *isa, const char *text, uint64_t timeout_us)
{
	struct assembler as = { .source = open_nameless(),
				.object = open_nameless(),
				.messages = open_nameless() };
	int status;

	make_arguments(&as, isa);
	status = run(&as, code, isa, text, timeout_us);
	close(as.source);
	close(as.object);
	close(as.messages);
	free(as.object_path);
	free(as.argv);
	free(as.words);
	return status;
}
