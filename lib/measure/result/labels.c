// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/lock.h"
#include "result/labels.h"
#include "result/result.h"
#include "text/warn.h"

struct label {
	struct label *next;
	char *value;
	char key[UPMC_MAX_NAME + 1];
};

/* Both are under the library's lock. */
static struct label *labels;
static bool environment_read;

static int set_label(const char *key, const char *value)
{
	int err = upmc_check_name("label", key);
	struct label **link = &labels;
	char *copy;

	if (err)
		return err;
	while (*link && strcmp((*link)->key, key) != 0)
		link = &(*link)->next;
	copy = strdup(value ?: "");
	if (copy && !*link)
		*link = calloc(1, sizeof(**link));
	if (!copy || !*link) {
		free(copy);
		return upmc_no_memory();
	}
	snprintf((*link)->key, sizeof((*link)->key), "%s", key);
	free((*link)->value);
	(*link)->value = copy;
	return 0;
}

static char *trim(char *text)
{
	size_t length = strlen(text);

	while (length && isspace((unsigned char)text[length - 1]))
		text[--length] = '\0';
	while (isspace((unsigned char)*text))
		text++;
	return text;
}

/* A word without an equals sign is a label without a value. */
static int assign(const char *assignment, size_t length)
{
	char *copy = strndup(assignment, length), *value = copy, *key;
	int err;

	if (!copy)
		return upmc_no_memory();
	key = strsep(&value, "=");
	err = set_label(trim(key), value ? trim(value) : "");
	free(copy);
	return err;
}

/* The first call also reads UPMC_LABELS, so that the program's own labels override those. */
static void lock_labels(void)
{
	const char *text = upmc_setting(NULL, "UPMC_LABELS");

	upmc_lock();
	while (!environment_read && text && *(text += strspn(text, ", \t\r\n"))) {
		size_t length = strcspn(text, ",");

		if (assign(text, length))
			upmc_warn("UPMC_LABELS: %s", upmc_errmsg());
		text += length;
	}
	environment_read = true;
}

int upmc_label(const char *key, const char *value)
{
	int err;

	lock_labels();
	err = set_label(key, value);
	upmc_unlock();
	return err;
}

int upmc_label_assign(const char *assignment)
{
	int err;

	lock_labels();
	err = assign(assignment, strlen(assignment));
	upmc_unlock();
	return err;
}

void upmc_labels_copy(struct upmc_result *result)
{
	const struct upmc_pair **tail = &result->labels;

	lock_labels();
	for (const struct label *label = labels; label; label = label->next) {
		struct upmc_pair *pair = upmc_result_pair(result, label->key, label->value);

		if (pair)
			upmc_append(tail, pair);
	}
	upmc_unlock();
}
