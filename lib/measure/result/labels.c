// SPDX-License-Identifier: MIT OR GPL-2.0-only
#include <stdlib.h>
#include <string.h>

#include "base/environment.h"
#include "base/error.h"
#include "base/lock.h"
#include "result/labels.h"
#include "result/result.h"
#include "text/assignment.h"
#include "text/warn.h"

struct label {
	struct label *next;
	char *value;
	char key[UPMC_MAX_NAME + 1];
};

/* upmc_lock() guards both of these. */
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
	if (!copy)
		return upmc_no_memory();
	if (!*link)
		*link = calloc(1, sizeof(**link));
	if (!*link) {
		free(copy);
		return upmc_no_memory();
	}
	snprintf((*link)->key, sizeof((*link)->key), "%s", key);
	free((*link)->value);
	(*link)->value = copy;
	return 0;
}

/* A word without an equals sign is a label without a value. */
static int assign(const char *text, size_t length)
{
	char *copy = strndup(text, length);
	struct upmc_assignment label;
	int err;

	if (!copy)
		return upmc_no_memory();
	label = upmc_split_assignment(copy);
	err = set_label(label.key, label.value);
	free(copy);
	return err;
}

static void read_environment(void)
{
	const char *text = upmc_setting(NULL, "UPMC_LABELS") ?: "";

	for (;;) {
		size_t length;

		text += strspn(text, ", \t\r\n");
		if (!*text)
			return;
		length = strcspn(text, ",");
		if (assign(text, length))
			upmc_warn("UPMC_LABELS: %s", upmc_errmsg());
		text += length;
	}
}

/* The first call also reads UPMC_LABELS, so that the program's own labels override those. */
static void lock_labels(void)
{
	upmc_lock();
	if (!environment_read)
		read_environment();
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
