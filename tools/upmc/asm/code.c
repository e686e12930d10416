// SPDX-License-Identifier: MIT OR GPL-2.0-only
/* Reads machine code, and refuses what cannot be run as such. */
#include <ctype.h>
#include <elf.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "asm/code.h"
#include "util.h"

/* This stops just past the limit, so that an endless file is refused too. */
static int read_bytes(struct code *code, int fd, const char *name)
{
	code->bytes = must(malloc(MAX_OBJECT_BYTES + 1));
	while (code->size <= MAX_OBJECT_BYTES) {
		ssize_t got = read(fd, code->bytes + code->size, MAX_OBJECT_BYTES + 1 - code->size);

		if (got < 0)
			return fail("cannot read %s: %m", name);
		if (!got)
			return 0;
		code->size += got;
	}
	return fail("%s is over the limit of %zu MiB", code->role, MAX_CODE_BYTES / MIB);
}

static bool is_object(const struct code *code)
{
	return code->size >= SELFMAG && !memcmp(code->bytes, ELFMAG, SELFMAG);
}

/* Nearly any letters are instructions to an x86 core, so text could run and give figures. */
static bool is_lines_of_text(const struct code *code)
{
	if (code->size < sizeof("nop") || code->bytes[code->size - 1] != '\n')
		return false;
	for (size_t i = 0; i < code->size; i++)
		if (!isprint(code->bytes[i]) && !isspace(code->bytes[i]))
			return false;
	return true;
}

static int check_size(const struct code *code, const struct isa *isa)
{
	if (!code->size && !code->is_init)
		return fail("%s has no instructions", code->role);
	if (code->size > MAX_CODE_BYTES)
		return fail("%s is over the limit of %zu MiB", code->role, MAX_CODE_BYTES / MIB);
	if (code->size % isa->unit)
		return fail(
			"the size of %s is %zu, but %s instructions take a multiple of %zu bytes",
			code->role, code->size, isa->name, isa->unit);
	return 0;
}

static int take_object(struct code *code, const struct isa *isa)
{
	if (unwrap_object(code, isa))
		return EXIT_FAILURE;
	return check_size(code, isa);
}

int load_object(struct code *code, const struct isa *isa, int fd)
{
	if (read_bytes(code, fd, "the assembler's output"))
		return EXIT_FAILURE;
	if (!is_object(code))
		return fail("the assembler made no ELF object of %s", code->role);
	return take_object(code, isa);
}

static int read_file(struct code *code, const char *path)
{
	int fd, status;

	if (!strcmp(path, "-"))
		return read_bytes(code, STDIN_FILENO, "standard input");
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return fail("cannot open %s: %m", path);
	status = read_bytes(code, fd, path);
	close(fd);
	return status;
}

int load_code(struct code *code, const struct isa *isa, const char *path)
{
	if (read_file(code, path))
		return EXIT_FAILURE;
	if (is_object(code))
		return take_object(code, isa);
	if (is_lines_of_text(code))
		return fail(
			"%s holds text, and not machine code; to have it assembled, pass \"$(cat FILE)\" in place of the file",
			path);
	return check_size(code, isa);
}
