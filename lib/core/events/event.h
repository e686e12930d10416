/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Event lists, parsed into what the back ends program. */
#ifndef UPMC_EVENTS_EVENT_H
#define UPMC_EVENTS_EVENT_H

#include <stdbool.h>
#include <stdint.h>

#include <upmc/abi.h>

#define UPMC_NO_CONFIG UINT64_MAX

/* PERF_COUNT_SW_CGROUP_SWITCHES, which came with Linux 5.13. */
#define UPMC_SW_CGROUP_SWITCHES 11

enum upmc_event_class {
	UPMC_CLASS_TICKS,
	UPMC_CLASS_SOFTWARE,
	UPMC_CLASS_HARDWARE,
	UPMC_NR_CLASSES,
};

/* The fields of struct perf_event_attr that choose an event. */
struct upmc_perf_selector {
	uint64_t config;
	uint64_t config1;
	uint64_t config2;
	uint32_t type;
};

struct upmc_event {
	const char *name; /* in its clean spelling */
	const char *resolved;
	enum upmc_event_class class;
	/*
	 * For the module. The USER and KERNEL flags hold for every back end. An event that is
	 * neither raw nor one of the module's generic ones has the config UPMC_NO_CONFIG.
	 */
	struct upmc_abi_event abi;
	/* Why the module cannot program this hardware event, or NULL if it can. */
	const char *perf_only;
	struct upmc_perf_selector perf;
	bool host_only; /* it leaves out the virtual machines that the thread runs */
	bool one_core_type; /* @perf.type is the PMU of one of several core types */
	/*
	 * The PMU that its name binds it to, as in cpu_atom/cycles/, whatever @perf.type is; or 0.
	 */
	uint32_t core_type;
	char *storage; /* holds @resolved where that is no constant */
};

struct upmc_event_list {
	unsigned int nr; /* 1 to UPMC_MAX_EVENTS */
	struct upmc_event events[];
};

/*
 * Copies the item of @list at *@text into @name, and moves *@text past it. An item is a name, which
 * gets its clean spelling, or a group in braces; between two commas it is empty. @name needs room
 * for what is left of the list.
 */
int upmc_event_list_next(const char *list, const char **text, char *name);

/* @levels is UPMC_EVENT_USER, UPMC_EVENT_KERNEL or both, for the events that name neither. */
int upmc_event_list_parse(struct upmc_event_list **list, const char *text, uint32_t levels);
void upmc_event_list_free(struct upmc_event_list *list);

/* Fails with -EOPNOTSUPP: this CPU lacks @event. The message offers the nearest that it has. */
int upmc_event_absent(const struct upmc_event *event);

#endif /* UPMC_EVENTS_EVENT_H */
