// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <string.h>

#include "run/program.h"
#include "util.h"

#define BLANKS " \t"
#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
/* What some shell acts on outside quotes, and within double quotes. */
#define SPECIAL "|&;<>()$`\\*?[]#~{}!\n"
#define SPECIAL_IN_QUOTES "$`\\"

/* The tool starts the clock and the counts while the shell is stopped here. */
#define PAUSE "kill -s STOP $$; "

/*
 * A shell's keywords, and its built-in commands that are no program or that differ from theirs.
 * "true", "false" and "test" are missing, since people time them to see what a process costs.
 */
static const char shell_words[] =
	" . : alias bg break builtin case cd chdir command continue coproc declare do done echo elif"
	" else esac eval exec exit export fc fg fi for function getopts hash if in jobs kill let local"
	" printf pwd read readonly return select set shift source then time times trap type typeset"
	" ulimit umask unalias unset until wait while ";

/* It takes @word. */
static void add_word(struct program *program, char *word)
{
	program->argv = must(reallocarray(program->argv, program->nr_words + 2, sizeof(word)));
	program->argv[program->nr_words++] = word;
	program->argv[program->nr_words] = NULL;
}

static void add_variable(struct program *program, char *assignment)
{
	size_t length = strcspn(assignment, "=") + 1;

	for (size_t i = 0; i < program->nr_variables; i++) {
		if (strncmp(program->variables[i], assignment, length) != 0)
			continue;
		free(program->variables[i]);
		program->variables[i] = assignment;
		return;
	}
	program->variables = grow(program->variables, program->nr_variables, sizeof(assignment));
	program->variables[program->nr_variables++] = assignment;
}

void program_of_words(struct program *program, char *const *argv)
{
	*program = (struct program){ 0 };
	for (; *argv; argv++)
		add_word(program, must(strdup(*argv)));
}

/* Copies the word at @text without its quotes. Gives its end, or NULL if it takes a shell. */
static const char *unquote(const char *text, char *word)
{
	char quote = 0;

	for (; *text; text++) {
		if (*text == quote) {
			quote = 0;
		} else if (quote) {
			if (quote == '"' && strchr(SPECIAL_IN_QUOTES, *text))
				return NULL;
			*word++ = *text;
		} else if (*text == '"' || *text == '\'') {
			quote = *text;
		} else if (strchr(BLANKS, *text)) {
			break;
		} else if (strchr(SPECIAL, *text)) {
			return NULL;
		} else {
			*word++ = *text;
		}
	}
	*word = '\0';
	if (quote)
		return NULL;
	return text;
}

static bool is_assignment(const char *text)
{
	return strspn(text, LETTERS) && text[strspn(text, LETTERS "0123456789")] == '=';
}

static bool is_shell_word(const char *word)
{
	char *spaced = text_printf(" %s ", word);
	bool found = strstr(shell_words, spaced);

	free(spaced);
	return found;
}

/* Returns false if @line takes a shell. */
static bool split(struct program *program, const char *line)
{
	char *word = must(malloc(strlen(line) + 1));

	line += strspn(line, BLANKS);
	while (*line) {
		const char *end = unquote(line, word);

		if (!end)
			break;
		if (!program->nr_words && is_assignment(line))
			add_variable(program, must(strdup(word)));
		else
			add_word(program, must(strdup(word)));
		line = end + strspn(end, BLANKS);
	}
	free(word);
	return !*line && program->nr_words && !is_shell_word(program->argv[0]);
}

void program_of_line(struct program *program, const char *line)
{
	*program = (struct program){ 0 };
	if (split(program, line)) {
		program->nr_own_variables = program->nr_variables;
		return;
	}
	program_free(program);
	program_of_words(program, (char *[]){ "/bin/sh", "-c", NULL });
	add_word(program, text_printf(PAUSE "%s", line));
	program->pauses = true;
}

void program_setenv(struct program *program, const char *variable, const char *value)
{
	char *assignment = text_printf("%s=%s", variable, value);
	size_t length = strlen(variable) + 1;

	/* As in a shell, the line's own assignment wins. */
	for (size_t i = 0; i < program->nr_own_variables; i++) {
		if (!strncmp(program->variables[i], assignment, length)) {
			free(assignment);
			return;
		}
	}
	add_variable(program, assignment);
}

void program_free(struct program *program)
{
	for (size_t i = 0; i < program->nr_words; i++)
		free(program->argv[i]);
	for (size_t i = 0; i < program->nr_variables; i++)
		free(program->variables[i]);
	free(program->argv);
	free(program->variables);
}
