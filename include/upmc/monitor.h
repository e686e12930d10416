/* SPDX-License-Identifier: MIT OR GPL-2.0-only */
/* Every user's open sets, and what happens to them. It needs the module, and privilege. */
#ifndef UPMC_MONITOR_H
#define UPMC_MONITOR_H

#include <upmc.h>
#include <upmc/abi.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

struct upmc_monitor;

/**
 * struct upmc_set_info - a set that the module serves
 * @size: of this structure, which the library owns and may extend
 * @id: unique among the open sets
 * @pid: the process that opened it, in the initial PID namespace
 * @uid: that process's real user
 * @tid: the thread that it counts, or -1 for a CPU set
 * @cpu: the CPU that it counts, or -1 for a thread set
 * @state: an &enum upmc_state
 * @loss: an &enum upmc_loss
 * @nr_events: the number of its hardware events
 * @command: the name of the thread that opened it, which may hold any bytes
 * @events: each event's name, with :u or :k unless it counts both modes
 * @counters: the index of each event's counter
 */
struct upmc_set_info {
	uint32_t size;
	uint32_t id;
	int32_t pid;
	uint32_t uid;
	int32_t tid;
	int32_t cpu;
	uint32_t state;
	uint32_t loss;
	uint32_t nr_events;
	const char *command;
	const char *const *events;
	const uint32_t *counters;
};

typedef int (*upmc_set_fn)(const struct upmc_set_info *set, void *arg);

/**
 * upmc_list_sets() - visit each set that the module serves, in the order of their ids
 * @visit: gets a description that lasts until it returns; a result other than 0 ends the list
 * @arg: passed to @visit
 *
 * Return: 0, the result of @visit, -EPERM without CAP_PERFMON, or -ENODEV without the module.
 */
int upmc_list_sets(upmc_set_fn visit, void *arg);

/**
 * struct upmc_notice - something that has happened
 * @size: of this structure, which the library owns and may extend
 * @what: UPMC_CMD_OPENED, _CLOSED, _LOST, _COLLECTED, _CPU_ONLINE or _CPU_OFFLINE
 * @cpu: the CPU that came online or went offline, else -1
 * @set: the set that the notice is about, or NULL if it is about a CPU
 */
struct upmc_notice {
	uint32_t size;
	uint32_t what;
	int32_t cpu;
	const struct upmc_set_info *set;
};

/**
 * upmc_monitor_open() - start receiving notices
 * @monitor: receives the monitor, or NULL on failure
 *
 * Return: 0, -EPERM without CAP_NET_ADMIN, or -ENODEV without the module.
 */
int upmc_monitor_open(struct upmc_monitor **monitor);

/**
 * upmc_monitor_close() - stop receiving notices
 * @monitor: the monitor, or NULL
 */
void upmc_monitor_close(struct upmc_monitor *monitor);

/**
 * upmc_monitor_fd() - get a descriptor for poll() or epoll
 * @monitor: the monitor, which keeps the descriptor
 *
 * Return: a descriptor that is readable when upmc_monitor_next() should be called.
 */
int upmc_monitor_fd(const struct upmc_monitor *monitor);

/**
 * upmc_monitor_next() - take the oldest notice, without blocking
 * @monitor: the monitor
 * @notice: receives it, valid until the next call with @monitor
 *
 * Return: 1 for a notice, 0 if none is waiting, -ENOBUFS if some were dropped, after which the
 * monitor goes on working, or -ENODEV once the module has been unloaded.
 */
int upmc_monitor_next(struct upmc_monitor *monitor, const struct upmc_notice **notice);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif /* UPMC_MONITOR_H */
