// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* A command's options and its help, both from its one description. */
#include <getopt.h>
#include <limits.h>
#include <string.h>

#include <upmc.h>

#include "command.h"
#include "format/writer.h"

/* What getopt_long() returns for the long form of the first option; no letter is that large. */
#define FIRST_LONG (UCHAR_MAX + 1)
#define MAX_ALL_OPTIONS (MAX_OPTIONS + MAX_FORMATS + 3)

static bool help, version;

static const struct command_option common_options[] = {
	{ .name = "help", .letter = 'h', .help = "print this help", .flag = &help },
	{ .name = "version", .letter = 'V', .help = "print the version", .flag = &version },
};

/* An option that chooses a format. */
struct format {
	const struct writer *writer;
	struct command_option option;
	bool given;
};

struct parser {
	struct format formats[MAX_FORMATS + 1];
	int nr_formats;
	const struct command_option *options[MAX_ALL_OPTIONS];
	bool given[MAX_ALL_OPTIONS];
	int nr;
	struct option long_forms[MAX_ALL_OPTIONS + 1];
	char letters[2 * MAX_ALL_OPTIONS + 3];
};

static void add_option(struct parser *parser, const struct command_option *option)
{
	char *letter = strchr(parser->letters, '\0');

	parser->long_forms[parser->nr] = (struct option){
		.name = option->name,
		.has_arg = option->argument ? required_argument : no_argument,
		.val = FIRST_LONG + parser->nr,
	};
	parser->options[parser->nr++] = option;
	letter[0] = option->letter;
	if (option->letter && option->argument)
		letter[1] = ':';
}

static void add_format(struct parser *parser, const struct writer *writer)
{
	struct format *format = &parser->formats[parser->nr_formats++];

	format->writer = writer;
	format->option = (struct command_option){ .name = writer->option,
						  .help = writer->help,
						  .flag = &format->given };
	add_option(parser, &format->option);
}

static void add_to_list(char **list, const char *more)
{
	char *shorter = *list;

	if (shorter)
		*list = text_printf("%s,%s", shorter, more);
	else
		*list = must(strdup(more));
	free(shorter);
}

static int take_option(struct parser *parser, int code)
{
	const struct command_option *option;
	int i = 0;

	while (i < parser->nr && code != FIRST_LONG + i && code != parser->options[i]->letter)
		i++;
	if (i >= parser->nr)
		return usage_error("there is no option -%c", code);
	option = parser->options[i];

	if (option->parse)
		return option->parse(optarg);
	if (option->flag)
		*option->flag = true;
	else if (option->list)
		add_to_list(option->list, optarg);
	else if (parser->given[i])
		return usage_error("--%s is given twice", option->name);
	else
		*option->value = optarg;
	parser->given[i] = true;
	return 0;
}

static const char *advice_on(const struct command *command, int letter, const char *word)
{
	const struct absent_option *option = command->absent_options;

	for (; option && option->name; option++) {
		if (letter && letter == option->letter)
			return option->advice;
		if (!letter && strcspn(word + 2, "=") == strlen(option->name) &&
		    !strncmp(word + 2, option->name, strlen(option->name)))
			return option->advice;
	}
	return NULL;
}

/* @letter is 0 for a long option, which is @word. */
static int refuse_option(const struct command *command, int letter, const char *word)
{
	const char *advice = advice_on(command, letter, word);
	const char short_form[] = { '-', (char)letter, '\0' };

	if (letter)
		word = short_form;
	if (advice)
		return usage_error("there is no option %s: %s", word, advice);
	return usage_error("unknown option %s", word);
}

static int parse_options(const struct command *command, struct parser *parser, int argc,
			 char **argv)
{
	for (;;) {
		int code = getopt_long(argc, argv, parser->letters, parser->long_forms, NULL);
		int status;

		if (code == -1)
			return 0;
		if (code == ':')
			return usage_error("%s needs a value", argv[optind - 1]);
		if (code == '?' && optopt < FIRST_LONG)
			return refuse_option(command, optopt, argv[optind - 1]);
		if (code == '?')
			return refuse_option(command, 0, argv[optind - 1]);
		status = take_option(parser, code);
		if (status)
			return status;
	}
}

static int choose_format(const struct parser *parser)
{
	/* JSON is the last, and a message about two formats names it first. */
	for (int i = parser->nr_formats - 1; i >= 0; i--) {
		int status;

		if (!parser->formats[i].given)
			continue;
		status = output_choose(parser->formats[i].writer);
		if (status)
			return status;
	}
	return 0;
}

static int print_help(const struct command *command, const struct parser *parser)
{
	struct upmc_table table = { 0 };

	printf("usage: upmc %s [OPTION]...%s%s\n\n%s\n\n", command->name,
	       command->operands ? " " : "", command->operands ?: "", command->summary);
	if (command->details)
		printf("%s\n\n", command->details);

	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%s", "");
	upmc_table_column(&table, UPMC_COLUMN_TEXT, "%s", "");
	for (int i = 0; i < parser->nr; i++) {
		const struct command_option *option = parser->options[i];
		const char letter[] = { '-', option->letter, ',', '\0' };

		upmc_table_cell(&table, "  %3s --%s %s", option->letter ? letter : "", option->name,
				option->argument ?: "");
		upmc_table_cell(&table, "%s", option->help);
	}
	table_writer.table(&table);
	upmc_table_free(&table);
	return EXIT_SUCCESS;
}

int print_version(void)
{
	output_line("upmc %s", UPMC_VERSION);
	output_members(json_pack("{ss}", "upmc", UPMC_VERSION));
	return EXIT_SUCCESS;
}

int run_command(const struct command *command, int argc, char **argv)
{
	struct parser parser = { .letters = ":" };
	int status, nr_operands;

	command_name = command->name;
	if (command->runs_operands)
		memcpy(parser.letters, "+:", 2);
	for (int i = 0; i < MAX_OPTIONS && command->options[i].name; i++)
		add_option(&parser, &command->options[i]);
	for (int i = 0; i < MAX_FORMATS && command->formats[i]; i++)
		add_format(&parser, command->formats[i]);
	add_format(&parser, &json_writer);
	for (size_t i = 0; i < ARRAY_SIZE(common_options); i++)
		add_option(&parser, &common_options[i]);

	status = parse_options(command, &parser, argc, argv);
	if (status)
		return status;
	status = choose_format(&parser);
	if (status)
		return status;
	if (help)
		return print_help(command, &parser);
	if (version)
		return print_version();

	nr_operands = argc - optind;
	if (nr_operands < command->min_operands)
		return usage_error("expected %s", command->operands);
	if (command->max_operands != ANY_NUMBER && nr_operands > command->max_operands)
		return usage_error("unexpected argument \"%s\"",
				   argv[optind + command->max_operands]);
	return command->run(nr_operands, argv + optind);
}
